package main

import "strings"

// checkSignature holds the publisher's statement against the run (§9).
func (a *audit) checkSignature(c *check) status {
	keys := a.trust.Keys
	c.required = len(keys) > 0
	if a.signature == nil {
		c.errorIf(c.required, "absent")
		return notApplicable
	}
	e := openEnvelope(a.signature, statementSchema)
	if e == nil || !inOrder(e.statement, statementSchema.source) {
		return c.reject("invalid")
	}
	c.errorIf(c.required && !keys.has(e.signer), "other-key")
	if at(e.predicate, "run") != a.id.String() {
		return c.reject("other-run")
	}
	a.ownSignature = e

	subjects := [][2]string{{"manifest.cbor", a.id.digest}}
	if digest := a.digest("transcript"); digest != "" {
		subjects = append(subjects, [2]string{a.first("transcript").path, digest})
	}
	c.errorIf(!same(subjects, apply(listAt(e.statement, "subject"), func(s any) [2]string {
		return [2]string{textAt(s, "name"), textAt(s, "digest", "sha256")}
	})), "subject")
	c.warnIf(at(e.predicate, "outcome") == "failed", "not-vouched")

	unconfirmed := level(textAt(e.predicate, "level")).rank() > a.level().rank()
	signerReadMore := some(a.files, func(f *file) bool { return f.pinned() && f.state != intact })
	for key, own := range a.signable() {
		signed := at(e.predicate, key)
		switch {
		case signed == nil || equal(signed, own):
		case own == nil || signerReadMore || strings.Contains(textAt(signed), "redacted"):
			unconfirmed = true
		default:
			c.errorIf(true, key)
		}
	}
	return passUnless(c.warnIf(unconfirmed, "unconfirmed") || !c.required)
}

// signable returns the run's own values by the predicate's keys, nil where it has none.
func (a *audit) signable() map[string]any {
	own := map[string]any{
		"target":  orNull(a.entry.target()),
		"rubric":  orNull(a.entry.pin()),
		"profile": orNull(a.digest("profile")),
		"verdict": a.judgement.verdict,
		"score":   nil,
	}
	if total := a.judgement.total; total != nil {
		own["score"] = fromFloat(*total)
	}
	return own
}

func orNull(s string) any {
	if s == "" {
		return nil
	}
	return s
}
