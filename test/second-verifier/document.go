package main

import (
	"io"
	"math/big"
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

// A document is an entry, rubric, profile or file of conditions as written (§3).
type document struct {
	value      any
	unreadable string // why, if it is: syntax, duplicate-key or limit
}

var (
	versionDirective = regexp.MustCompile(`(?m)^%YAML[ \t]+1\.2`)
	misread          = ecma(`/[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]|\?(?=\S)|(?<=[^\s[{,])\?/g`)
)

// asYAML11 rewrites text for the library, which scans YAML 1.1. It would reject
// a control character, break a line at U+2028, and end a URL in braces at its
// "?". Each of those becomes a character for private use, until it is restored.
//
// Some rare YAML 1.2 is misread even so: the escape \/ and escaped surrogate
// pairs outside pure JSON, anchors with punctuation, a tab that starts a line's
// content, and a ":" that starts a scalar or ends an empty member in brackets.
func asYAML11(text string) (_ string, restore *strings.Replacer) {
	const privatePlane = 0xf0000
	var pairs []string
	text = misread.replace(text, func(m []string) string {
		standIn := string(privatePlane + []rune(m[0])[0])
		if !among(standIn, pairs...) {
			pairs = append(pairs, standIn, m[0])
		}
		return standIn
	})
	return versionDirective.ReplaceAllString(text, "%YAML 1.1"), strings.NewReplacer(pairs...)
}

func parseDocument(data []byte) document {
	text := decodeText(data)
	// The YAML library rejects some JSON, such as an escaped surrogate pair.
	if n := parseJSON(text); n != nil && n.repeats {
		return document{unreadable: "duplicate-key"}
	} else if n != nil {
		return document{value: n.value}
	}

	text, restore := asYAML11(text)
	var found *yaml.Node
	for in := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		err := in.Decode(&doc)
		if err == io.EOF {
			break
		}
		if err == nil && isEmptyNode(doc.Content[0]) {
			continue
		}
		if err != nil || found != nil {
			return document{unreadable: "syntax"}
		}
		found = doc.Content[0]
	}
	if found == nil {
		return document{}
	}
	c := composer{restore: restore, long: len([]rune(text)) > maxShortDocument}
	if v := c.value(found, 1); c.unreadable == "" {
		return document{value: v}
	}
	return document{unreadable: c.unreadable}
}

func isEmptyNode(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == ""
}

// A composer makes values of the library's nodes. The library's own would
// follow YAML 1.1, and lose the order of keys and the spelling of numbers.
//
// It reads no tags, and no key that is not a scalar, both of which §11 leaves open.
type composer struct {
	restore        *strings.Replacer
	long           bool // §11 lets nodes stand for tokens, which the library does not show
	nodes, aliases int
	unreadable     string
}

func (c *composer) fail(why string) any {
	c.unreadable = why
	return nil
}

func (c *composer) value(n *yaml.Node, depth int) any {
	if n.Kind == yaml.AliasNode {
		c.aliases++
		n = n.Alias
	}
	c.nodes++
	if c.long && c.nodes > maxDocumentTokens || c.aliases > maxDocumentAliases ||
		n.Kind != yaml.ScalarNode && depth > maxNesting {
		return c.fail("limit")
	}
	switch n.Kind {
	case yaml.SequenceNode:
		return apply(n.Content, func(item *yaml.Node) any { return c.value(item, depth+1) })
	case yaml.MappingNode:
		return c.mapping(n, depth)
	}
	return c.scalar(n)
}

func (c *composer) mapping(n *yaml.Node, depth int) any {
	m, given := newMapping(), map[string]bool{}
	for i := 0; i < len(n.Content); i += 2 {
		key, v := c.key(n.Content[i]), c.value(n.Content[i+1], depth+1)
		if given[key] {
			return c.fail("duplicate-key")
		}
		given[key] = true
		if n.Content[i].Tag != "!!merge" {
			m.set(key, v)
			continue
		}
		sources, ok := v.([]any)
		if !ok {
			sources = []any{v}
		}
		for _, source := range sources {
			if !is[*mapping](source) {
				return c.fail("syntax")
			}
			for _, k := range childKeys(source) {
				if !m.has(k) {
					m.set(k, at(source, k))
				}
			}
		}
	}
	return m
}

// key returns the text of a key, which for a number or a boolean is that of its value.
func (c *composer) key(n *yaml.Node) string {
	v := c.scalar(n)
	if x, ok := v.(number); ok && x.isFinite() || is[bool](v) {
		return stringify(v, number.shortest)
	}
	return c.restore.Replace(n.Value)
}

// The numbers of YAML 1.2's core schema.
var (
	yamlDecimal  = regexp.MustCompile(`^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$`)
	yamlRadix    = regexp.MustCompile(`^0(?:o[0-7]+|x[\da-fA-F]+)$`)
	yamlInfinite = regexp.MustCompile(`^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$`)
)

func (c *composer) scalar(n *yaml.Node) any {
	s := c.restore.Replace(n.Value)
	switch {
	case n.Style != 0:
		return s
	case among(s, "", "~", "null", "Null", "NULL"):
		return nil
	case among(s, "true", "True", "TRUE"):
		return true
	case among(s, "false", "False", "FALSE"):
		return false
	case yamlDecimal.MatchString(s):
		return decimal(s)
	case yamlRadix.MatchString(s):
		i, _ := new(big.Int).SetString(s, 0)
		return number{s, i.String()}
	case yamlInfinite.MatchString(s):
		return number{s, strings.Replace(s, ".", "", 1)}
	}
	return s
}
