package main

// A profile says where our fields are in an index's own files (§4).
type profile struct {
	value  any // nil if it is broken or not at hand
	broken bool
}

func readProfile(f *file) profile {
	if !f.atHand() {
		return profile{}
	}
	c := profileSchema.conform(parseDocument(f.data).value)
	if len(c.faults) > 0 {
		return profile{broken: true}
	}
	return profile{value: c.value}
}

// A reading is what one layout makes of one file.
type reading struct {
	written any
	layout  *mapping
	rules   any
	probe   *match   // the run's among an entry's probes, which every pointer is read for
	matches []*match // every one that was read
	given   *mapping // the values that the layout gives
	value   *mapping // those, put together with the file's own
	misfits int
	noProbe bool // the run's probe could not be told, which leaves the reading empty
}

// readings starts a reading of written for each of the profile's entries or rubrics.
func (p profile) readings(kind string, written any) []*reading {
	return apply(listAt(p.value, kind), func(layout any) *reading {
		return &reading{written: written, layout: mappingAt(layout), rules: at(p.value, "rules"), given: newMapping(), value: newMapping()}
	})
}

// best returns the first reading with the fewest misfits.
func best(readings []*reading) *reading {
	chosen := readings[0]
	for _, r := range readings {
		if r.misfits < chosen.misfits {
			chosen = r
		}
	}
	return chosen
}

func (r *reading) misfitIf(wrong bool) {
	if wrong {
		r.misfits++
	}
}

// all returns the matches of the layout's pointer for a field, if it has one.
func (r *reading) all(field string, earlier *match) []*match {
	if !r.layout.has(field) {
		return nil
	}
	found := findMatches(r.written, textAt(r.layout, field), earlier, r.probe)
	r.matches = append(r.matches, found...)
	return found
}

func (r *reading) one(field string, earlier *match) any {
	found := r.all(field, earlier)
	if len(found) == 0 {
		return nil
	}
	r.misfitIf(len(found) > 1)
	return found[0].value
}

// table makes a table of names, or nil if there are none.
func (r *reading) table(names []*match, member func(name *match) any) any {
	if len(names) == 0 {
		return nil
	}
	table, seen := newMapping(), map[string]bool{}
	for _, m := range names {
		name, ok := m.value.(string)
		if !ok || seen[fold(name)] {
			r.misfits++
			continue
		}
		seen[fold(name)] = true
		table.give(name, member(m))
	}
	return table
}

// putTogether merges the values given with the file's own valid ones, so that
// a profile cannot make a file say other than it does.
func (r *reading) putTogether(s schema, own *mapping, keys []string) {
	c := s.conform(r.given)
	r.misfits += len(filter(c.faults, func(f fault) bool { return len(f.path) > 0 }))
	mapped := c.validKeys()
	for _, key := range keys {
		ours := at(own, key)
		v, ok := merge(ours, at(mapped, key))
		if !ok || ours != nil && among(key, rubricTables...) && len(childKeys(v)) > len(childKeys(ours)) {
			v = ours
			r.misfits++
		}
		r.value.give(key, v)
	}
}

func merge(a, b any) (any, bool) {
	switch {
	case a == nil:
		return b, true
	case b == nil:
		return a, true
	case is[*mapping](a) && is[*mapping](b), is[[]any](a) && is[[]any](b) && len(listAt(a)) == len(listAt(b)):
		merged := clone(a)
		for _, key := range childKeys(b) {
			v, ok := merge(at(a, key), at(b, key))
			if !ok {
				return nil, false
			}
			setChild(merged, key, v)
		}
		return merged, true
	}
	return a, equal(a, b)
}
