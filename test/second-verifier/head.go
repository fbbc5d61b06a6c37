package main

import (
	"strconv"
	"strings"
)

// A head is a status line and its headers (§6).
type head struct {
	status  int
	headers []header
}

var (
	statusLine  = ecma(`/^HTTP\/\d(?:\.\d)? +(\d{3})(?!\S)(.*)/i`)
	proxyReason = ecma(`/^\s*connection established/i`)
	fieldLine   = ecma("/^([\\w!#$%&'*+.^`|~-]{1,200}):(.*)/s")
)

// lastHead reports whether f is a header block, and returns its last head, if any.
func lastHead(f *file) (h *head, ok bool) {
	const maxHeaders = 1000
	t := decodeMasked(f.data, f.masked(nil))
	open, proxy, offset := false, false, 0
	lines := strings.Split(t.text, "\n")
	takesTrailers := statusLine.matches(lines[0])
	for _, line := range lines {
		masked := t.slice(span{offset, offset + len(line)}).touched()
		offset += len(line) + 1
		switch status, field := statusLine.find(line), fieldLine.find(line); {
		case status != nil:
			h, open = new(head), true
			if proxy = status[1][0] == '2' && proxyReason.matches(status[2]); !proxy {
				h.status, _ = strconv.Atoi(status[1])
			}
		case trim(line) == "":
			open = false
		case open && field != nil:
			h.headers = append(h.headers, header{strings.ToLower(field[1]), trim(field[2]), masked})
		case open && len(h.headers) > 0 && among(line[0], ' ', '\t'):
			folded := &h.headers[len(h.headers)-1]
			folded.value += " " + trim(line)
			folded.masked = folded.masked || masked
		case field == nil || !takesTrailers:
			return nil, false // only a trailer may come here
		}
	}
	if proxy {
		h.headers = nil
	} else if h != nil {
		h.headers = prefix(h.headers, maxHeaders)
	}
	return h, true
}
