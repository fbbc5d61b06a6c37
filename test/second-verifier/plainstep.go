package main

import (
	"strconv"
	"strings"
	"time"
)

// purpose returns what a step's file is for (§6, "Plain steps").
func purpose(f *file) string {
	has := func(list string) bool {
		return some(f.extensions(), func(x string) bool { return among(x, strings.Fields(list)...) })
	}
	switch {
	case has("req request sh cmd bak orig old swp tmp"),
		some(f.extensions(), func(x string) bool { return strings.HasSuffix(x, "~") }):
		return "unread"
	case has("header headers hdr hdrs"):
		return "headers"
	case has("err stderr trace"):
		return "errors"
	case has("step"):
		return "record"
	case has("out stdout"):
		return "output"
	}
	return "body"
}

// A stepRecord is what "probeseal step" writes.
type stepRecord struct {
	exchange
	size   int
	noBody bool
}

var (
	summaryLine = ecma(`/^\S+(?: http=(\d{3}))?(?: time=(\d+\.\d+)s)?(?: size=(\d+))?(?: exit=(\d{1,3}))?` +
		`(?: at=(\d{4}-\d\d-\d\dT[\d:.]{8,12}Z))?( body=none)?$/`)
	requestLine = ecma(`/^> ([A-Z-]{1,20}) ([a-z]{1,10}:\/\/.*)$/`)
)

// parseStepRecord returns nil if f is no record. With no file, nothing is known.
func parseStepRecord(f *file) *stepRecord {
	r := &stepRecord{exchange: exchange{status: absent, exit: absent}, size: absent}
	if f == nil {
		return r
	}
	lines := strings.Split(strings.TrimRight(decodeText(f.data), whiteSpace), "\n")
	m := summaryLine.find(last(lines))
	if !f.readable() || len(lines) < 2 || !strings.HasPrefix(lines[0], "$ ") || m == nil || m[1] == "" && m[4] == "" {
		return nil
	}
	r.status, r.size, r.exit = countOrAbsent(m[1]), countOrAbsent(m[3]), countOrAbsent(m[4])
	r.took, _ = time.ParseDuration(m[2] + "s")
	r.began, r.noBody = parseTime(m[5]), m[6] != ""
	r.body.cut = r.status > 0 && among(r.exit, 18, 28, 56, 92)
	if request := requestLine.find(lines[len(lines)-2]); request != nil && r.status != absent {
		r.rawURL, r.url = request[2], parseURL(request[2])
	}
	return r
}

func countOrAbsent(digits string) int {
	if digits == "" {
		return absent
	}
	n, _ := strconv.Atoi(digits) // out of range, it is the largest int
	return n
}

// The signs that a file holds more than a body.
var (
	harPath    = ecma(`/\.har$/i`)
	startSigns = []pattern{
		ecma(`/^\s*\{\s*"log"\s*:\s*\{/`),
		ecma(`/^\s*(?:HTTP\/\d|\$ )/i`),
		ecma(`/^(?:[\d:.]{15} )?(?:\[[\dx]+-[\dx]+\] )?(?:\* +(?:Trying|Host|Connected|Established|Uses proxy|processing:|\[[A-Z-]+\]) ` +
			`|> [A-Z]+ \S+ HTTP\/|< HTTP\/|== Info: |=> Send |<= Recv )| % Total {4}% Received /m`),
		ecma(`/"content-(?:type|length)": ?\[/`),
	}
	curlSign       = ecma(`/(?<![a-z.?&/-])(?:http(?:_code)?=\d{3}|exit(?:_code)?=-?\d)|"curl_version"|^curl: \(\d+\) /im`)
	transcriptSign = ecma(`/"(?:parentUuid|leafUuid)":|"record_type": ?"state"|"type": ?"system",\s*"subtype"` +
		`|"type": ?"(?:user|assistant)",.*"message": ?\{|"type": ?"(?:session_meta|response_item|event_msg|turn_context` +
		`|thread\.started|session\.created|queue-operation|file-history-snapshot|permission-mode)"/`)
)

func isBare(f *file) bool {
	if !f.readable() {
		return true
	}
	const window = 2048
	tail := f.data
	if len(tail) > 2+window {
		tail = append(tail[:2:2], tail[len(tail)-window:]...)
	}
	start, end := decodeText(prefix(f.data, window)), decodeText(tail)
	return !(harPath.matches(f.path) || some(startSigns, func(p pattern) bool { return p.matches(start) }) ||
		curlSign.matches(start+"\n"+end) || strings.HasSuffix(f.path, ".jsonl") && transcriptSign.matches(start))
}

// plainResponse returns the response of the step with these files, or nil if
// that step is not plain.
func plainResponse(files []*file) *exchange {
	by := map[string]*file{}
	for _, f := range files {
		p := purpose(f)
		if p != "unread" && by[p] != nil {
			return nil
		}
		by[p] = f
	}
	r := parseStepRecord(by["record"])
	if r == nil {
		return nil
	}
	var h *head
	if f := by["headers"]; f != nil {
		var ok bool
		if h, ok = lastHead(f); !ok || !f.readable() || h != nil && !among(r.status, absent, h.status) {
			return nil
		}
	}

	body, output := by["body"], by["output"]
	hasOutput := output != nil && output.size > 0
	apart := r.status != absent && (r.noBody || body != nil && strings.HasSuffix(body.path, ".body") ||
		body == nil && output != nil && output.sizeBeforeMasking() == int64(r.size))
	bare := isBare(body) && isBare(output) && (isBare(by["errors"]) || h != nil && body != nil) && !(body != nil && hasOutput)
	if !apart && !bare || by["record"] == nil && h == nil && body == nil && output == nil {
		return nil
	}

	x := &r.exchange
	if h != nil {
		x.status, x.headers = h.status, h.headers
	}
	if x.body.file = body; body == nil && !r.noBody && (hasOutput || r.size <= 0) {
		x.body.file = output
	}
	return x
}
