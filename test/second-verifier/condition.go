package main

import (
	"strings"
	"unicode/utf8"
)

// A truth is the result of a condition or of a test (§7). The order makes the
// lower of two their conjunction.
type truth int

const (
	isFalse truth = iota
	undecided
	isTrue
)

func truthOf(b bool) truth {
	if b {
		return isTrue
	}
	return isFalse
}

// A test is one key of a condition that can be true or false of an exchange.
type test struct {
	name    string
	operand any
}

func (t test) ofValue() bool { return t.name != "status" && t.name != "quote" }

func (t test) negative() bool { return t.name == "not_equals" || t.wantsAbsence() }

func (t test) wantsAbsence() bool { return t.name == "exists" && t.operand == false }

// on decides a value test of a value that is there.
func (t test) on(v any) truth {
	switch t.name {
	case "exists":
		return truthOf(t.operand == true)
	case "contains":
		return truthOf(contains(v, t.operand))
	}
	return truthOf(equal(v, t.operand) == (t.name == "equals"))
}

// A condition is one that has been held against a run.
type condition struct {
	*mapping
	tests []test

	truth   truth
	read    []*exchange
	passing []*exchange // those read that pass it
}

// conditionsIn returns the conditions that v is, where conditions are expected.
func conditionsIn(v any) []any {
	if is[*mapping](v) {
		return []any{v}
	}
	if some(listAt(v), is[*mapping]) {
		return listAt(v)
	}
	return nil
}

// evaluate holds the condition that was written against the run.
func (v *view) evaluate(written any) *condition {
	c := parseCondition(written, v.format)
	switch {
	case c == nil:
		return &condition{truth: undecided}
	case c.has("step"):
		c.byStep(v)
	default:
		c.byURL(v)
	}
	return c
}

// parseCondition returns nil for a condition that breaks the grammar.
func parseCondition(written any, format int) *condition {
	m, known := mappingAt(clone(written)), mappingAt(conditionSchema.source, "properties")
	if m == nil {
		return nil
	}
	for _, key := range m.keys() {
		if format == 1 && !known.has(key) {
			m.remove(key)
		}
	}
	conformed := conditionSchema.conform(m)
	c := &condition{mapping: mappingAt(conformed.value), truth: undecided}
	if len(conformed.faults) > 0 || format == 2 && len(c.keys()) < len(m.keys()) {
		return nil
	}
	for _, name := range []string{"status", "quote", "equals", "not_equals", "contains", "exists"} {
		if c.has(name) {
			c.tests = append(c.tests, test{name, c.values[name]})
		}
	}
	const minQuote = 12
	path, sought := c.text("path"), c.values["contains"]
	readsPart := c.has("header") || path != ""
	switch {
	case c.has("step") == c.has("url"), c.has("path") && c.has("header"), !jsonPointer.matches(path),
		len(c.tests) == 0, readsPart && !some(c.tests, test.ofValue),
		c.has("quote") && utf8.RuneCountInString(trim(collapse(c.text("quote")))) < minQuote,
		sought == "", equal(sought, newMapping()), c.values["exists"] == true && !readsPart:
		return nil
	}
	return c
}

func (c *condition) text(key string) string {
	if n, ok := c.values[key].(number); ok {
		return n.shortest()
	}
	return textAt(c.values[key])
}

// hold reads x. It returns the conjunction of all tests, and of the negative ones.
func (c *condition) hold(x *exchange, format int) (all, negative truth) {
	all, negative = isTrue, isTrue
	for _, t := range c.tests {
		result := c.run(t, x, format)
		if result < all {
			all = result
		}
		if t.negative() && result < negative {
			negative = result
		}
	}
	if c.read = append(c.read, x); all == isTrue {
		c.passing = append(c.passing, x)
	}
	return all, negative
}

func (c *condition) byStep(v *view) {
	if x := v.response(c.text("step")); x != nil && !(x.captured && v.recordsLost()) {
		c.truth, _ = c.hold(x, v.format)
	}
}

func (c *condition) byURL(v *view) {
	if v.recordsLost() {
		return
	}
	var results, negatives []truth
	for _, x := range v.exchanges {
		if x.url.matches(c.text("url")) {
			all, negative := c.hold(x, v.format)
			results, negatives = append(results, all), append(negatives, negative)
		}
	}
	hasNegative := some(c.tests, test.negative)
	allFail := every(results, func(t truth) bool { return t == isFalse })
	// Such a step might have been of this URL too.
	anonymous := func(s *step) bool { return s.response != nil && s.response.status != absent && s.response.rawURL == "" }
	switch {
	case among(isFalse, negatives...):
		c.truth = isFalse
	case len(c.read) == 0,
		hasNegative && some(c.read, func(x *exchange) bool { return !x.captured }) && some(v.steps, anonymous),
		v.partial && (hasNegative || allFail):
		c.truth = undecided
	case len(c.passing) > 0 && !among(undecided, negatives...):
		c.truth = isTrue
	case allFail:
		c.truth = isFalse
	}
}

func (c *condition) run(t test, x *exchange, format int) truth {
	switch {
	case t.name == "status":
		return testStatus(floatAt(t.operand), x)
	case t.ofValue() && c.has("header"):
		return testHeader(t, lower(c.text("header")), x)
	case !x.body.file.readable():
		return undecided
	case t.name == "quote":
		return x.body.open(format).seek(trim(collapse(c.text("quote"))), quoteReadings(x))
	}
	return x.body.open(format).testPath(t, pointerSteps(c.text("path")))
}

func testStatus(want float64, x *exchange) truth {
	for _, status := range []int{x.status, x.exit} {
		if status != absent {
			return truthOf(float64(status) == want)
		}
	}
	return undecided
}

func testHeader(t test, name string, x *exchange) truth {
	found := x.headersNamed(name)
	switch {
	case len(x.headers) == 0:
		return undecided
	case len(found) == 0:
		return truthOf(t.wantsAbsence())
	case t.name != "exists" && some(found, func(h header) bool { return h.masked }):
		return undecided
	}
	value := strings.Join(apply(found, func(h header) string { return h.value }), ", ")
	if !is[string](t.operand) {
		if t.name == "contains" {
			t.operand = stringify(t.operand, number.exact)
		} else if n := parseJSON(value); n != nil {
			return t.on(n.value)
		}
	}
	return t.on(value)
}
