package main

import (
	"errors"
	"fmt"
	"os"
	"sort"
)

// errRefused marks input that leaves no run to speak of (§1).
var errRefused = errors.New("refused")

func refusal(why string) error { return fmt.Errorf("%w: %s", errRefused, why) }

// A bundle is a run, and the blocks that came with it (§2).
type bundle struct {
	*manifest
	id             cid
	corrections    []leaf
	containerFault bool

	// Each of these is left out if it is absent or does not match its digest.
	signature, proof, cosignatures []byte
	timestamps                     [][]byte
}

type root struct {
	Version      int      `cbor:"version"`
	Manifest     cid      `cbor:"manifest"`
	Files        []cid    `cbor:"files"`
	Corrections  []string `cbor:"corrections"`
	Signature    *cid     `cbor:"signature,omitempty"`
	Proof        *cid     `cbor:"proof,omitempty"`
	Timestamps   []cid    `cbor:"timestamps,omitempty"`
	Cosignatures *cid     `cbor:"cosignatures,omitempty"`
}

// links returns the root's links in the order of their blocks, and whether
// each is to the right kind of block.
func (r *root) links() (links []cid, ok bool) {
	ok = true
	add := func(codec byte, link *cid) {
		if link != nil {
			links, ok = append(links, *link), ok && link.codec == codec
		}
	}
	add(recordCodec, &r.Manifest)
	add(objectCodec, r.Signature)
	add(recordCodec, r.Proof)
	for i := range r.Timestamps {
		add(recordCodec, &r.Timestamps[i])
	}
	add(objectCodec, r.Cosignatures)
	for i := range r.Files {
		add(objectCodec, &r.Files[i])
	}
	return links, ok
}

func (r *root) keepsFormat() bool {
	if r.Version == 1 {
		return r.Timestamps == nil && r.Cosignatures == nil
	}
	return r.Version == 2 && len(r.Timestamps) <= 8 && distinct(r.Timestamps)
}

func openBundle(name string) (*bundle, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	c := &car{file: f, size: info.Size()}
	b, err := readBundle(c)
	if c.err != nil {
		return nil, c.err
	}
	return b, err
}

func readRoot(c *car) (*root, error) {
	var header struct {
		Roots   []cid `cbor:"roots"`
		Version int   `cbor:"version"`
	}
	s := c.section()
	if s == nil || s.Size() > maxRecordBytes || !decodeRecord(c.read(s), &header) || header.Version != 1 || len(header.Roots) != 1 {
		return nil, refusal("bad header")
	}
	r, first := new(root), c.block()
	if first == nil || first.cid != header.Roots[0] || first.codec != recordCodec || !first.sound ||
		first.bytes.Size() > maxRecordBytes || !decodeRecord(c.read(first.bytes), r) || !r.keepsFormat() {
		return nil, refusal("bad root")
	}
	return r, nil
}

func readBundle(c *car) (*bundle, error) {
	r, err := readRoot(c)
	if err != nil {
		return nil, err
	}
	b := &bundle{id: r.Manifest, corrections: apply(r.Corrections, parseLeaf)}
	links, ok := r.links()
	if !ok || !every(b.corrections, leaf.isCorrection) {
		return nil, refusal("bad root")
	}

	kept := map[string]*block{}
	for _, link := range links {
		next := c.block()
		b.containerFault = b.containerFault || next == nil || next.cid != link
		if next == nil {
			break
		}
		kept[next.digest] = next
	}
	b.containerFault = b.containerFault || c.offset != c.size

	tooLarge := false
	take := func(link *cid, limit int64) []byte {
		if link == nil {
			return nil
		}
		switch k := kept[link.digest]; {
		case k != nil && k.bytes.Size() > limit:
			tooLarge = true
		case k == nil || !k.sound:
			b.containerFault = true
		default:
			return c.read(k.bytes)
		}
		return nil
	}
	b.signature = take(r.Signature, maxRecordBytes)
	b.proof = take(r.Proof, maxRecordBytes)
	b.cosignatures = take(r.Cosignatures, maxRecordBytes)
	for i := range r.Timestamps {
		if data := take(&r.Timestamps[i], maxRecordBytes); data != nil {
			b.timestamps = append(b.timestamps, data)
		}
	}
	data := take(&r.Manifest, maxManifestBytes)
	if data == nil || tooLarge {
		return nil, refusal("no manifest, or a block past its limit")
	}
	if b.manifest, err = parseManifest(data); err != nil {
		return nil, err
	}
	for _, role := range []string{"entry", "rubric", "profile", "conditions"} {
		if f := b.first(role); f != nil && f.size > maxDocumentBytes {
			return nil, refusal("a document past its limit")
		}
	}
	b.containerFault = b.containerFault || b.valid && !b.agreesWith(r)
	b.hold(c, kept)
	return b, nil
}

func (b *bundle) purges(digest string) bool {
	return some(b.corrections, func(l leaf) bool { return l.kind == "purge" && l.digest == digest })
}

// agreesWith reports whether r is a root that the manifest could have.
func (b *bundle) agreesWith(r *root) bool {
	var files []cid
	seen := map[string]bool{}
	for _, f := range b.stored {
		if !seen[f.digest] && !b.purges(f.digest) {
			files = append(files, cid{objectCodec, f.digest})
		}
		seen[f.digest] = true
	}
	return r.Version == b.format && same(r.Files, files) && distinct(r.Corrections) &&
		every(b.corrections, func(l leaf) bool { return l.retracts(b.id) || seen[l.digest] })
}

// hold gives each stored file its state, and its bytes if it is at hand.
func (b *bundle) hold(c *car, kept map[string]*block) {
	queue := append([]*file(nil), b.stored...)
	sort.SliceStable(queue, func(i, j int) bool {
		f, g := queue[i], queue[j]
		return !g.pinned() && (f.pinned() || f.size < g.size)
	})
	left := int64(maxHeldRunBytes)
	for _, f := range queue {
		k := kept[f.digest]
		switch {
		case k == nil && b.purges(f.digest):
			f.state = purged
		case k == nil:
			f.state = missing
		case !k.sound || k.bytes.Size() != f.size:
			f.state = damaged
		default:
			f.state = intact
		}
		if f.size <= maxHeldFileBytes && f.size <= left {
			left -= f.size
			if f.state == intact {
				f.data = c.read(k.bytes)
			}
		}
	}
}
