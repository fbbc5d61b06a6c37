package main

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io"
)

// A car reads the sections of a CARv1 (§2). Blocks are hashed as they pass and
// read again if they are needed, since one may be 16 GiB.
type car struct {
	file         io.ReaderAt
	offset, size int64
	err          error // the first error in reading file, which is no fault of the bundle
}

type block struct {
	cid
	bytes *io.SectionReader
	sound bool // the bytes have the CID's digest
}

// section returns what the next length covers, or nil if that length is bad
// or runs past the end.
func (c *car) section() *io.SectionReader {
	head := c.read(io.NewSectionReader(c.file, c.offset, binary.MaxVarintLen64))
	length, n := binary.Uvarint(head)
	if n <= 0 || n != len(binary.AppendUvarint(nil, length)) || length > uint64(c.size-c.offset-int64(n)) {
		return nil
	}
	start := c.offset + int64(n)
	c.offset = start + int64(length)
	return io.NewSectionReader(c.file, start, int64(length))
}

// block returns the next block, or nil where a reader stops.
func (c *car) block() *block {
	s := c.section()
	if s == nil {
		return nil
	}
	id, ok := parseCID(c.read(io.NewSectionReader(s, 0, cidSize)))
	if !ok {
		return nil
	}
	b := &block{cid: id, bytes: io.NewSectionReader(s, cidSize, s.Size()-cidSize)}
	hash := sha256.New()
	_, err := io.Copy(hash, b.bytes)
	c.note(err)
	b.sound = hex.EncodeToString(hash.Sum(nil)) == id.digest
	return b
}

// read returns the bytes of s, never nil.
func (c *car) read(s *io.SectionReader) []byte {
	data, err := io.ReadAll(io.NewSectionReader(s, 0, s.Size()))
	c.note(err)
	return data
}

func (c *car) note(err error) {
	if c.err == nil {
		c.err = err
	}
}
