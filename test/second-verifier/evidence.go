package main

// The checks of §9 that test conditions.

func (a *audit) checkTask(c *check) status {
	j, task := a.judgement, a.cites.task
	c.required = j.taskPassed()
	switch {
	case j.verdictRule == nil:
		return unchecked
	case !j.taskPassed() && !j.needsBlocker():
		return notApplicable
	case len(task) == 0:
		return unchecked
	case !j.taskPassed() && anyIs(isFalse, task):
		return pass
	}
	failed := c.errorIf(anyIs(isFalse, task), "condition-false")
	if c.warnIf(anyIs(undecided, task), "condition-unchecked") || failed || !j.taskPassed() {
		return unchecked
	}
	return passUnless(c.warnIf(a.taskIsWeak(), "weak") && a.format == 2)
}

var gateMode = ecma(`/^\W*gate\b/i`)

// taskIsWeak reports whether the task's conditions, all true, could also be
// true of a run that failed.
func (a *audit) taskIsWeak() bool {
	task := a.cites.task
	positive := func(c *condition) bool { return !every(c.tests, test.negative) }
	unexpectedError := func(x *exchange) bool {
		return x.isError() && !some(task, func(c *condition) bool { return c.has("status") && among(x, c.passing...) })
	}
	return gateMode.matches(textAt(a.entry.valid, "probe", "mode")) || !some(task, positive) ||
		some(task, func(c *condition) bool { return every(c.passing, unexpectedError) })
}

func (a *audit) checkBasis(c *check) status {
	all := flatten(append([][]*condition{a.cites.uncounted, a.cites.strays}, a.cites.counted...))
	unreadable := c.warnIf(a.conditions.unreadable != "" || len(a.conditions.faults) > 0, "unreadable")
	if c.required = len(all) > 0 || unreadable || a.lost("conditions"); !c.required {
		return notApplicable // as it always is in format 1, which has none of these
	}
	stray := len(a.cites.strays) > 0
	c.errorIf(anyIs(isFalse, all), "condition-false")
	c.warnIf(anyIs(undecided, all), "condition-unchecked")
	c.warnIf(stray && a.inForce != nil, "unknown-judgement")
	return passUnless(a.lost("conditions") || stray || len(c.warnings) > 0)
}
