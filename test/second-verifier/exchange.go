package main

import "time"

// absent stands for a status, exit status or size that is not given.
const absent = -1

// An exchange is a request and its answer, or a command and its output (§6).
type exchange struct {
	rawURL       string
	url          *address // nil unless rawURL can be parsed
	status, exit int
	headers      []header
	body         body
	began        time.Time // zero if it is not known
	took         time.Duration
	captured     bool
}

type header struct {
	name, value string
	masked      bool
}

func (x *exchange) headersNamed(name string) []header {
	return filter(x.headers, func(h header) bool { return h.name == name })
}

// isError is that of the task check (§9).
func (x *exchange) isError() bool {
	return x.status == 0 || x.status >= 400 || x.status == absent && x.exit > 0
}

// shows reports whether x, a plain step's response, is of the capture c.
func (x *exchange) shows(c *exchange) bool {
	if x.rawURL != "" && !x.began.IsZero() {
		later := c.began.Sub(x.began)
		return x.url != nil && c.url != nil && *x.url == *c.url && 0 <= later && later <= x.took+time.Second
	}
	return sameDigest(x.body.file, c.body.file) && among(x.status, absent, c.status)
}

// parseTime returns the zero time if s is not a real time.
func parseTime(s string) time.Time {
	t, _ := time.Parse(time.RFC3339, s)
	return t
}
