package main

import "strings"

var (
	jsonPointer  = ecma(`/^(?:\/(?:[^~\/]|~[01])*)*$/`)
	unescapeStep = strings.NewReplacer("~1", "/", "~0", "~").Replace
)

// pointerSteps splits a JSON Pointer (RFC 6901).
func pointerSteps(pointer string) []string {
	return apply(strings.Split(pointer, "/")[1:], unescapeStep)
}

// A match is a value that a profile's pointer gives (§4).
type match struct {
	value   any
	steps   []string // of the pointer
	keys    []string // that those steps took
	earlier *match   // that the pointer was read for
}

// findMatches reads pointer in v, for an earlier match if there is one.
func findMatches(v any, pointer string, earlier *match) (found []*match) {
	steps := pointerSteps(strings.TrimSuffix(pointer, "#"))
	var walk func(v any, keys []string)
	walk = func(v any, keys []string) {
		i := len(keys)
		if i == len(steps) {
			if strings.HasSuffix(pointer, "#") {
				v = last(keys)
			}
			if v != nil {
				found = append(found, &match{v, steps, keys, earlier})
			}
			return
		}
		next := steps[i : i+1]
		if steps[i] == "*" {
			if next = earlier.keeps(steps[:i+1]); next == nil {
				next = childKeys(v)
			}
		}
		for _, key := range next {
			if x, ok := child(v, key); ok {
				walk(x, append(keys[:i:i], key))
			}
		}
	}
	walk(v, nil)
	return found
}

// keeps returns the one key that m holds the last of steps to, if any.
func (m *match) keeps(steps []string) []string {
	for n := len(steps); m != nil; m = m.earlier {
		if same(prefix(m.steps, n), steps) {
			return m.keys[n-1 : n]
		}
	}
	return nil
}

// leadsSomewhere reports whether v has something at pointer, up to its first *.
func leadsSomewhere(v any, pointer string) bool {
	ok := true
	for _, step := range pointerSteps(strings.TrimSuffix(pointer, "#")) {
		if step == "*" || !ok {
			break
		}
		v, ok = child(v, step)
	}
	return ok
}
