package main

// The checks of §9 that hold an entry against the run's files and its rubric.

func (a *audit) checkIntegrity(c *check) status {
	c.required = true
	c.errorIf(a.containerFault, "container")
	c.errorIf(a.trust.Expect != "" && a.trust.Expect != a.id.String(), "expect")
	gap := !a.valid
	for _, f := range a.files {
		s := f.state
		if s == intact && a.purges(f.digest) {
			s = purged
		}
		c.errorIf(s == damaged || s == missing, string(s))
		c.warnIf(s == purged || s == withheld, string(s))
		gap = gap || s == purged || s == withheld && f.role != "other"
	}
	if transcript := a.digest("transcript"); transcript != "" && a.first("entry").atHand() {
		pin := lower(textAt(a.entry.valid, "transcript", "sha256"))
		c.warnIf(pin == "", "unpinned")
		c.errorIf(pin != "" && pin != transcript, "transcript-pin")
	}
	return passUnless(gap)
}

func (a *audit) checkSchema(c *check) status {
	c.required = true
	e := a.entry
	c.errorIf(!a.valid, "manifest")
	c.errorIf(e.unreadable != "", "entry-"+e.unreadable)
	if len(e.faults) > 0 && !c.warnIf(is[*mapping](e.value) && e.foreign("slug"), "entry-shape") {
		c.errorIf(true, "entry-type")
	}
	c.warnIf(e.quoted, "quoted-number")
	switch {
	case c.warnIf(a.profile.broken || e.misfit || a.rubricMisfit, "profile"),
		a.lost("transcript"), a.lost("entry"), a.lost("profile"):
		return unchecked
	case a.first("transcript") != nil:
		return pass
	}
	c.warnIf(a.valid, "no-transcript")
	return unchecked
}

func (a *audit) checkRubric(c *check) status {
	c.required = true
	switch {
	case a.entry.pin() == "":
		return unchecked
	case a.first("rubric").atHand():
		c.errorIf(a.pinned == nil, "mismatch")
		return pass
	}
	c.warnIf(!a.lost("rubric"), "missing")
	return unchecked
}

// unknownIf reports a thing that the rubric does not know, which a partial one
// may merely have left out.
func (a *audit) unknownIf(c *check, found bool, code string) {
	c.errorIf(found && !a.inForce.partial(), code)
	c.warnIf(found && a.inForce.partial(), "not-restated")
}

func (a *audit) checkScore(c *check) status {
	c.required = true
	j := a.judgement
	if !c.warnIf(a.pinned != nil && !a.pinned.usable(), "other-shape") {
		c.warnIf(a.inForce == restatement, "restated")
	}
	if a.inForce == nil || j.open["dimensions"] {
		return unchecked
	}
	for _, f := range j.faults {
		a.unknownIf(c, f.unknown, f.code)
		c.errorIf(!f.unknown, f.code)
	}
	if j.total == nil || c.warnIf(j.published == nil, "unpublished") {
		return unchecked
	}
	c.errorIf(floatAt(j.published) != *j.total, "mismatch")
	return pass
}

func (a *audit) checkVerdict(c *check) status {
	c.required = true
	j, r := a.judgement, a.inForce
	if j.verdict == nil || r == nil {
		return unchecked
	}
	a.unknownIf(c, j.verdictRule == nil, "unknown-verdict")
	var blockerRule any
	if j.blocker != nil {
		blockerRule = r.rule("blockers", textAt(j.blocker))
		a.unknownIf(c, blockerRule == nil, "unknown-blocker")
	}
	unnamed := j.needsBlocker() && j.blocker == nil
	c.errorIf(unnamed && a.entry.whole() && a.entry.hasPlaceForBlocker(), "no-blocker")
	needless := c.warnIf(j.blocker != nil && j.taskPassed(), "needless-blocker")

	gap := r.partial() || unnamed || r.mapped && needless
	for _, rule := range []any{j.verdictRule, blockerRule} {
		for key, sign := range map[string]float64{"at_least": -1, "at_most": +1} {
			for _, dimension := range childKeys(at(rule, key)) {
				points := named(j.rungs, dimension)
				gap = gap || points == nil
				c.errorIf(points != nil && sign*floatAt(points) > sign*floatAt(rule, key, dimension), "condition")
			}
		}
	}
	return passUnless(gap)
}
