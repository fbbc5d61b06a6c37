package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A label names a step (§6).
type label struct {
	index  int
	number string // such as 05b
	name   string
}

var (
	labelForm   = ecma(`/^(step[-_ ]?)?(\d{1,3})([a-z]?)(?:[-_ –]+([^.]*)|(?=\.|$))/i`)
	dateForm    = ecma(`/^\d\d?[-_.]\d\d?[-_.](?:\d{4}|\d\d)(?!\d)/`)
	notInAKey   = regexp.MustCompile("[\u0300-\u036f" + whiteSpace + "_–-]")
	shortNumber = ecma(`/^\d[a-z]?(?:[. ]|$)/i`)
)

func parseLabel(s string) (label, bool) {
	m := labelForm.find(s)
	if m == nil || dateForm.matches(s) {
		return label{}, false
	}
	index, _ := strconv.Atoi(m[2])
	return newLabel(index, strings.ToLower(m[3]), norm.NFC.String(trim(m[4]))), true
}

func newLabel(index int, letter, name string) label {
	return label{index, fmt.Sprintf("%02d%s", index, letter), name}
}

func nameKey(name string) string { return notInAKey.ReplaceAllString(lower(norm.NFD.String(name)), "") }

func (l label) key() string { return l.number + "-" + nameKey(l.name) }

func (l label) before(m label) bool {
	if l.index != m.index {
		return l.index < m.index
	}
	return l.number+" "+l.name < m.number+" "+m.name
}
