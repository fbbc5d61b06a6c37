package main

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"math/big"
	"time"
)

// These are the structures of RFC 3161 and RFC 5652, as far as they are read.

type timeStampResp struct {
	Status struct{ Status int }
	Token  struct {
		Type asn1.ObjectIdentifier
		Data signedData `asn1:"explicit,tag:0"`
	}
}

type signedData struct {
	Version int
	Digests []pkix.AlgorithmIdentifier `asn1:"set"`
	Content struct {
		Type   asn1.ObjectIdentifier
		Octets []byte `asn1:"explicit,tag:0"`
	}
	Certificates []asn1.RawValue `asn1:"optional,tag:0"`
	CRLs         []asn1.RawValue `asn1:"optional,tag:1"`
	Signers      []signerInfo    `asn1:"set"`
}

type signerInfo struct {
	Version    int
	ID         asn1.RawValue
	Digest     pkix.AlgorithmIdentifier
	Attributes asn1.RawValue `asn1:"optional,tag:0"`
	Algorithm  pkix.AlgorithmIdentifier
	Signature  []byte
}

type attribute struct {
	Type   asn1.ObjectIdentifier
	Values []asn1.RawValue `asn1:"set"`
}

type tstInfo struct {
	Version int
	Policy  asn1.ObjectIdentifier
	Imprint struct {
		Algorithm pkix.AlgorithmIdentifier
		Digest    []byte
	}
	Serial *big.Int
	Time   time.Time `asn1:"generalized"`
}

const (
	oidSignedData    = "1.2.840.113549.1.7.2"
	oidTSTInfo       = "1.2.840.113549.1.9.16.1.4"
	oidMessageDigest = "1.2.840.113549.1.9.4"
	oidPSS           = "1.2.840.113549.1.1.10"
	oidExtKeyUsage   = "2.5.29.37"
	oidSHA256        = "2.16.840.1.101.3.4.2.1"
)

// tokenDigests are the digests that a token may be signed with.
var tokenDigests = map[string]struct {
	hash            crypto.Hash
	rsa, pss, ecdsa x509.SignatureAlgorithm
}{
	oidSHA256:                {crypto.SHA256, x509.SHA256WithRSA, x509.SHA256WithRSAPSS, x509.ECDSAWithSHA256},
	"2.16.840.1.101.3.4.2.2": {crypto.SHA384, x509.SHA384WithRSA, x509.SHA384WithRSAPSS, x509.ECDSAWithSHA384},
	"2.16.840.1.101.3.4.2.3": {crypto.SHA512, x509.SHA512WithRSA, x509.SHA512WithRSAPSS, x509.ECDSAWithSHA512},
}

// A token is an RFC 3161 timestamp token.
type token struct {
	tstInfo
	content      []byte
	signerInfo   signerInfo
	certificates []*x509.Certificate
	signer       *x509.Certificate // nil if the token does not carry it
}

func unmarshalDER(der []byte, v any) bool {
	rest, err := asn1.Unmarshal(der, v)
	return err == nil && len(rest) == 0
}

// parseToken returns the token that a response grants, or nil.
func parseToken(response []byte) *token {
	const granted, grantedWithMods, maxCertificates = 0, 1, 16
	var r timeStampResp
	if !unmarshalDER(response, &r) || !among(r.Status.Status, granted, grantedWithMods) {
		return nil
	}
	data := r.Token.Data
	t := &token{content: data.Content.Octets}
	if r.Token.Type.String() != oidSignedData || data.Content.Type.String() != oidTSTInfo ||
		len(data.Signers) != 1 || len(data.Certificates) > maxCertificates || !unmarshalDER(t.content, &t.tstInfo) {
		return nil
	}
	t.signerInfo = data.Signers[0]
	for _, raw := range data.Certificates {
		c, err := x509.ParseCertificate(raw.FullBytes)
		if err != nil {
			return nil
		}
		t.certificates = append(t.certificates, c)
		if t.signer == nil && t.signerInfo.names(c) {
			t.signer = c
		}
	}
	return t
}

func (s signerInfo) names(c *x509.Certificate) bool {
	if s.ID.Class == asn1.ClassContextSpecific {
		return bytes.Equal(s.ID.Bytes, c.SubjectKeyId)
	}
	var id struct {
		Issuer asn1.RawValue
		Serial *big.Int
	}
	return unmarshalDER(s.ID.FullBytes, &id) && bytes.Equal(id.Issuer.FullBytes, c.RawIssuer) && id.Serial.Cmp(c.SerialNumber) == 0
}

func (t *token) stamps(text string) bool {
	return t.Imprint.Algorithm.Algorithm.String() == oidSHA256 && bytes.Equal(t.Imprint.Digest, hashOf(crypto.SHA256, []byte(text)))
}

func hashOf(hash crypto.Hash, data []byte) []byte {
	h := hash.New()
	h.Write(data)
	return h.Sum(nil)
}

// verifies reports whether the signature verifies under the token's own certificate.
func (t *token) verifies() bool {
	s := t.signerInfo
	digest, known := tokenDigests[s.Digest.Algorithm.String()]
	if !known || t.signer == nil {
		return false
	}
	signed := t.content
	if s.Attributes.FullBytes != nil {
		// They are signed in its place, as a SET and not under their tag (RFC 5652, 5.4).
		signed = append([]byte{0x31}, s.Attributes.FullBytes[1:]...)
		if !hasMessageDigest(signed, hashOf(digest.hash, t.content)) {
			return false
		}
	}
	algorithm := digest.rsa
	switch {
	case t.signer.PublicKeyAlgorithm == x509.ECDSA:
		algorithm = digest.ecdsa
	case s.Algorithm.Algorithm.String() == oidPSS:
		algorithm = digest.pss
	}
	return t.signer.CheckSignature(algorithm, signed, s.Signature) == nil
}

func hasMessageDigest(der, digest []byte) bool {
	var attributes []attribute
	_, err := asn1.UnmarshalWithParams(der, &attributes, "set")
	return err == nil && some(attributes, func(a attribute) bool {
		return a.Type.String() == oidMessageDigest && len(a.Values) == 1 && bytes.Equal(a.Values[0].Bytes, digest)
	})
}

// signerOnlyStamps reports whether timeStamping is the signer's one, critical,
// extended key usage.
func (t *token) signerOnlyStamps() bool {
	c := t.signer
	return same(c.ExtKeyUsage, []x509.ExtKeyUsage{x509.ExtKeyUsageTimeStamping}) && len(c.UnknownExtKeyUsage) == 0 &&
		some(c.Extensions, func(e pkix.Extension) bool { return e.Id.String() == oidExtKeyUsage && e.Critical })
}

// leadsTo reports whether the signer leads to one of roots at the token's own time.
func (t *token) leadsTo(roots [][]byte) bool {
	options := x509.VerifyOptions{
		Roots:         x509.NewCertPool(), // never nil, which would mean the system's
		Intermediates: x509.NewCertPool(),
		CurrentTime:   t.Time,
		KeyUsages:     []x509.ExtKeyUsage{x509.ExtKeyUsageAny},
	}
	for _, der := range roots {
		if c, err := x509.ParseCertificate(der); err == nil {
			options.Roots.AddCert(c)
		}
	}
	for _, c := range t.certificates {
		options.Intermediates.AddCert(c)
	}
	_, err := t.signer.Verify(options)
	return err == nil
}
