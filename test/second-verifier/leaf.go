package main

import "regexp"

// A leaf is one entry of a log (§8). Its kind is empty if it is malformed.
type leaf struct {
	text, kind, run string
	digest          string // of a purge
}

// stringified matches a string as JSON.stringify writes it.
const stringified = `"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u00(?:0[0-7bef]|1[\da-f]))*"`

var leafForm = regexp.MustCompile(`^probeseal-log/v1\n(archive|import|retract|purge) (\w+)\n` +
	`time \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ\n` +
	`(?:sha256 ([\da-f]{64})\n)?(?:superseded-by (\w+)\n)?(?:reason (` + stringified + `)\n)?$`)

func parseLeaf(text string) leaf {
	m := leafForm.FindStringSubmatch(text)
	if m == nil {
		return leaf{}
	}
	l, successor, reason := leaf{text, m[1], m[2], m[3]}, m[4], m[5]
	if !isRunID(l.run) || (l.digest != "") != (l.kind == "purge") || (reason != "") != l.isCorrection() ||
		successor != "" && (l.kind != "retract" || !isRunID(successor)) {
		return leaf{}
	}
	return l
}

func (l leaf) isAddition() bool   { return among(l.kind, "archive", "import") }
func (l leaf) isCorrection() bool { return among(l.kind, "retract", "purge") }

func (l leaf) retracts(run cid) bool { return l.kind == "retract" && l.run == run.String() }
