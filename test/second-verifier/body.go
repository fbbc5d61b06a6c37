package main

import (
	"strings"
	"unicode/utf16"
)

// A body is where an exchange's body is kept.
type body struct {
	file        *file // nil if there is no body
	cut         bool
	substituted []span
}

// A bodyText is a body as tests read it (§7, "Bodies and masks").
type bodyText struct {
	maskedText
	cut    bool
	format int
}

var redaction = ecma(`/…?\[redacted\]/g`)

func (b body) open(format int) bodyText {
	t := decodeMasked(b.file.data, b.file.masked(b.substituted))
	if format == 1 {
		redaction.each(t.text, func(_ []string, place span) bool {
			for i := place.from; i < place.to; i++ {
				t.masked[i] = true
			}
			return true
		})
	}
	return bodyText{t, b.cut, format}
}

// seek looks for words in each of the ways that read has of reading a text.
func (b bodyText) seek(words string, read func(string) []string) truth {
	has := func(reading string) bool { return strings.Contains(reading, words) }
	meets := func(reading string) bool { return meetsMask(words, reading) }
	switch hidden := read(b.hidden("\x00")); {
	case some(hidden, has) && !strings.Contains(words, "\x00"):
		return isTrue
	case b.cut, b.touched() && (some(read(b.text), has) || some(hidden, meets)):
		return undecided
	}
	return isFalse
}

// meetsMask reports whether words could run on into a mask of reading.
func meetsMask(words, reading string) bool {
	const enough = 4
	w, text := utf16.Encode([]rune(words)), utf16.Encode([]rune(reading))
	for i, unit := range text {
		for n := len(w); unit == 0 && (n >= enough || n == len(w)); n-- {
			if n <= i && same(text[i-n:i], w[:n]) || same(prefix(text[i+1:], n), w[len(w)-n:]) {
				return true
			}
		}
	}
	return false
}
