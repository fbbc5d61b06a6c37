package main

import (
	"errors"
	"os"
	"path/filepath"
)

// A rubric says how a run is scored (§3). A nil rubric is none, and knows no name.
type rubric struct {
	value any
	fits  bool // it has no type fault

	// These come from a profile (§4).
	mapped bool
	rules  any
	caps   []scoreCap
}

var rubricTables = []string{"dimensions", "bonuses", "findings", "verdicts", "blockers"}

// restatement is the shipped partial restatement.
var restatement *rubric

func loadRestatement(root string) error {
	data, err := os.ReadFile(filepath.Join(root, "rubric", "shipped", "partial-restatement.json"))
	if err != nil {
		return err
	}
	if restatement = newRubric(parseDocument(data).value); !restatement.usable() {
		return errors.New("the partial restatement is not usable")
	}
	return nil
}

func newRubric(v any) *rubric {
	c := rubricSchema.conform(v)
	return &rubric{value: c.value, fits: len(c.faults) == 0}
}

func (r *rubric) table(name string) *mapping {
	if r == nil {
		return nil
	}
	return mappingAt(r.value, name)
}

// rule returns what one of the rubric's tables says of name, or nil.
func (r *rubric) rule(table, name string) any { return named(r.table(table), name) }

// rung returns the first rung of the dimension with those points, or nil.
func (r *rubric) rung(dimension string, points float64) any {
	for _, rung := range listAt(r.rule("dimensions", dimension), "rungs") {
		if floatAt(rung, "points") == points {
			return rung
		}
	}
	return nil
}

func (r *rubric) partial() bool { return at(r.value, "partial") == true }

func (r *rubric) usable() bool {
	if r == nil || !r.fits || !every(rubricTables, func(t string) bool { return distinct(apply(r.table(t).keys(), fold)) }) {
		return false
	}
	hasPoints := func(table string) bool {
		return every(r.table(table).keys(), func(name string) bool { return at(r.value, table, name, "points") != nil })
	}
	return r.partial() || at(r.value, "max") != nil && hasPoints("bonuses") && hasPoints("findings")
}
