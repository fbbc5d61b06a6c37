package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A jsonNode is a value with its place in the text, which §7 holds against masks.
type jsonNode struct {
	span
	value   any
	members map[string]*jsonNode // by key or index
	repeats bool                 // an object at or below it repeats a key
}

const jsonSpace = " \t\r\n"

// parseJSON returns the one value that text is, or nil.
func parseJSON(text string) *jsonNode {
	n := scanJSON(text, 0)
	if n == nil || strings.TrimLeft(text[n.to:], jsonSpace) != "" {
		return nil
	}
	return n
}

// jsonValue is parseJSON for those who need no places. It returns nil for
// what is not JSON, which fits no schema.
func jsonValue(text string) any {
	if n := parseJSON(text); n != nil {
		return n.value
	}
	return nil
}

// scanJSON returns the value that starts at text[from], or nil.
func scanJSON(text string, from int) *jsonNode {
	s := jsonScanner{Decoder: json.NewDecoder(strings.NewReader(text[from:])), text: text, base: from}
	s.UseNumber()
	n, err := s.node(1)
	if err != nil {
		return nil
	}
	return n
}

type jsonScanner struct {
	*json.Decoder
	text   string
	base   int
	values int
}

func (s *jsonScanner) offset() int { return s.base + int(s.InputOffset()) }

func (s *jsonScanner) node(depth int) (*jsonNode, error) {
	n := new(jsonNode)
	n.from = len(s.text) - len(strings.TrimLeft(s.text[s.offset():], jsonSpace+",:"))
	token, err := s.Token()
	if err != nil {
		return nil, err
	}
	if s.values++; s.values > maxJSONValues || is[json.Delim](token) && depth > maxNesting {
		return nil, errors.New("past a limit")
	}
	switch token := token.(type) {
	case json.Delim:
		err = s.members(n, token == '{', depth)
	case json.Number:
		n.value = decimal(string(token))
	default:
		n.value = token
	}
	n.to = s.offset()
	return n, err
}

func (s *jsonScanner) members(n *jsonNode, isObject bool, depth int) error {
	n.members = map[string]*jsonNode{}
	object, list := newMapping(), []any{}
	for s.More() {
		key := strconv.Itoa(len(list))
		if isObject {
			token, err := s.Token()
			if err != nil {
				return err
			}
			key = textAt(token)
		}
		member, err := s.node(depth + 1)
		if err != nil {
			return err
		}
		n.repeats = n.repeats || member.repeats || n.members[key] != nil
		n.members[key] = member
		if isObject {
			object.set(key, member.value)
		} else {
			list = append(list, member.value)
		}
	}
	if n.value = list; isObject {
		n.value = object
	}
	_, err := s.Token()
	return err
}

// stringify writes v as JSON.stringify does, with each number as spell gives it.
func stringify(v any, spell func(number) string) string {
	switch v := v.(type) {
	case bool:
		return strconv.FormatBool(v)
	case number:
		return spell(v)
	case string:
		return quoteJSON(v)
	case []any:
		return "[" + strings.Join(apply(v, func(x any) string { return stringify(x, spell) }), ",") + "]"
	case *mapping:
		member := func(key string) string { return quoteJSON(key) + ":" + stringify(v.values[key], spell) }
		return "{" + strings.Join(apply(ecmaKeys(v), member), ",") + "}"
	}
	return "null"
}

// quoteJSON is not json.Marshal, which escapes more than ECMAScript does.
func quoteJSON(s string) string {
	b := []byte{'"'}
	for _, c := range []byte(s) {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", c); i >= 0 {
			b = append(b, '\\', `"\bfnrt`[i])
		} else if c < ' ' {
			b = fmt.Appendf(b, `\u%04x`, c)
		} else {
			b = append(b, c)
		}
	}
	return string(append(b, '"'))
}
