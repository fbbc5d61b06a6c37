package main

import (
	"path"
	"strings"
)

// A state is what a bundle has of a file (§2). Each is also the code of a
// finding of the integrity check.
type state string

const (
	intact   state = "intact"
	damaged  state = "damaged"
	purged   state = "purged"
	missing  state = "missing"
	withheld state = "withheld"
)

// A content names bytes. Its digest may be left out.
type content struct {
	size   int64
	digest string
}

// A file is a file of a manifest, or a subject of a notary's statement.
type file struct {
	path, role string
	content
	original *content
	masks    []mask

	state   state
	data    []byte // nil unless it is at hand
	subject *file  // the notary's subject that it stands for, if any (§8)
}

func newFile(v any) *file {
	f := &file{
		path:    textAt(v, "path"),
		role:    textAt(v, "role"),
		content: content{intAt(v, "size"), textAt(v, "sha256")},
		masks:   apply(listAt(v, "masks"), newMask),
	}
	if o := at(v, "original"); o != nil {
		f.original = &content{intAt(o, "size"), textAt(o, "sha256")}
	}
	return f
}

func (f *file) atHand() bool { return f != nil && f.data != nil }

func (f *file) readable() bool { return f.atHand() && isText(f.data) }

func (f *file) pinned() bool {
	return among(f.role, "transcript", "entry", "rubric", "profile", "conditions")
}

func (f *file) extensions() []string { return strings.Split(lower(path.Base(f.path)), ".")[1:] }

// unmasked names the file as it was before its own masks.
func (f *file) unmasked() content {
	if f.original != nil {
		return *f.original
	}
	return f.content
}

// sizeBeforeMasking undoes a notary's masks too.
func (f *file) sizeBeforeMasking() int64 {
	if f.subject != nil {
		f = f.subject
	}
	return f.unmasked().size
}

func (f *file) standsFor(subject *file) bool {
	c := f.unmasked()
	return c.size == subject.size && among(c.digest, subject.digest, "")
}

func sameDigest(f, g *file) bool {
	return f != nil && g != nil && f.digest != "" && f.digest == g.digest
}
