package main

import (
	"bytes"
	"fmt"
	"regexp"
	"sort"
	"strings"
)

// The capture paths (§6).
var (
	sessionPath   = regexp.MustCompile(`^capture/session-\d+\.json$`)
	recordPath    = regexp.MustCompile(`^capture/(\d{4,})\.json$`)
	bodyPath      = regexp.MustCompile(`^capture/\d{4,}\.(?:request|response)\.body$`)
	statementPath = regexp.MustCompile(`^capture/notary-\d+\.sigstore\.json$`)
)

func isCapturePath(f *file) bool {
	return some([]*regexp.Regexp{sessionPath, recordPath, bodyPath, statementPath},
		func(re *regexp.Regexp) bool { return re.MatchString(f.path) })
}

// A capture is an exchange that the proxy recorded.
type capture struct {
	*exchange
	stem         string // its path, less .json
	method, step string
}

// A captureSet is what some files give as sessions and captures.
type captureSet struct {
	sessions []*file
	captures []*capture
	unread   bool // some .json file is neither a session nor a capture
	short    bool // some session counts more exchanges than there are
}

func readCaptures(files []*file) *captureSet {
	set := new(captureSet)
	byPath := map[string]*file{}
	owed := map[string]float64{} // by each session's path, the captures still to be found
	for _, f := range files {
		byPath[f.path] = f
		if !sessionPath.MatchString(f.path) {
			continue
		}
		if v := jsonValue(decodeText(f.data)); sessionSchema.fits(v) {
			set.sessions = append(set.sessions, f)
			owed[f.path] = floatAt(v, "end", "exchanges")
		} else {
			set.unread = true
		}
	}

	records := filter(files, func(f *file) bool { return recordPath.MatchString(f.path) })
	numberOf := func(i int) float64 { return decimal(recordPath.FindStringSubmatch(records[i].path)[1]).float() }
	sort.SliceStable(records, func(i, j int) bool { return numberOf(i) < numberOf(j) })
	for _, f := range records {
		v := jsonValue(decodeText(f.data))
		session := fmt.Sprintf("capture/session-%d.json", intAt(v, "session"))
		if _, ok := owed[session]; !ok || !captureSchema.fits(v) {
			set.unread = true
			continue
		}
		owed[session]--
		set.captures = append(set.captures, newCapture(f, v, byPath))
	}
	for _, n := range owed {
		set.short = set.short || n > 0
	}
	return set
}

func newCapture(f *file, v any, byPath map[string]*file) *capture {
	url := textAt(v, "request", "url")
	c := &capture{
		exchange: &exchange{rawURL: url, url: parseURL(url), exit: absent, began: parseTime(textAt(v, "started")), captured: true},
		stem:     strings.TrimSuffix(f.path, ".json"),
		method:   textAt(v, "request", "method"),
		step:     textAt(v, "step"),
	}
	if response := at(v, "response"); response != nil {
		c.status = int(intAt(response, "status"))
		c.headers = capturedHeaders(f, listAt(response, "headers"))
		c.body = capturedBody(byPath[c.stem+".response.body"], at(response, "body"))
	}
	if at(v, "state") == "open" {
		c.status = absent
	}
	return c
}

func capturedBody(f *file, stated any) body {
	size := intAt(stated, "size")
	if f == nil && size == 0 {
		f = &file{data: []byte{}}
	}
	return body{
		file:        f,
		cut:         at(stated, "cut") != nil || at(stated, "coding") != nil || f != nil && f.sizeBeforeMasking() != size,
		substituted: apply(listAt(stated, "substituted"), newSpan),
	}
}

// capturedHeaders finds each header's place in the record f, to see whether a
// mask overlaps it.
func capturedHeaders(f *file, fields []any) []header {
	ranges, offset, lost := f.masked(nil), 0, false
	next := func(text string) span {
		i := bytes.Index(f.data[offset:], []byte(text))
		if lost = lost || i < 0; lost {
			return span{0, len(f.data)}
		}
		offset += i + len(text)
		return span{offset - len(text), offset}
	}
	next("\n  \"response\": {")
	return apply(fields, func(field any) header {
		name, value := textAt(field, "name"), textAt(field, "value")
		place := next(`{ "name": ` + quoteJSON(name) + `, "value": ` + quoteJSON(value))
		return header{lower(name), value, at(field, "substituted") == true || some(ranges, place.overlaps)}
	})
}

var (
	wordSegment = ecma(`/^[a-z][a-z._-]{0,30}$/i`)
	nonLetters  = regexp.MustCompile(`[^a-z]+`)
)

// stepName returns the name of a step made for c.
func (c *capture) stepName() string {
	name := string(prefix([]rune(c.method), 20)) + "-"
	if c.url != nil {
		if words := filter(strings.Split(c.url.path, "/"), wordSegment.matches); len(words) > 0 {
			name += last(words)
		}
	}
	if name = strings.Trim(nonLetters.ReplaceAllString(lower(name), "-"), "-"); name == "" {
		return "request"
	}
	return name
}
