package main

import (
	"path"
	"sort"
)

// A view is all that conditions can read of a run (§6).
type view struct {
	*captureSet
	format    int
	steps     []*step
	exchanges []*exchange
	partial   bool
}

type step struct {
	label
	files    []*file
	response *exchange // nil if it has none
	captures []*exchange
}

func newView(m *manifest) *view {
	v := &view{captureSet: readCaptures(m.files), format: m.format}
	byKey := map[string]*step{}
	stepFor := func(l label) *step {
		if byKey[l.key()] == nil {
			byKey[l.key()] = &step{label: l}
			v.steps = append(v.steps, byKey[l.key()])
		}
		return byKey[l.key()]
	}
	for _, f := range m.files {
		base := path.Base(f.path)
		if l, ok := parseLabel(base); ok && f.role == "step" && !shortNumber.matches(base) {
			s := stepFor(l)
			s.files = append(s.files, f)
		}
	}
	sort.SliceStable(v.steps, func(i, j int) bool { return v.steps[i].before(v.steps[j].label) })
	for _, s := range v.steps {
		s.response = plainResponse(s.files)
	}
	v.tie(stepFor)
	for _, s := range v.steps {
		v.exchanges = append(v.exchanges, s.settle()...)
	}
	v.partial = some(v.steps, func(s *step) bool { return s.response == nil }) ||
		some(m.files, func(f *file) bool { return f.role == "other" && !isCapturePath(f) && f.path != "recording.json" })
	return v
}

// tie gives each capture to a step, which stepFor finds or makes.
func (v *view) tie(stepFor func(label) *step) {
	const maxIndex = 999
	claimed := map[*step]bool{}
	for _, c := range v.captures {
		if l, ok := parseLabel(c.step); ok {
			claimed[stepFor(l)] = true
		}
	}
	highest := 0
	for _, s := range v.steps {
		if s.index > highest {
			highest = s.index
		}
	}
	free := filter(v.steps, func(s *step) bool { return s.response != nil && !claimed[s] })
	for _, c := range v.captures {
		l, labelled := parseLabel(c.step)
		showing := filter(free, func(s *step) bool { return s.response.shows(c.exchange) })
		untied := filter(showing, func(s *step) bool { return len(s.captures) == 0 })
		var s *step
		switch {
		case labelled:
			s = stepFor(l)
		case len(untied) > 0:
			s = untied[0]
		case len(showing) > 0:
			s = last(showing)
		case highest < maxIndex:
			highest++
			s = stepFor(newLabel(highest, "", c.stepName()))
		default:
			v.exchanges = append(v.exchanges, c.exchange)
			continue
		}
		s.captures = append(s.captures, c.exchange)
	}
}

// settle chooses the response of s, now that it has its captures, and returns
// its exchanges.
func (s *step) settle() []*exchange {
	own := s.response
	if own == nil {
		if len(s.captures) > 0 {
			s.response = last(s.captures)
		}
		return s.captures
	}
	alike := filter(s.captures, func(c *exchange) bool { return among(own.status, absent, c.status) })
	if len(alike) == 0 {
		return append(s.captures, own)
	}
	if twins := filter(alike, func(c *exchange) bool { return sameDigest(c.body.file, own.body.file) }); len(twins) > 0 {
		alike = twins
	}
	s.response = last(alike)
	s.response.exit = own.exit
	return s.captures
}

// response returns the response of the one step that text means (§7), or nil.
func (v *view) response(text string) *exchange {
	l, isLabel := parseLabel(text)
	withKey := func(key string) []*step { return filter(v.steps, func(s *step) bool { return s.key() == key }) }
	var meant []*step
	switch {
	case !isLabel:
		meant = filter(v.steps, func(s *step) bool { return nameKey(s.name) == nameKey(text) })
	case l.name == "":
		meant = filter(v.steps, func(s *step) bool { return s.number == l.number })
	default:
		if meant = withKey(l.key()); meant == nil {
			meant = withKey(l.number + "-")
		}
	}
	if len(meant) != 1 {
		return nil
	}
	return meant[0].response
}

func (v *view) recordsLost() bool { return v.format == 2 && (v.unread || v.short) }
