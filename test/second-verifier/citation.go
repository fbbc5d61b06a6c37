package main

// citations are what a run cites (§7), held against its exchanges.
type citations struct {
	taskAsWritten []any
	task          []*condition
	counted       [][]*condition // for each judgement that counts
	uncounted     []*condition   // for a blocker, bonus or finding that does not
	strays        []*condition
}

func (a *audit) cite() (c citations) {
	evaluate := func(v any) []*condition { return apply(conditionsIn(v), a.view.evaluate) }
	cited := map[string][]*condition{}
	for _, e := range []*entry{a.entry, a.conditions} {
		c.taskAsWritten = append(c.taskAsWritten, conditionsIn(at(e.valid, "pass_when"))...)
		because := at(e.valid, "because")
		if !is[*mapping](because) {
			cited[""] = append(cited[""], evaluate(because)...)
		}
		for _, key := range mappingAt(because).keys() {
			cited[fold(key)] = append(cited[fold(key)], evaluate(at(because, key))...)
		}
	}
	c.task = evaluate(c.taskAsWritten)
	if a.format == 1 {
		return citations{taskAsWritten: c.taskAsWritten, task: c.task}
	}

	// A rubric requires conditions even if it is not usable for a score.
	var r *rubric
	if a.pinned != nil && a.pinned.fits {
		r = a.pinned
	}
	counts := map[string]bool{}
	count := func(key string, rule any) {
		counts[fold(key)] = true
		c.counted = append(c.counted, append(evaluate(at(rule, "requires")), cited[fold(key)]...))
	}
	j := a.judgement
	for _, name := range j.rungs.keys() {
		count(name, r.rung(name, floatAt(j.rungs, name)))
	}
	for table, names := range j.adjustments {
		for _, name := range names {
			count(name, r.rule(table, name))
		}
	}
	if j.blocker != nil {
		count("blocker", r.rule("blockers", textAt(j.blocker)))
	} else if !j.taskPassed() {
		count("blocker", nil)
	}
	for key, conditions := range cited {
		switch {
		case counts[key]:
		case key == "blocker" || a.inForce.rule("bonuses", key) != nil || a.inForce.rule("findings", key) != nil:
			c.uncounted = append(c.uncounted, conditions...)
		default:
			c.strays = append(c.strays, conditions...)
		}
	}
	return c
}

func flatten(groups [][]*condition) (all []*condition) {
	for _, group := range groups {
		all = append(all, group...)
	}
	return all
}

func anyIs(t truth, conditions []*condition) bool {
	return some(conditions, func(c *condition) bool { return c.truth == t })
}
