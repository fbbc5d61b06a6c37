package main

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// An address is a URL with a host, as the WHATWG URL Standard parses it (§2).
// Package url follows RFC 3986, and would not normalise it.
type address struct {
	scheme, user, host, port, path string
	query, fragment                string // with their ? and #
}

var (
	defaultPorts = map[string]string{"http": "80", "https": "443", "ws": "80", "wss": "443", "ftp": "21"}
	urlParts     = regexp.MustCompile(`(?s)^([a-zA-Z][a-zA-Z\d+.-]*):([^?#]*)(\?[^#]*)?(#.*)?$`)
	authority    = regexp.MustCompile(`(?s)^(?:([^/]*)@)?(\[[^\]/]*\]|[^:/]*)(?::(\d*))?(/.*)?$`)
	endsInNumber = regexp.MustCompile(`(?:^|\.)(?:\d+|0x[\da-f]*)\.?$`)
	domains      = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// parseURL returns nil if s is no URL.
func parseURL(s string) *address {
	s = strings.TrimFunc(s, func(r rune) bool { return r <= ' ' })
	m := urlParts.FindStringSubmatch(strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(s))
	if m == nil {
		return nil
	}
	u := &address{scheme: strings.ToLower(m[1]), query: percentEncode(m[3], `"<>`), fragment: percentEncode(m[4], "\"<>`")}
	rest := strings.TrimPrefix(m[2], "//")
	defaultPort, special := defaultPorts[u.scheme]
	if special {
		rest = strings.TrimLeft(strings.ReplaceAll(rest, `\`, "/"), "/")
		u.query = percentEncode(u.query, "'")
	}
	if m = authority.FindStringSubmatch(rest); m == nil {
		return nil
	}
	u.user, u.host, u.path = m[1], m[2], cleanPath(m[4])
	if m[3] != "" {
		port, err := strconv.ParseUint(m[3], 10, 16)
		if err != nil {
			return nil
		}
		if p := fmt.Sprint(port); p != defaultPort {
			u.port = ":" + p
		}
	}
	if special {
		if u.host = parseHost(u.host); u.host == "" {
			return nil
		}
		if u.path == "" {
			u.path = "/"
		}
	}
	return u
}

func parseHost(s string) string {
	if strings.HasPrefix(s, "[") && strings.HasSuffix(s, "]") {
		ip, err := netip.ParseAddr(s[1 : len(s)-1])
		if err != nil || !ip.Is6() || ip.Zone() != "" {
			return ""
		}
		if b := ip.As16(); ip.Is4In6() {
			return fmt.Sprintf("[::ffff:%x:%x]", int(b[12])<<8|int(b[13]), int(b[14])<<8|int(b[15]))
		}
		return "[" + ip.String() + "]"
	}
	s, err := url.PathUnescape(s)
	if err == nil {
		s, err = domains.ToASCII(s)
	}
	if err != nil || percentEncode(s, `#%/:<>?@[\]^|`) != s {
		return ""
	}
	if endsInNumber.MatchString(s) {
		return parseIPv4(s)
	}
	return s
}

// parseIPv4 reads one to four numbers, of which the last fills what is left.
func parseIPv4(s string) string {
	parts := strings.Split(strings.TrimSuffix(s, "."), ".")
	if len(parts) > 4 || strings.ContainsAny(s, "_o") {
		return ""
	}
	var ip uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil && part != "0x" || strings.HasPrefix(part, "0b") {
			return ""
		}
		ip = ip<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}).String()
}

func cleanPath(path string) string {
	clean := []string{""}
	segments := strings.Split(path, "/")[1:]
	for i, segment := range segments {
		dots := strings.ReplaceAll(strings.ToLower(segment), "%2e", ".")
		if dots == ".." && len(clean) > 1 {
			clean = clean[:len(clean)-1]
		}
		if dots != "." && dots != ".." {
			clean = append(clean, percentEncode(segment, "\"<>^`{}"))
		} else if i == len(segments)-1 {
			clean = append(clean, "")
		}
	}
	return strings.Join(clean, "/")
}

// percentEncode escapes the bytes in set, and all that are not visible ASCII.
func percentEncode(s, set string) string {
	var b []byte
	for _, c := range []byte(s) {
		if c <= ' ' || c > '~' || strings.IndexByte(set, c) >= 0 {
			b = fmt.Appendf(b, "%%%02X", c)
		} else {
			b = append(b, c)
		}
	}
	return string(b)
}

// matches reports whether u matches a condition's url (§7, "Picking exchanges").
func (u *address) matches(pattern string) bool {
	if u == nil {
		return false
	}
	written := u.scheme + "://" + u.host + u.port + u.path
	if strings.Contains(pattern, "?") && u.query != "?" {
		written += u.query
	}
	parts, globs := strings.Split(written, "/"), strings.Split(pattern, "/")
	if len(globs) == 3 {
		globs = append(globs, "")
	}
	if len(globs) != len(parts) {
		return false
	}
	for i, glob := range globs {
		if i < 3 {
			glob = lower(glob)
		}
		if !globMatches(glob, parts[i]) {
			return false
		}
	}
	return true
}

func globMatches(glob, s string) bool {
	pieces := strings.Split(glob, "*")
	if len(pieces) == 1 || !strings.HasPrefix(s, pieces[0]) {
		return s == glob
	}
	for _, piece := range pieces[:len(pieces)-1] {
		var found bool
		if _, s, found = strings.Cut(s, piece); !found {
			return false
		}
	}
	return strings.HasSuffix(s, last(pieces))
}
