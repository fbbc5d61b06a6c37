package main

import "golang.org/x/mod/sumdb/tlog"

// A proof places a run and its corrections in a log (§8).
type proof struct {
	Version     int          `cbor:"version"`
	Checkpoint  string       `cbor:"checkpoint"`
	Run         inclusion    `cbor:"run"`
	Corrections []inclusion  `cbor:"corrections"`
	Relayed     []string     `cbor:"relayed"`
	Consistency *consistency `cbor:"consistency,omitempty"`

	head   *checkpoint
	leaves []leaf // of Corrections and Relayed
}

type inclusion struct {
	Leaf  string           `cbor:"leaf"`
	Index uint64           `cbor:"index"`
	Path  tlog.RecordProof `cbor:"path"`
}

type consistency struct {
	Size uint64         `cbor:"size"`
	Root tlog.Hash      `cbor:"root"`
	Path tlog.TreeProof `cbor:"path"`
}

// parseProof returns nil if data is no proof, or has a malformed part.
func parseProof(data []byte) *proof {
	p := new(proof)
	if !decodeRecord(data, p) || p.Version != 1 {
		return nil
	}
	p.head = parseSignedCheckpoint(p.Checkpoint)
	p.leaves = append(apply(p.Corrections, inclusion.leaf), apply(p.Relayed, parseLeaf)...)
	if p.head == nil || !p.Run.leaf().isAddition() || !every(p.leaves, leaf.isCorrection) {
		return nil
	}
	return p
}

func (i inclusion) leaf() leaf { return parseLeaf(i.Leaf) }

func (c *checkpoint) includes(i inclusion) bool {
	return tlog.CheckRecord(i.Path, c.N, c.Hash, int64(i.Index), tlog.RecordHash([]byte(i.Leaf))) == nil
}

func (c *checkpoint) extends(earlier *consistency) bool {
	return tlog.CheckTree(earlier.Path, c.N, c.Hash, int64(earlier.Size), earlier.Root) == nil
}
