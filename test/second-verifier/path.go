package main

import "strings"

var (
	colourCode    = ecma(`/\x1b\[[\d;]{0,40}m/g`)
	documentStart = ecma(`/^(?:data: ?|\)\]\}',?)?(?=\{\s{0,80}"|\[\s{0,80}[{"])/gm`)
	opensBracket  = ecma(`/^\s*[{[]/`)
)

// findDocuments returns the JSON values in a body's text (§7, "path").
func findDocuments(text string) (found []*jsonNode) {
	const maxDocuments, maxFalseStarts = 1000, 16
	if n := parseJSON(text); n != nil {
		return []*jsonNode{n}
	}
	falseStarts := 0
	documentStart.each(text, func(_ []string, place span) bool {
		if len(found) > 0 && place.from < last(found).to {
			return true
		}
		if n := scanJSON(text, place.to); n != nil {
			found = append(found, n)
		} else {
			falseStarts++
		}
		return len(found) < maxDocuments && falseStarts < maxFalseStarts
	})
	return found
}

// testPath decides a value test of a body. The numbers are those of the rules.
func (b bodyText) testPath(t test, steps []string) truth {
	plain := colourCode.replace(b.text, func([]string) string { return "" })
	documents := findDocuments(plain)
	ofWholeText := len(steps) == 0 && is[string](t.operand)
	switch {
	case some(documents, func(n *jsonNode) bool { return n.repeats }): // 1
		return undecided
	case ofWholeText && t.name == "contains": // 2
		return b.seek(textAt(t.operand), func(text string) []string { return []string{text} })
	case b.cut: // 3
		return undecided
	case len(documents) != 1 && ofWholeText: // 4
		return b.testValue(t, trim(b.text), b.maskedText)
	case len(documents) > 1, len(documents) == 0 && (t.name == "exists" || opensBracket.matches(b.text)): // 5
		return undecided
	case len(documents) == 0:
		return isFalse
	}
	textOf := b.slice
	if plain != b.text { // It has a colour code.
		textOf = func(span) maskedText { return b.maskedText }
	}
	n := documents[0]
	for _, step := range steps {
		if n.members[step] == nil { // 6
			if masksKeys(textOf, n) {
				return undecided
			}
			return truthOf(t.wantsAbsence())
		}
		n = n.members[step]
	}
	return b.testValue(t, n.value, textOf(n.span))
}

// masksKeys reports whether a mask touches n before or between the values of its
// members, or anywhere if it has none, and so might hide another member.
func masksKeys(textOf func(span) maskedText, n *jsonNode) bool {
	from := n.from
	for _, key := range childKeys(n.value) {
		if textOf(span{from, n.members[key].from}).touched() {
			return true
		}
		from = n.members[key].to
	}
	return len(n.members) == 0 && textOf(n.span).touched()
}

// testValue decides a test of the value v, which was read from source.
func (b bodyText) testValue(t test, v any, source maskedText) truth {
	switch {
	case t.name == "exists" || !source.touched(): // 7
		return t.on(v)
	case t.name == "contains": // 8
		if contains(v, t.operand) && contains(jsonValue(source.hidden(`\u0000`)), t.operand) {
			return isTrue
		}
	case b.format == 1: // 9
		start, _, _ := strings.Cut(textAt(v), "…")
		start, _, _ = strings.Cut(start, "[redacted")
		text, isText := t.operand.(string)
		if t.operand == nil || is[bool](t.operand) || isText && (text == "" || !strings.HasPrefix(text, start)) {
			return truthOf(t.name == "not_equals")
		}
	}
	return undecided
}
