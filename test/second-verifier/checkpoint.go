package main

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// A checkpoint is one state of a log (§8).
type checkpoint struct {
	tlog.Tree
	text, origin string
	lines        []signatureLine
}

type signatureLine struct {
	name      string
	keyID     uint32
	signature []byte
}

var checkpointForm = regexp.MustCompile(`^([^\x00-\x1f]+)\n([1-9]\d*)\n(.+)\n(?:[^\x00-\x1f]+\n)*$`)

// parseCheckpoint reads a checkpoint's text. It returns nil if that is malformed.
func parseCheckpoint(text string) *checkpoint {
	m := checkpointForm.FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	size, err := strconv.ParseInt(m[2], 10, 64)
	root, ok := decodeBase64(m[3])
	if err != nil || size > maxSafeInteger || !ok || len(root) != tlog.HashSize {
		return nil
	}
	return &checkpoint{Tree: tlog.Tree{N: size, Hash: *(*tlog.Hash)(root)}, text: text, origin: m[1]}
}

func parseSignedCheckpoint(signed string) *checkpoint {
	text, lines := splitNote(signed)
	c := parseCheckpoint(text)
	if c != nil {
		c.lines = lines
	}
	return c
}

// splitNote returns the parts of a signed note, or nothing if it is malformed.
// It gives note.Open no key, for Open would check only a key's first line.
func splitNote(signed string) (text string, lines []signatureLine) {
	var unverified *note.UnverifiedNoteError
	if _, err := note.Open([]byte(signed), nil); !errors.As(err, &unverified) {
		return "", nil
	}
	for _, s := range unverified.Note.UnverifiedSigs {
		b, ok := decodeBase64(s.Base64)
		if !ok {
			return "", nil
		}
		lines = append(lines, signatureLine{s.Name, s.Hash, b[4:]})
	}
	return unverified.Note.Text, lines
}

// parseCosignatures returns nil unless block is signature lines alone.
func parseCosignatures(block []byte) []signatureLine {
	const anyText = "text\n"
	if text, lines := splitNote(anyText + "\n" + string(block)); text == anyText {
		return lines
	}
	return nil
}

// The signature types of signed notes.
const (
	ed25519Type     = 1
	cosignatureType = 4
)

// isBy reports whether l has the id that its own name and key give.
func (l signatureLine) isBy(key ed25519.PublicKey, signatureType byte) bool {
	id := sha256.Sum256(append(append([]byte(l.name), '\n', signatureType), key...))
	return l.keyID == binary.BigEndian.Uint32(id[:])
}

func (c *checkpoint) signedBy(key ed25519.PublicKey) bool {
	lines := filter(c.lines, func(l signatureLine) bool { return l.name == c.origin && l.isBy(key, ed25519Type) })
	return len(lines) > 0 && every(lines, func(l signatureLine) bool { return ed25519.Verify(key, []byte(c.text), l.signature) })
}

// cosignedIn reports whether l is a cosignature/v1 of c by key.
func (c *checkpoint) cosignedIn(l signatureLine, key ed25519.PublicKey) bool {
	if len(l.signature) != 8+ed25519.SignatureSize {
		return false
	}
	message := fmt.Sprintf("cosignature/v1\ntime %d\n%s", binary.BigEndian.Uint64(l.signature), c.text)
	return ed25519.Verify(key, []byte(message), l.signature[8:])
}
