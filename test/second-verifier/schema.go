package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/xeipuuv/gojsonschema"
)

// A schema is one of the specification's JSON Schemas.
type schema struct {
	compiled *gojsonschema.Schema
	source   any
}

var manifestSchema, entrySchema, rubricSchema, profileSchema, conditionSchema,
	sessionSchema, captureSchema, statementSchema, notarySchema schema

func loadSchemas(root string) error {
	for name, s := range map[string]*schema{
		"manifest": &manifestSchema, "entry": &entrySchema, "rubric": &rubricSchema,
		"profile": &profileSchema, "condition": &conditionSchema,
		"capture-session": &sessionSchema, "capture": &captureSchema,
		"statement": &statementSchema, "notary-statement": &notarySchema,
	} {
		data, err := os.ReadFile(filepath.Join(root, "schema", "json", name+".schema.json"))
		if err != nil {
			return err
		}
		if s.compiled, err = gojsonschema.NewSchema(gojsonschema.NewBytesLoader(data)); err != nil {
			return fmt.Errorf("%s schema: %w", name, err)
		}
		s.source = jsonValue(string(data))
	}
	return nil
}

// A fault is a place where a value breaks a schema.
type fault struct {
	path     []string
	value    any
	expected string // the types allowed there, if the fault is one of type
}

// key returns the top-level key that f is at or below, if any.
func (f fault) key() string {
	if len(f.path) == 0 {
		return ""
	}
	return f.path[0]
}

func (s schema) faults(v any) (faults []fault) {
	result, err := s.compiled.Validate(gojsonschema.NewRawLoader(plain(v, func(n number) any {
		if !n.isFinite() {
			return json.Number("0.5") // JSON has no such number, and it is no integer
		}
		return json.Number(n.shortest())
	})))
	if err != nil {
		panic(err) // only loading can fail, and a raw value needs none
	}
	for _, e := range result.Errors() {
		const separator = "\xff" // in no key, as keys are UTF-8
		f := fault{path: strings.Split(e.Context().String(separator), separator)[1:]}
		switch e.(type) {
		case *gojsonschema.InvalidTypeError:
			f.expected = textAt(e.Details()["expected"])
		case *gojsonschema.AdditionalPropertyNotAllowedError:
			f.path = append(f.path, textAt(e.Details()["property"]))
		}
		f.value = at(v, f.path...)
		faults = append(faults, f)
	}
	return faults
}

func (s schema) fits(v any) bool { return len(s.faults(v)) == 0 }

// A conformed value is one after §3's conforming.
type conformed struct {
	value  any
	faults []fault // the type faults
	quoted bool    // it had a quoted number
}

var quotedNumber = ecma(`/^[+-]?\d{1,15}$/`)

// conform leaves v as it was written, since a profile reads it so.
func (s schema) conform(v any) conformed {
	c := conformed{value: clone(v)}
	for _, f := range s.faults(v) {
		if len(f.path) == 0 {
			continue
		}
		parent, key := at(c.value, f.path[:len(f.path)-1]...), last(f.path)
		switch x := f.value.(type) {
		case nil:
			if m := mappingAt(parent); m != nil {
				m.remove(key)
			}
		case number:
			if f.expected == "string" {
				setChild(parent, key, x.written)
			}
		case string:
			if strings.Contains(f.expected, "integer") && quotedNumber.matches(x) {
				setChild(parent, key, decimal(x))
				c.quoted = true
			}
		}
	}
	c.faults = s.faults(c.value)
	return c
}

// validKeys returns the top-level members with no type fault at or below them.
func (c conformed) validKeys() *mapping {
	valid := newMapping()
	for _, key := range mappingAt(c.value).keys() {
		if !some(c.faults, func(f fault) bool { return f.key() == key }) {
			valid.set(key, at(c.value, key))
		}
	}
	return valid
}

// inOrder reports whether the keys of v, which fits schema, are in its order.
func inOrder(v, schema any) bool {
	m, properties := mappingAt(v), mappingAt(schema, "properties")
	return same(m.keys(), filter(properties.keys(), m.has)) &&
		every(m.keys(), func(key string) bool { return inOrder(at(m, key), at(properties, key)) }) &&
		every(listAt(v), func(item any) bool { return inOrder(item, at(schema, "items")) })
}
