package main

import "strings"

var (
	// entryFields are those for which one value is read.
	entryFields = strings.Fields(`slug target reference_task probe.id probe.mode probe.date rubric.path rubric.sha256
		transcript.sha256 verdict score egress.allowlist egress.blocked_hosts spend_usd human_interventions pass_when because`)
	entryKeys = strings.Fields(`slug target reference_task probe rubric transcript verdict score egress spend_usd
		human_interventions pass_when because blocker dimensions bonuses findings`)

	slugInPath = ecma(`/([^/\\]+?)(?:[/\\](?:entry|index))?\.\w+$/`)
)

// entry reads the run's entry through p (§4, "An entry through a profile").
func (p profile) entry(m *manifest) *entry {
	own, transcript := readEntry(m.first("entry")), m.digest("transcript")
	readings := p.readings("entries", own.value)
	if len(readings) == 0 || !is[*mapping](own.value) {
		return own
	}
	for _, r := range readings {
		r.readEntry(own.valid, transcript)
	}
	pinsRun := func(r *reading) bool { return isDigest(at(r.value, "transcript", "sha256"), transcript) }
	if some(readings, pinsRun) {
		readings = filter(readings, pinsRun)
	}
	r := best(readings)
	if r.misfits > 0 && !r.noProbe && !own.otherShape && !some(r.matches, outsideEntryKeys) {
		return own
	}
	if groups := slugInPath.find(m.first("entry").path); groups != nil && !r.value.has("slug") {
		r.value.set("slug", groups[1])
	}
	read := newEntry(document{value: r.value})
	return &entry{
		document: own.document,
		valid:    read.valid,
		faults: filter(own.faults, func(f fault) bool {
			return !r.given.has(f.key()) && (!own.otherShape || f.inConditions())
		}),
		lacks:      read.lacks,
		otherShape: own.otherShape,
		layout:     r.layout,
		given:      r.given,
		misfit:     r.misfits > 0,
	}
}

// outsideEntryKeys reports whether m lies under no top-level key that a layout can give.
func outsideEntryKeys(m *match) bool { return len(m.keys) == 0 || !among(m.keys[0], entryKeys...) }

func withoutDigestPrefix(v any) any {
	if groups := digestPrefix.find(textAt(v)); groups != nil {
		return textAt(v)[len(groups[0]):]
	}
	return v
}

func isDigest(v any, digest string) bool {
	return digest != "" && lower(textAt(withoutDigestPrefix(v))) == digest
}

func (r *reading) readEntry(own *mapping, transcript string) {
	if probes := r.all("transcript.sha256", nil); len(probes) > 0 {
		if len(probes) > 1 {
			probes = filter(probes, func(m *match) bool { return isDigest(m.value, transcript) })
		}
		if len(probes) != 1 {
			r.misfits++
			r.noProbe = true
			return
		}
		r.probe = probes[0]
	}

	for _, field := range entryFields {
		v := r.one(field, nil)
		key, member, nested := strings.Cut(field, ".")
		if member == "sha256" {
			v = withoutDigestPrefix(v)
		}
		if !nested {
			r.given.give(key, v)
			continue
		}
		if !r.given.has(key) {
			r.given.set(key, newMapping())
		}
		mappingAt(r.given, key).give(member, v)
	}
	if kinds := r.all("blocker.kind", nil); len(kinds) > 0 && !isFalsy(kinds[0].value) {
		blocker := newMapping()
		blocker.set("kind", kinds[0].value)
		r.given.set("blocker", blocker)
	}
	r.given.give("dimensions", r.table(r.names("dimensions"), func(name *match) any {
		return r.one("dimensions.points", name)
	}))
	r.given.give("bonuses", r.adjustments("bonuses"))
	r.given.give("findings", r.adjustments("findings"))

	r.putTogether(entrySchema, own, entryKeys)
	if r.misfits == 0 {
		for _, field := range []string{"verdict", "dimensions.points", "rubric.sha256", "score"} {
			v := at(r.value, strings.Split(strings.TrimSuffix(field, ".points"), ".")...)
			r.misfitIf(r.layout.has(field) && (v == nil || isEmptyCollection(v)))
		}
	}
}

func isFalsy(v any) bool { return v == false || v == "" || is[number](v) && floatAt(v) == 0 }

// names returns the matches of key.name, less those that the rules rule out.
func (r *reading) names(key string) []*match {
	return filter(r.all(key+".name", nil), func(m *match) bool {
		return !is[string](m.value) || !amongNames(textAt(m.value), textsAt(r.rules, "not_"+key))
	})
}

// adjustments returns the list of bonuses or of findings, or nil.
func (r *reading) adjustments(key string) any {
	names := r.names(key)
	if len(names) == 0 {
		return nil
	}
	list := []any{}
	for _, name := range names {
		counts := !r.layout.has(key + ".if")
		for _, m := range r.all(key+".if", name) {
			r.misfitIf(isCollection(m.value))
			counts = counts || m.value == true || floatAt(m.value) != 0 ||
				is[string](m.value) && amongNames(textAt(m.value), textsAt(r.rules, "counted"))
		}
		if counts {
			list = append(list, name.value)
		}
	}
	return list
}
