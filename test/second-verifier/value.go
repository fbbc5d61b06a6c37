package main

import (
	"math"
	"sort"
	"strconv"
	"strings"
)

// YAML, JSON and records are all read into one kind of value:
// nil, bool, number, string, []any or *mapping.

// A mapping keeps its members in the order written. A nil mapping is empty.
type mapping struct {
	order  []string
	values map[string]any
}

func newMapping() *mapping { return &mapping{values: map[string]any{}} }

func (m *mapping) keys() []string {
	if m == nil {
		return nil
	}
	return m.order
}

func (m *mapping) has(key string) bool {
	_, ok := child(m, key)
	return ok
}

func (m *mapping) set(key string, v any) {
	if !m.has(key) {
		m.order = append(m.order, key)
	}
	m.values[key] = v
}

// give sets key unless v is nil.
func (m *mapping) give(key string, v any) {
	if v != nil {
		m.set(key, v)
	}
}

func (m *mapping) remove(key string) {
	m.order = filter(m.order, func(k string) bool { return k != key })
	delete(m.values, key)
}

// child takes one step of a JSON Pointer.
func child(v any, key string) (any, bool) {
	switch v := v.(type) {
	case *mapping:
		if v != nil {
			x, ok := v.values[key]
			return x, ok
		}
	case []any:
		if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(v) && strconv.Itoa(i) == key {
			return v[i], true
		}
	}
	return nil, false
}

// setChild replaces a value that child finds.
func setChild(v any, key string, x any) {
	if i, err := strconv.Atoi(key); err == nil && is[[]any](v) {
		listAt(v)[i] = x
	} else {
		mappingAt(v).set(key, x)
	}
}

// childKeys lists the steps that child can take from v.
func childKeys(v any) (keys []string) {
	for i := range listAt(v) {
		keys = append(keys, strconv.Itoa(i))
	}
	return append(keys, mappingAt(v).keys()...)
}

// ecmaKeys is childKeys in ECMAScript's order, which pointers (§4) and
// statements (§8) follow: array indexes ascending, and then the others as written.
func ecmaKeys(v any) []string {
	keys := childKeys(v)
	rank := func(i int) uint64 {
		if n, err := strconv.ParseUint(keys[i], 10, 32); err == nil && strconv.FormatUint(n, 10) == keys[i] {
			return n
		}
		return math.MaxUint32 // the first integer that is no array index
	}
	sort.SliceStable(keys, func(i, j int) bool { return rank(i) < rank(j) })
	return keys
}

// at returns the value at a path below v. It and its typed forms return the
// zero value if there is none.
func at(v any, path ...string) any {
	for _, key := range path {
		v, _ = child(v, key)
	}
	return v
}

func typedAt[T any](v any, path []string) T {
	x, _ := at(v, path...).(T)
	return x
}

func textAt(v any, path ...string) string      { return typedAt[string](v, path) }
func listAt(v any, path ...string) []any       { return typedAt[[]any](v, path) }
func mappingAt(v any, path ...string) *mapping { return typedAt[*mapping](v, path) }
func floatAt(v any, path ...string) float64    { return typedAt[number](v, path).float() }
func intAt(v any, path ...string) int64        { return int64(floatAt(v, path...)) }

func textsAt(v any, path ...string) []string {
	return apply(listAt(v, path...), func(x any) string { return textAt(x) })
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func isCollection(v any) bool { return is[[]any](v) || is[*mapping](v) }

func isEmptyCollection(v any) bool { return isCollection(v) && len(childKeys(v)) == 0 }

func clone(v any) any {
	switch v := v.(type) {
	case []any:
		return apply(v, clone)
	case *mapping:
		m := newMapping()
		for _, key := range v.keys() {
			m.set(key, clone(v.values[key]))
		}
		return m
	}
	return v
}

// plain returns v in Go's own maps and slices, for a library to read, with
// each number as num gives it.
func plain(v any, num func(number) any) any {
	switch v := v.(type) {
	case number:
		return num(v)
	case []any:
		return apply(v, func(x any) any { return plain(x, num) })
	case *mapping:
		m := map[string]any{}
		for _, key := range v.keys() {
			m[key] = plain(v.values[key], num)
		}
		return m
	}
	return v
}

// equal and contains are those of §7, "Comparing values".
func equal(a, b any) bool {
	switch a := a.(type) {
	case number:
		b, ok := b.(number)
		return ok && a.canonical() == b.canonical()
	case []any:
		return is[[]any](b) && len(a) == len(listAt(b)) && hasMembers(a, b)
	case *mapping:
		return is[*mapping](b) && len(a.keys()) == len(childKeys(b)) && hasMembers(a, b)
	}
	return a == b
}

func contains(v, part any) bool {
	text, isText := part.(string)
	switch v := v.(type) {
	case string:
		return isText && strings.Contains(v, text)
	case []any:
		return some(v, func(item any) bool { return equal(item, part) || is[*mapping](part) && contains(item, part) })
	case *mapping:
		return isText && v.has(text) || is[*mapping](part) && hasMembers(v, part)
	}
	return false
}

// hasMembers reports whether v has every member of part, with an equal value.
func hasMembers(v, part any) bool {
	return every(childKeys(part), func(key string) bool {
		x, ok := child(v, key)
		return ok && equal(x, at(part, key))
	})
}
