package main

import "math"

// A judgement is what an entry says of a run, under the rubric in force (§5).
type judgement struct {
	verdict, blocker any // text, or nil
	rungs            *mapping
	adjustments      map[string][]string // the bonuses and the findings
	open             map[string]bool     // by the entry's key for each part
	published        any                 // the published score, or nil

	verdictRule any // the rubric's rule for the verdict, or nil
	faults      []scoreFault
	total       *float64
}

type scoreFault struct {
	code    string
	unknown bool // the rubric merely does not know this
}

func judge(e *entry, r *rubric) *judgement {
	j := &judgement{rungs: newMapping(), open: map[string]bool{}}
	// part returns the value of key if it counts: a foreign one must have a name
	// in the rubric's table. If implied, leaving the key out gives the part too.
	part := func(key, table string, implied bool, names func(v any) []string) any {
		v := at(e.valid, key)
		known := func(name string) bool { return r.rule(table, name) != nil }
		if v == nil || e.foreign(key) && !isEmptyCollection(v) && !some(names(v), known) {
			j.open[key] = !implied
			return nil
		}
		return v
	}
	text := func(v any) []string { return []string{textAt(v)} }
	kind := func(v any) []string { return text(at(v, "kind")) }
	texts := func(v any) []string { return textsAt(v) }

	if name, ok := part("verdict", "verdicts", false, text).(string); ok {
		spelt, known := spelling(r.table("verdicts"), name)
		if !known {
			spelt = fold(name)
		}
		j.verdict, j.verdictRule = spelt, r.rule("verdicts", name)
	}
	j.blocker = at(part("blocker", "blockers", e.whole() && e.hasPlaceForBlocker(), kind), "kind")
	rungs := part("dimensions", "dimensions", false, childKeys)
	for _, name := range childKeys(rungs) {
		j.rungs.set(fold(name), at(rungs, name)) // of two that fold alike, the later counts
	}
	j.adjustments = map[string][]string{
		"bonuses":  texts(part("bonuses", "bonuses", e.whole(), texts)),
		"findings": texts(part("findings", "findings", e.whole(), texts)),
	}
	if !j.open["verdict"] || !j.open["dimensions"] {
		j.published = at(e.valid, "score")
	}
	if r != nil {
		j.score(r)
	}
	return j
}

func (j *judgement) taskPassed() bool   { return at(j.verdictRule, "task_passed") == true }
func (j *judgement) needsBlocker() bool { return at(j.verdictRule, "needs_blocker") == true }

// score finds the score faults and the total.
func (j *judgement) score(r *rubric) {
	fault := func(code string, unknown bool) { j.faults = append(j.faults, scoreFault{code, unknown}) }
	for _, name := range r.table("dimensions").keys() {
		if named(j.rungs, name) == nil {
			fault("missing-dimension", false)
		}
	}
	sum := 0.0
	for _, name := range j.rungs.keys() {
		points := floatAt(j.rungs, name)
		if r.rule("dimensions", name) == nil {
			fault("unknown-dimension", true)
		} else if r.rung(name, points) == nil {
			fault("off-ladder", true)
		}
		sum += points
	}
	adjust := func(table, noun string) (points float64) {
		seen := map[string]bool{}
		for _, name := range j.adjustments[table] {
			rule := r.rule(table, name)
			if seen[fold(name)] {
				fault("repeated-"+noun, false)
			} else if rule == nil {
				fault("unknown-"+noun, true)
			}
			seen[fold(name)] = true
			points += floatAt(rule, "points")
		}
		return points
	}
	sum += adjust("bonuses", "bonus") - adjust("findings", "finding")

	if r.partial() || j.verdictRule == nil || j.open["dimensions"] || j.open["bonuses"] || j.open["findings"] || len(j.faults) > 0 {
		return
	}
	sum = math.Min(sum, floatAt(r.value, "max"))
	if limit := at(j.verdictRule, "cap"); limit != nil {
		sum = math.Min(sum, floatAt(limit))
	}
	sum = math.Max(0, sum)
	j.total = &sum
}
