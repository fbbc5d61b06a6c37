package main

import "time"

// checkTime holds timestamps, the entry's date and cosignatures against the
// auditor's trust (§9).
func (a *audit) checkTime(c *check) status {
	t := a.trust
	hasOrigin, hasWitnesses := t.Origin != "", len(t.Witnesses) > 0
	needsBlocks := len(t.TSARoots) > 0 || hasWitnesses
	c.required = needsBlocks || hasOrigin
	if a.format == 1 && needsBlocks {
		a.checkWitnesses(c, nil)
		return unchecked
	}
	sealedBy := a.checkTimestamps(c)
	compared := a.checkDate(c, sealedBy)
	a.checkWitnesses(c, t.Witnesses)
	switch {
	case hasOrigin && len(t.Keys) == 0 && !hasWitnesses:
		return unchecked
	case hasOrigin || hasWitnesses || sealedBy != nil || compared:
		return pass
	case a.timestamps != nil || a.cosignatures != nil:
		return unchecked
	}
	return notApplicable
}

// checkTimestamps returns the time of the earliest trusted token, or nil.
func (a *audit) checkTimestamps(c *check) (sealedBy *time.Time) {
	faultless := false
	for _, data := range a.timestamps {
		t, code := a.openTimestamp(data)
		if c.errorIf(t == nil, code) {
			continue
		}
		faultless = true
		if t.leadsTo(a.trust.TSARoots) && (sealedBy == nil || t.Time.Before(*sealedBy)) {
			sealedBy = &t.Time
		}
	}
	if len(a.trust.TSARoots) > 0 {
		c.errorIf(a.timestamps == nil, "no-timestamp")
		c.errorIf(faultless && sealedBy == nil, "untrusted")
	}
	return sealedBy
}

// openTimestamp returns a timestamp's token, or else the code of its error.
func (a *audit) openTimestamp(data []byte) (*token, string) {
	var stamp struct {
		Version    int       `cbor:"version"`
		Checkpoint string    `cbor:"checkpoint"`
		Run        inclusion `cbor:"run"`
		Response   []byte    `cbor:"response"`
	}
	if !decodeRecord(data, &stamp) || stamp.Version != 1 {
		return nil, "invalid"
	}
	head, run, t := parseCheckpoint(stamp.Checkpoint), stamp.Run.leaf(), parseToken(stamp.Response)
	switch {
	case head == nil || !run.isAddition():
		return nil, "invalid"
	case run.run != a.id.String() || !head.includes(stamp.Run):
		return nil, "inclusion"
	case t == nil:
		return nil, "invalid"
	case !t.stamps(stamp.Checkpoint):
		return nil, "imprint"
	case !t.verifies():
		return nil, "invalid"
	case !t.signerOnlyStamps():
		return nil, "usage"
	}
	return t, ""
}

var leadingDate = ecma(`/^\d{4}-\d\d-\d\d(?!\d)/`)

// checkDate reports whether it compared the entry's date with anything.
func (a *audit) checkDate(c *check, sealedBy *time.Time) bool {
	type period struct{ from, to time.Time }
	var periods []period
	for _, s := range a.statements {
		if s.envelope != nil && a.trust.Notaries.has(s.signer) {
			p := period{parseTime(textAt(s.predicate, "started")), parseTime(textAt(s.predicate, "ended"))}
			if !p.from.IsZero() && !p.to.Before(p.from) {
				periods = append(periods, p)
			}
		}
	}
	written, ok := at(a.entry.valid, "probe", "date").(string)
	if !ok || sealedBy == nil && periods == nil {
		return false
	}
	m := leadingDate.find(trim(written))
	if c.warnIf(m == nil, "undated") {
		return false
	}
	date, err := time.Parse("2006-01-02", m[0])
	if c.warnIf(err != nil, "undated") {
		return false
	}
	const day = 24 * time.Hour
	if sealedBy != nil {
		c.errorIf(sealedBy.Before(date.Add(-14*time.Hour)), "postdated")
		c.warnIf(sealedBy.After(date.Add(8*day)), "sealed-late")
	}
	far := func(p period) bool { return p.to.Before(date.Add(-day)) || p.from.After(date.Add(2*day)) }
	if some(periods, far) && !c.errorIf(every(periods, far), "notary-date") {
		c.warnIf(true, "notary-spread")
	}
	return true
}

func (a *audit) checkWitnesses(c *check, witnesses keyring) {
	lines := parseCosignatures(a.cosignatures)
	c.errorIf(a.cosignatures != nil && lines == nil, "cosignature")
	if len(witnesses) == 0 && a.trust.Origin == "" || c.errorIf(a.soundProof == nil, "no-checkpoint") {
		return
	}
	head := a.soundProof.head
	c.errorIf(!among(a.trust.Origin, "", head.origin), "other-log")
	cosigned := 0
	for _, key := range witnesses {
		own := filter(lines, func(l signatureLine) bool { return l.isBy(key, cosignatureType) })
		if some(own, func(l signatureLine) bool { return head.cosignedIn(l, key) }) {
			cosigned++
		} else {
			c.errorIf(len(own) > 0, "cosignature")
		}
	}
	quorum := a.trust.Quorum
	if quorum == 0 {
		quorum = len(witnesses)
	}
	c.errorIf(len(witnesses) > 0 && cosigned < quorum, "quorum")
}
