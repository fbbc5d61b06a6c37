package main

import (
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/dlclark/regexp2"
)

// A pattern is an ECMAScript regular expression (§2), so that the
// specification's can be copied as they stand.
type pattern struct{ re *regexp2.Regexp }

var patternToken = regexp.MustCompile(`\\.|\[(?:\\.|[^\]])*\]|.`)

// ecma compiles a literal, /source/flags. It spells out the tokens that
// regexp2 reads as .NET does even in its ECMAScript mode.
func ecma(literal string) pattern {
	end := strings.LastIndex(literal, "/")
	source, flags := literal[1:end], literal[end+1:]
	const inLine = `[^\n\r\u2028\u2029]`
	spelt := map[string]string{
		`.`:  inLine,
		`$`:  `(?![\s\S])`,
		`\W`: `[^\w]`,
		`\b`: `(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))`,
	}
	options := regexp2.RegexOptions(regexp2.ECMAScript)
	if strings.Contains(flags, "i") {
		options |= regexp2.IgnoreCase
	}
	if strings.Contains(flags, "m") {
		spelt[`^`], spelt[`$`] = `(?<!`+inLine+`)`, `(?!`+inLine+`)`
	}
	if strings.Contains(flags, "s") {
		spelt[`.`] = `[\s\S]`
	}
	source = patternToken.ReplaceAllStringFunc(source, func(token string) string {
		if s, ok := spelt[token]; ok {
			return s
		}
		return token
	})
	return pattern{regexp2.MustCompile(source, options)}
}

// each calls f with the groups and the place of each match, while f returns true.
func (p pattern) each(s string, f func(groups []string, place span) bool) {
	// ECMAScript matches UTF-16 code units.
	var units []rune
	var offsets []int
	for i, r := range s {
		if high, low := utf16.EncodeRune(r); r > 0xffff {
			units, offsets = append(units, high, low), append(offsets, i, i)
			continue
		}
		if r == '\u0130' || r == '\u212a' {
			r = '\ufffd' // regexp2 would take these for i and k
		}
		units, offsets = append(units, r), append(offsets, i)
	}
	offsets = append(offsets, len(s))
	text := func(g regexp2.Group) string { return s[offsets[g.Index]:offsets[g.Index+g.Length]] }

	// The only error is a timeout, and none is set.
	for m, _ := p.re.FindRunesMatch(units); m != nil; m, _ = p.re.FindNextMatch(m) {
		if !f(apply(m.Groups(), text), span{offsets[m.Index], offsets[m.Index+m.Length]}) {
			return
		}
	}
}

// find returns the groups of the first match, or nil.
func (p pattern) find(s string) (first []string) {
	p.each(s, func(groups []string, _ span) bool {
		first = groups
		return false
	})
	return first
}

func (p pattern) matches(s string) bool { return p.find(s) != nil }

func (p pattern) replace(s string, with func(groups []string) string) string {
	var b strings.Builder
	done := 0
	p.each(s, func(groups []string, place span) bool {
		b.WriteString(s[done:place.from] + with(groups))
		done = place.to
		return true
	})
	return b.String() + s[done:]
}
