package main

import (
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A manifest is what a run holds (§2).
type manifest struct {
	valid  bool
	format int
	stored []*file // its files
	files  []*file // those, and then the withheld
	byPath map[string]*file
}

func parseManifest(data []byte) (*manifest, error) {
	invalid := &manifest{format: 1}
	r, ok := parseRecord(data)
	if !ok {
		return invalid, nil
	}
	v := r.value
	if floatAt(v, "version") > 2 {
		return nil, refusal("the manifest is of a later format")
	}
	if !manifestSchema.fits(v) {
		return invalid, nil
	}
	m := &manifest{valid: true, format: int(intAt(v, "version")), byPath: map[string]*file{}}
	m.stored = apply(listAt(v, "files"), newFile)
	left := apply(listAt(v, "withheld"), newFile)
	for _, f := range left {
		f.state = withheld
	}
	m.files = append(append(m.files, m.stored...), left...)

	pathOf := func(f *file) string { return f.path }
	fingerprints := apply(listAt(v, "waivers"), func(w any) string { return textAt(w, "fingerprint") })
	sorted := [][]string{apply(m.stored, pathOf), apply(left, pathOf), textsAt(v, "excludes"), fingerprints}
	if len(m.files) > maxFilesInRun || !m.keepsFormat(mappingAt(v)) || !every(sorted, ascends) ||
		!validPaths(apply(m.files, pathOf)) {
		return invalid, nil
	}
	sizes := map[string]int64{}
	for _, f := range m.stored {
		if size, seen := sizes[f.digest]; seen && size != f.size || f.size > maxFileBytes || !f.masksFit() {
			return invalid, nil
		}
		sizes[f.digest] = f.size
	}
	for _, f := range m.files {
		m.byPath[f.path] = f
	}
	return m, nil
}

func (m *manifest) keepsFormat(v *mapping) bool {
	if m.format == 2 {
		return v.has("secretRules")
	}
	return !v.has("secretRules") && !v.has("target") && !some(m.files, func(f *file) bool {
		return among(f.role, "profile", "conditions") || some(f.masks, func(k mask) bool { return k.member != "" || k.inside })
	})
}

func ascends(list []string) bool {
	for i := 1; i < len(list); i++ {
		if list[i-1] >= list[i] {
			return false
		}
	}
	return true
}

var badPath = regexp.MustCompile(`[\x00-\x1f\x7f\\]|^[A-Za-z]:|(?:^|/)(?:\.{0,2}|(?i:\.git))(?:/|$)`)

// validPaths reports whether all the paths could be written on any file system.
func validPaths(paths []string) bool {
	taken := map[string]bool{}
	for _, p := range paths {
		folded := norm.NFC.String(lower(upper(p)))
		if len(p) > maxPathBytes || !norm.NFC.IsNormalString(p) || badPath.MatchString(p) || taken[folded] {
			return false
		}
		taken[folded] = true
	}
	for p := range taken {
		for strings.Contains(p, "/") {
			if p = path.Dir(p); taken[p] {
				return false
			}
		}
	}
	return true
}

// first returns the run's file in that role, or nil.
func (m *manifest) first(role string) *file {
	for _, f := range m.files {
		if f.role == role {
			return f
		}
	}
	return nil
}

// digest returns the sha256 of the first stored file in that role, or "".
func (m *manifest) digest(role string) string {
	if f := m.first(role); f != nil {
		return f.digest
	}
	return ""
}

func (m *manifest) lost(role string) bool { return m.first(role) != nil && !m.first(role).atHand() }
