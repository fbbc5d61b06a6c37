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
	value any
	steps []string // of the pointer
	keys  []string // that those steps took
}

// findMatches reads pointer in v, for each earlier match that is not nil.
func findMatches(v any, pointer string, earlier ...*match) (found []*match) {
	steps := pointerSteps(strings.TrimSuffix(pointer, "#"))
	var walk func(v any, keys []string)
	walk = func(v any, keys []string) {
		i := len(keys)
		if i == len(steps) {
			if strings.HasSuffix(pointer, "#") {
				v = last(keys)
			}
			if v != nil {
				found = append(found, &match{v, steps, keys})
			}
			return
		}
		next := steps[i : i+1]
		if steps[i] == "*" {
			if next = keptKey(earlier, steps[:i+1]); next == nil {
				next = ecmaKeys(v)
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

// keptKey returns the key that the last of steps took in the first match that
// starts with those steps, if any.
func keptKey(earlier []*match, steps []string) []string {
	n := len(steps)
	for _, m := range earlier {
		if m != nil && same(prefix(m.steps, n), steps) {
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
