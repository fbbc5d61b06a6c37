package main

// checkLog holds the proof against the run and the auditor's keys (§9).
func (a *audit) checkLog(c *check) status {
	hasKeys, hasSince := len(a.trust.Keys) > 0, a.trust.Since != ""
	retracts := func(l leaf) bool { return l.retracts(a.id) }
	retracted := some(a.corrections, retracts)

	p := a.findSoundProof(c)
	if a.soundProof = p; p != nil {
		c.errorIf(!every(a.corrections, func(l leaf) bool { return among(l, p.leaves...) }), "correction-added")
		c.errorIf(!every(p.leaves, func(l leaf) bool { return among(l, a.corrections...) }), "correction-removed")
		retracted = retracted || some(p.leaves, retracts)
		if hasSince {
			a.checkSince(c, p)
		}
	}
	c.required = hasKeys || hasSince || retracted
	c.warnIf(retracted, "retracted")
	if p == nil && !retracted && !hasSince {
		return notApplicable
	}
	return passUnless(p == nil || !hasKeys || len(c.warnings) > 0)
}

// findSoundProof returns the bundle's proof if it is sound, and else says why not.
func (a *audit) findSoundProof(c *check) *proof {
	keys, own := a.trust.Keys, a.ownSignature
	if a.proof == nil {
		c.errorIf(a.signature != nil || len(keys) > 0, "absent")
		return nil
	}
	p := parseProof(a.proof)
	if c.errorIf(p == nil, "invalid") {
		return nil
	}
	if !c.errorIf(p.Run.leaf().run != a.id.String(), "other-run") {
		c.errorIf(own == nil || at(own.predicate, "proof") != digestOf(a.proof), "unsigned")
	}
	if len(keys) == 0 && own != nil {
		keys = keyring{own.signer}
	}
	c.errorIf(len(keys) > 0 && !some(keys, p.head.signedBy), "other-key")
	c.errorIf(!p.head.includes(p.Run) || !every(p.Corrections, p.head.includes), "inclusion")
	c.errorIf(p.Consistency != nil && !p.head.extends(p.Consistency), "consistency")
	if len(c.errors) > 0 {
		return nil
	}
	return p
}

func (a *audit) checkSince(c *check, p *proof) {
	switch since := parseSignedCheckpoint(a.trust.Since); {
	case since == nil || !some(a.trust.Keys, since.signedBy):
		c.warnIf(true, "since-untrusted")
	case since.origin != p.head.origin:
		c.errorIf(true, "other-log")
	case since.N == p.head.N:
		c.errorIf(since.Hash != p.head.Hash, "forked")
	case p.Consistency != nil && since.N == int64(p.Consistency.Size):
		c.errorIf(since.Hash != p.Consistency.Root, "forked")
	case since.N > p.head.N:
		c.errorIf(true, "cut-short")
	default:
		c.warnIf(true, "since-unreached")
	}
}
