package main

import "sort"

// An audit is a bundle as §3 to §8 read it, for the checks of §9.
type audit struct {
	*bundle
	trust trust

	profile      profile
	entry        *entry
	conditions   *entry  // the file of conditions
	pinned       *rubric // the run's rubric, if it is at hand and has the pin
	inForce      *rubric
	rubricMisfit bool
	judgement    *judgement

	statements []*notaryStatement
	view       *view
	cites      citations

	ownSignature *envelope // set by the signature check
	soundProof   *proof    // set by the log check
}

func newAudit(b *bundle, t trust) *audit {
	a := &audit{bundle: b, trust: t, profile: readProfile(b.first("profile"))}
	a.entry = a.profile.entry(b.manifest)
	a.conditions = readEntry(b.first("conditions"))

	own, misfit := a.profile.rubric(b.first("rubric"))
	a.rubricMisfit = misfit
	// A mapped rubric is completed twice (§4), as the first decides which foreign keys count.
	a.judgeUnder(own.completed(at(a.entry.valid, "verdict"), at(a.entry.valid, "blocker", "kind")))
	a.judgeUnder(own.completed(a.judgement.verdict, a.judgement.blocker))

	a.statements = readStatements(b.manifest) // first, as the view needs their masks
	a.view = newView(b.manifest)
	a.cites = a.cite()
	return a
}

// judgeUnder finds the rubric in force (§3) and the judgement, given the run's own rubric.
func (a *audit) judgeUnder(own *rubric) {
	if a.digest("rubric") == a.entry.pin() {
		a.pinned = own
	}
	if a.pinned.usable() {
		a.inForce = a.pinned
	} else if textAt(restatement.value, "restates") == a.entry.pin() {
		a.inForce = restatement
	}
	a.judgement = judge(a.entry, a.inForce)
}

// A status is that of one check (§1).
type status string

const (
	pass          status = "pass"
	fail          status = "fail"
	unchecked     status = "unchecked"
	notApplicable status = "not-applicable"
)

func passUnless(gap bool) status {
	if gap {
		return unchecked
	}
	return pass
}

// A check gathers what one check finds.
type check struct {
	required         bool
	errors, warnings []string
}

// errorIf and warnIf add a finding if found, and return found.
func (c *check) errorIf(found bool, code string) bool {
	if found {
		c.errors = append(c.errors, code)
	}
	return found
}

func (c *check) warnIf(found bool, code string) bool {
	if found {
		c.warnings = append(c.warnings, code)
	}
	return found
}

// reject adds an error that ends the check.
func (c *check) reject(code string) status {
	c.errorIf(true, code)
	return fail
}

// checks are in the order of §9, in which log follows signature, and time log.
var checks = []struct {
	name string
	run  func(*audit, *check) status
}{
	{"integrity", (*audit).checkIntegrity},
	{"schema", (*audit).checkSchema},
	{"rubric", (*audit).checkRubric},
	{"score", (*audit).checkScore},
	{"verdict", (*audit).checkVerdict},
	{"task", (*audit).checkTask},
	{"basis", (*audit).checkBasis},
	{"signature", (*audit).checkSignature},
	{"log", (*audit).checkLog},
	{"time", (*audit).checkTime},
	{"notary", (*audit).checkNotary},
}

// A result is spelt as in §12.
type result struct {
	Outcome  string            `json:"outcome"`
	Level    *level            `json:"level"`
	Total    *float64          `json:"total"`
	Checks   map[string]status `json:"checks"`
	Errors   []string          `json:"errors"`
	Warnings []string          `json:"warnings"`
}

// result runs every check, and finds the outcome as §1 says.
func (a *audit) result() result {
	r := result{Total: a.judgement.total, Checks: map[string]status{}, Errors: []string{}, Warnings: []string{}}
	gap := false
	for _, each := range checks {
		var c check
		s := each.run(a, &c)
		if len(c.errors) > 0 {
			s = fail
		}
		r.Checks[each.name] = s
		r.Errors = addCodes(r.Errors, each.name, c.errors)
		r.Warnings = addCodes(r.Warnings, each.name, c.warnings)
		gap = gap || s == unchecked && (c.required || a.trust.Strict)
	}
	switch {
	case len(r.Errors) > 0:
		r.Outcome = "failed"
	case gap || a.trust.Strict && len(r.Warnings) > 0:
		r.Outcome = "incomplete"
	default:
		l := a.level()
		if l == recorded && r.Checks["notary"] == pass {
			l = notarised
		}
		r.Outcome, r.Level = "verified", &l
		if l.rank() < a.trust.Require.rank() {
			r.Outcome = "incomplete"
		}
	}
	return r
}

// addCodes keeps list sorted, with each code once.
func addCodes(list []string, check string, codes []string) []string {
	for _, code := range codes {
		if code = check + "." + code; !among(code, list...) {
			list = append(list, code)
		}
	}
	sort.Strings(list)
	return list
}
