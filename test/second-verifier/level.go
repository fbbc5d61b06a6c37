package main

// A level says what a verdict rests on (§10).
type level string

const (
	stated    level = "stated"
	evidenced level = "evidenced"
	recorded  level = "recorded"
	notarised level = "notarised"
)

// rank orders the levels. What is no level is below them all.
func (l level) rank() int {
	for i, m := range []level{stated, evidenced, recorded, notarised} {
		if l == m {
			return i
		}
	}
	return -1
}

// level returns the run's level with no notary trusted.
func (a *audit) level() level {
	groups := a.cites.counted
	if a.judgement.taskPassed() {
		groups = append([][]*condition{a.cites.task}, groups...)
	}
	all := flatten(groups)
	if a.format == 1 || some(groups, func(g []*condition) bool { return len(g) == 0 }) || anyIs(isFalse, all) || anyIs(undecided, all) {
		return stated
	}
	fromTarget := func(x *exchange) bool { return x.captured && x.url != nil && a.entry.isTargetHost(x.url.host) }
	if !every(all, func(c *condition) bool { return every(c.read, fromTarget) }) {
		return evidenced
	}
	return recorded
}
