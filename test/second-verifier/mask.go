package main

import (
	"sort"
	"strings"
)

// A span is the bytes from one offset up to another.
type span struct{ from, to int }

func newSpan(v any) span {
	offset := int(intAt(v, "offset"))
	return span{offset, offset + int(intAt(v, "length"))}
}

func (s span) overlaps(t span) bool { return s.from < t.to && t.from < s.to }

// A mask is a span of a stored file that stands for other bytes (§2).
type mask struct {
	span
	replaces int
	member   string // as JSON, or "" for none
	inside   bool
}

func newMask(v any) mask {
	m := mask{span: newSpan(v), replaces: int(intAt(v, "replaces")), inside: at(v, "inside") != nil}
	if member := at(v, "member"); member != nil {
		m.member = stringify(member, nil)
	}
	return m
}

func (f *file) masksFit() bool {
	ends, size, packed := map[string]int{}, f.size, false
	for _, m := range f.masks {
		if m.from < ends[m.member] {
			return false
		}
		ends[m.member] = m.to
		size += int64(m.replaces - (m.to - m.from))
		packed = packed || m.member != ""
	}
	return int64(ends[""]) <= f.size && (packed || size == f.unmasked().size)
}

// outerMasks returns the masks whose offsets count the file's own bytes.
func (f *file) outerMasks() []mask {
	return filter(f.masks, func(m mask) bool { return m.member == "" })
}

// masked returns the masked ranges of f: its masks, a notary's, and the ranges
// substituted, which count the bytes from before either (§6, §8).
func (f *file) masked(substituted []span) []span {
	if f.subject != nil {
		substituted = f.subject.masked(substituted)
	}
	masks := f.outerMasks()
	ranges := apply(substituted, func(s span) span { return s.moved(masks) })
	ranges = append(ranges, apply(masks, func(m mask) span { return m.span })...)
	sort.Slice(ranges, func(i, j int) bool { return ranges[i].from < ranges[j].from })
	return ranges
}

// moved returns where s is once the masks are written, widened to cover those
// that its ends fall within.
func (s span) moved(masks []mask) span {
	t, shift := s, 0
	for _, m := range masks {
		was := span{m.from - shift, m.from - shift + m.replaces}
		shift = m.to - was.to
		if s.from >= was.to {
			t.from = s.from + shift
		} else if s.from > was.from {
			t.from = m.from
		}
		if s.to >= was.to {
			t.to = s.to + shift
		} else if s.to > was.from {
			t.to = m.to
		}
	}
	return t
}

// A maskedText is text that knows which of its characters are masked (§7).
type maskedText struct {
	text   string
	masked []bool // for each byte of text
}

// decodeMasked decodes data. The ranges are in order of their starts.
func decodeMasked(data []byte, ranges []span) maskedText {
	var text strings.Builder
	var masked []bool
	eachChar(data, func(r rune, source span) {
		for len(ranges) > 0 && (ranges[0].to <= source.from || ranges[0].to == ranges[0].from) {
			ranges = ranges[1:]
		}
		for text.WriteRune(r); len(masked) < text.Len(); {
			masked = append(masked, len(ranges) > 0 && ranges[0].overlaps(source))
		}
	})
	return maskedText{text.String(), masked}
}

func (t maskedText) slice(s span) maskedText {
	return maskedText{t.text[s.from:s.to], t.masked[s.from:s.to]}
}

func (t maskedText) touched() bool { return among(true, t.masked...) }

// hidden returns the text with mark in place of each masked range.
func (t maskedText) hidden(mark string) string {
	var b strings.Builder
	for i, masked := range t.masked {
		if !masked {
			b.WriteByte(t.text[i])
		} else if i == 0 || !t.masked[i-1] {
			b.WriteString(mark)
		}
	}
	return b.String()
}
