package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"errors"
	"fmt"
)

// A trust is what the auditor brings to a bundle (§1), spelt as in §12.
type trust struct {
	Keys      keyring
	Origin    string
	Since     string
	Expect    string
	Notaries  keyring
	Witnesses keyring
	Quorum    int
	TSARoots  [][]byte `json:"tsa_roots"`
	Require   level
	Strict    bool
}

// validate reports the auditor's own mistakes, which must not be taken for
// findings about a bundle.
func (t *trust) validate() error {
	for _, ring := range []keyring{t.Keys, t.Notaries, t.Witnesses} {
		for _, key := range ring {
			if len(key) != ed25519.PublicKeySize {
				return errors.New("trust: not a raw Ed25519 key")
			}
		}
	}
	if !distinct(apply(t.Witnesses, fingerprint)) {
		return errors.New("trust: a witness is given twice")
	}
	for _, der := range t.TSARoots {
		if _, err := x509.ParseCertificate(der); err != nil {
			return fmt.Errorf("trust: %w", err)
		}
	}
	if t.Require != "" && t.Require.rank() < 0 {
		return fmt.Errorf("trust: no level %q", t.Require)
	}
	return nil
}

type keyring []ed25519.PublicKey

func (r keyring) has(key ed25519.PublicKey) bool {
	return some(r, func(k ed25519.PublicKey) bool { return bytes.Equal(k, key) })
}
