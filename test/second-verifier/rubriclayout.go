package main

import (
	"math"
	"strings"
)

var rubricKeys = append([]string{"name", "version", "max", "bands"}, rubricTables...)

// A scoreCap is the most that a run with one of its verdicts may score.
type scoreCap struct {
	points   float64
	verdicts []string
}

// rubric reads f through p (§4, "A rubric through a profile"), short of
// completing it. It returns nil if f is not at hand.
func (p profile) rubric(f *file) (_ *rubric, misfit bool) {
	if !f.atHand() {
		return nil, false
	}
	d := parseDocument(f.data)
	readings := p.readings("rubrics", d.value)
	if len(readings) == 0 || d.unreadable != "" {
		return newRubric(d.value), false
	}
	// A reading with any misfit is not used, so their number does not matter.
	own := rubricSchema.conform(d.value).validKeys()
	for _, r := range readings {
		caps := r.caps()
		if r.readRubric(own); r.misfits == 0 {
			return &rubric{value: r.value, fits: true, mapped: true, rules: r.rules, caps: caps}, false
		}
	}
	return newRubric(d.value), true
}

func (r *reading) caps() []scoreCap {
	found := r.all("cap.points", nil)
	r.misfitIf(r.layout.has("cap.points") && len(found) == 0)
	return apply(found, func(m *match) scoreCap {
		n, ok := m.value.(number)
		r.misfitIf(!ok || !n.isInteger() || n.float() < 0)
		c := scoreCap{points: n.float()}
		if at(r.rules, "cap") == "below" {
			c.points = math.Max(0, c.points-1)
		}
		for _, v := range r.all("cap.verdict", m) {
			if name, ok := v.value.(string); ok {
				c.verdicts = append(c.verdicts, name)
			}
		}
		return c
	})
}

func (r *reading) readRubric(own *mapping) {
	for _, field := range r.layout.keys() {
		r.misfitIf(field != "in" && !leadsSomewhere(r.written, textAt(r.layout, field)))
	}
	for _, key := range []string{"name", "version", "max"} {
		r.given.give(key, r.one(key, nil))
	}
	table := func(key string, member func(name *match) any) {
		r.given.give(key, r.table(r.all(key+".name", nil), member))
	}
	table("dimensions", func(name *match) any {
		dimension := newMapping()
		dimension.set("rungs", r.list("rungs", "points", name, "id", "label", "requires"))
		return dimension
	})
	table("bonuses", func(name *match) any { return r.adjustment("bonuses", name) })
	table("findings", func(name *match) any {
		finding := r.adjustment("findings", name)
		if n, ok := at(finding, "points").(number); ok {
			finding.set("points", decimal(strings.TrimPrefix(n.decimal, "-")))
		}
		return finding
	})
	table("verdicts", func(name *match) any { return r.members("verdicts", name, "label") })
	table("blockers", func(name *match) any { return r.members("blockers", name, "label", "requires") })
	if bands := r.list("bands", "from", nil, "label"); len(bands) > 0 {
		r.given.set("bands", bands)
	}

	// The schema finds a dimension with no rung, and a name with no points.
	r.putTogether(rubricSchema, own, rubricKeys)
	r.value.set("max", at(r.value, "max"))
	if !r.value.has("verdicts") {
		r.value.set("verdicts", newMapping())
	}
	r.misfitIf(!rubricSchema.fits(r.value))
}

// members reads one value of group.KEY for each key.
func (r *reading) members(group string, earlier *match, keys ...string) *mapping {
	m := newMapping()
	for _, key := range keys {
		m.give(key, r.one(group+"."+key, earlier))
	}
	return m
}

func (r *reading) adjustment(group string, name *match) *mapping {
	return r.members(group, name, "points", "label", "requires")
}

// list makes an item for each match of group.lead, with the other keys read for it.
func (r *reading) list(group, lead string, earlier *match, others ...string) []any {
	return apply(r.all(group+"."+lead, earlier), func(m *match) any {
		item := r.members(group, m, others...)
		item.set(lead, m.value)
		return item
	})
}

// completed returns a mapped rubric with what it leaves unsaid, for a run with
// that verdict and blocker, each text or nil. Any other rubric is complete.
func (r *rubric) completed(verdict, blocker any) *rubric {
	if r == nil || !r.mapped {
		return r
	}
	value := mappingAt(clone(r.value))
	whole := &rubric{value: value, fits: true, mapped: true}
	for _, name := range whole.table("dimensions").keys() {
		if at(r.rules, "zero") == true && whole.rung(name, 0) == nil {
			dimension, rung := mappingAt(value, "dimensions", name), newMapping()
			rung.set("points", fromFloat(0))
			dimension.set("rungs", append(listAt(dimension, "rungs"), rung))
		}
	}
	if at(value, "max") == nil {
		value.set("max", fromFloat(highestScore(value)))
	}
	if !value.has("blockers") && blocker != nil {
		value.set("blockers", newMapping())
		whole.table("blockers").set(textAt(blocker), newMapping())
	}

	verdicts, passed := whole.table("verdicts"), textsAt(r.rules, "passed")
	if len(verdicts.keys()) == 0 {
		var names []string
		if verdict != nil {
			names = append(names, textAt(verdict))
		}
		names = append(names, passed...)
		for _, c := range r.caps {
			names = append(names, c.verdicts...)
		}
		for _, name := range names {
			if named(verdicts, name) == nil {
				verdicts.set(name, newMapping())
			}
		}
	}
	for _, name := range verdicts.keys() {
		v := mappingAt(verdicts, name)
		if !v.has("task_passed") {
			v.set("task_passed", amongNames(name, passed))
		}
		failed := at(v, "task_passed") == false
		if !v.has("needs_blocker") {
			v.set("needs_blocker", failed && blocker != nil)
		}
		binding := filter(r.caps, func(c scoreCap) bool { return amongNames(name, c.verdicts) })
		if len(binding) == 0 && failed {
			binding = r.caps
		}
		if !v.has("cap") && len(binding) > 0 {
			lowest := math.Inf(1)
			for _, c := range binding {
				lowest = math.Min(lowest, c.points)
			}
			v.set("cap", fromFloat(lowest))
		}
	}
	return whole
}

func highestScore(rubric *mapping) (sum float64) {
	for _, name := range childKeys(at(rubric, "dimensions")) {
		highest := 0.0
		for _, rung := range listAt(rubric, "dimensions", name, "rungs") {
			highest = math.Max(highest, floatAt(rung, "points"))
		}
		sum += highest
	}
	for _, name := range childKeys(at(rubric, "bonuses")) {
		sum += floatAt(rubric, "bonuses", name, "points")
	}
	return sum
}
