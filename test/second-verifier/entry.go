package main

import "strings"

// An entry is the published claim about one target (§3).
type entry struct {
	document
	valid  *mapping // its valid keys, which are all that the audit reads
	faults []fault
	quoted bool

	lacks      bool
	otherShape bool // of the file as written

	// These come from a profile (§4).
	layout *mapping // nil if none read the entry
	given  *mapping // the keys that the layout gave a value
	misfit bool
}

var (
	placeholder  = ecma(`/^\W{0,3}(?:todo|tbd)\b/i`)
	noBlocker    = ecma(`/^(?:(?:none|null|nil|no|n\/a)(?![\w-])|[-–—]?$)/i`)
	digestPrefix = ecma(`/^sha-?256[:=-]\s*/i`)
)

// readEntry reads f with no profile. A file that is not at hand reads as null.
func readEntry(f *file) *entry {
	if !f.atHand() {
		return newEntry(document{})
	}
	return newEntry(parseDocument(f.data))
}

func newEntry(d document) *entry {
	var c conformed
	if d.value != nil {
		c = entrySchema.conform(expandShorthand(d.value))
	}
	e := &entry{document: d, valid: c.validKeys(), faults: c.faults, quoted: c.quoted}
	e.lacks = some([][]string{{"slug"}, {"verdict"}, {"dimensions"}, {"rubric", "sha256"}},
		func(path []string) bool { return at(c.value, path...) == nil })
	e.otherShape = e.lacks || some(e.faults, func(f fault) bool {
		return !f.inConditions() && (f.value == nil || isCollection(f.value) || among(f.expected, "array", "object") ||
			digestPrefix.matches(textAt(f.value)))
	})
	return e
}

func (f fault) inConditions() bool { return among(f.key(), "pass_when", "because") }

func expandShorthand(v any) any {
	m := mappingAt(clone(v))
	if m == nil {
		return v
	}
	if kind, ok := at(m, "blocker").(string); ok {
		blocker := newMapping()
		blocker.set("kind", kind)
		m.set("blocker", blocker)
	}
	kind, ok := at(m, "blocker", "kind").(string)
	if at(m, "blocker") == false || ok && (placeholder.matches(kind) || noBlocker.matches(kind)) {
		m.remove("blocker")
	}
	for _, key := range m.keys() {
		if placeholder.matches(textAt(m, key)) {
			m.remove(key)
		}
	}
	return m
}

func (e *entry) whole() bool { return !e.lacks && len(e.faults) == 0 && !e.misfit }

func (e *entry) foreign(key string) bool { return e.lacks || e.otherShape && !e.given.has(key) }

func (e *entry) hasPlaceForBlocker() bool { return !e.otherShape || e.layout.has("blocker.kind") }

func (e *entry) pin() string { return strings.ToLower(textAt(e.valid, "rubric", "sha256")) }

func (e *entry) target() string { return lower(trim(textAt(e.valid, "slug"))) }

// isTargetHost reports whether host is one of the target's hosts (§10).
func (e *entry) isTargetHost(host string) bool {
	site := strings.TrimPrefix(hostOf(textAt(e.valid, "target")), "www.")
	return host != "" && (site != "" && strings.HasSuffix("."+host, "."+site) ||
		among(host, apply(textsAt(e.valid, "egress", "allowlist"), hostOf)...))
}

func hostOf(s string) string {
	if !strings.Contains(s, "://") {
		s = "https://" + s
	}
	if u := parseURL(s); u != nil {
		return u.host
	}
	return ""
}
