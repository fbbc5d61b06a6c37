package main

import (
	"math"
	"strings"
)

// A notaryStatement is a file at a statement's path (§8).
type notaryStatement struct {
	*envelope // nil unless it is valid
	opened    bool
	subjects  []*file
}

// readStatements also links each capture path to the last subject with that
// path, if it stands for it.
func readStatements(m *manifest) (statements []*notaryStatement) {
	for _, f := range m.files {
		if !statementPath.MatchString(f.path) {
			continue
		}
		s := openStatement(f)
		statements = append(statements, s)
		for _, subject := range s.subjects {
			if f := m.byPath[subject.path]; f != nil && isCapturePath(f) {
				if f.subject = nil; f.standsFor(subject) {
					f.subject = subject
				}
			}
		}
	}
	return statements
}

func openStatement(f *file) *notaryStatement {
	if !f.atHand() || len(f.masks) > 0 {
		return &notaryStatement{}
	}
	if e := openEnvelope(f.data, notarySchema); e != nil {
		subjects := apply(listAt(e.statement, "subject"), func(v any) *file {
			subject := newFile(at(v, "annotations"))
			subject.path, subject.digest = textAt(v, "name"), textAt(v, "digest", "sha256")
			return subject
		})
		if every(subjects, (*file).masksFit) {
			return &notaryStatement{e, true, subjects}
		}
	}
	return &notaryStatement{opened: true}
}

// checkNotary holds the notaries' statements against the run (§9).
func (a *audit) checkNotary(c *check) status {
	c.required = len(a.trust.Notaries) > 0
	if len(a.statements) == 0 && c.required {
		return unchecked
	} else if len(a.statements) == 0 {
		return notApplicable
	}
	var plans []any
	signed, gap := map[string]bool{}, false
	for _, s := range a.statements {
		if s.envelope == nil {
			c.errorIf(s.opened, "invalid")
			continue
		}
		c.errorIf(c.required && !a.trust.Notaries.has(s.signer), "other-key")
		c.warnIf(at(s.predicate, "stopped") != nil, "stopped")
		for _, subject := range s.subjects {
			signed[subject.path] = true
			f := a.byPath[subject.path]
			if c.errorIf(f == nil || f.state == missing, "dropped") ||
				c.errorIf(f.state == damaged || !f.standsFor(subject), "changed") ||
				c.warnIf(f.state != intact || len(f.masks) > 0, "not-at-hand") {
				gap = true
			}
		}
		plans = append(plans, at(s.predicate, "plan"))
	}
	known := a.checkPlans(c, plans)
	if len(plans) < len(a.statements) {
		return unchecked
	}
	others := filter(a.files, func(f *file) bool {
		return isCapturePath(f) && !statementPath.MatchString(f.path) && !signed[f.path]
	})
	checkUnsigned(c, others)
	return passUnless(gap || len(others) > 0 || c.warnIf(a.view.unread, "unread") || !known || !c.required)
}

// checkPlans reports whether the run's own is known for each part that a plan fixes.
func (a *audit) checkPlans(c *check, plans []any) (known bool) {
	known = true
	parts, target := a.plannable(), a.entry.target()
	named, reachesTarget := false, false
	for _, plan := range plans {
		for _, key := range []string{"rubric", "profile", "task"} {
			own, ok := parts[key]
			fixed := textAt(plan, key)
			c.errorIf(ok && fixed != "" && fixed != own, key)
			c.warnIf(fixed == "" && own != "", "not-fixed")
			known = known && (ok || fixed == "")
		}
		if planned := at(plan, "target"); planned != nil {
			named = true
			c.errorIf(target != "" && planned != target, "other-target")
		}
		reachesTarget = reachesTarget || some(apply(textsAt(plan, "allowlist"), hostOf), a.entry.isTargetHost)
	}
	hasHosts := len(listAt(a.entry.valid, "egress", "allowlist")) > 0 || a.entry.valid.has("target") && !named
	c.errorIf(len(plans) > 0 && hasHosts && !reachesTarget, "other-target")
	return known
}

// plannable returns the digests of the parts of the run that a plan can fix.
// One that is null is empty, and one that is unknown is left out.
func (a *audit) plannable() map[string]string {
	own := map[string]string{}
	e, hasEntry := a.entry, a.first("entry").atHand()
	if e.pin() != "" {
		own["rubric"] = e.pin()
	}
	if digest := a.digest("profile"); digest != "" || hasEntry {
		own["profile"] = digest
	}
	if hasEntry && e.unreadable == "" && (e.value == nil || is[*mapping](e.value)) && !a.lost("conditions") {
		own["task"] = taskDigest(a.cites.taskAsWritten)
	}
	return own
}

func taskDigest(conditions []any) string {
	if len(conditions) == 0 {
		return ""
	}
	data, err := dagEncoder.Marshal(plain(conditions, func(n number) any {
		if n.isInteger() && math.Abs(n.float()) <= maxSafeInteger {
			return int64(n.float())
		}
		return n.float()
	}))
	if err != nil {
		panic(err) // every value has an encoding
	}
	return digestOf(data)
}

// checkUnsigned reads the capture paths that no notary signed. A session of
// the operator's own is allowed; a file slipped into a notary's is not.
func checkUnsigned(c *check, others []*file) {
	set := readCaptures(others)
	c.warnIf(len(set.sessions) > 0, "unsigned")
	if some(others, func(f *file) bool { return strings.HasSuffix(f.path, ".json") && !f.atHand() }) {
		return
	}
	stems := map[string]bool{}
	for _, capture := range set.captures {
		stems[capture.stem] = true
	}
	c.errorIf(!every(others, func(f *file) bool {
		stem, _, _ := strings.Cut(f.path, ".")
		return stems[stem] || among(f, set.sessions...)
	}), "added")
}
