package main

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
)

// An envelope is a valid signed statement (§8).
type envelope struct {
	statement any
	predicate any
	signer    ed25519.PublicKey
}

const (
	payloadType = "application/vnd.in-toto+json"

	// envelopeForm is the one valid spelling, of a fingerprint, a payload and a signature.
	envelopeForm = `{"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json",` +
		`"verificationMaterial":{"publicKey":{"hint":"%[1]s"}},` +
		`"dsseEnvelope":{"payload":"%[2]s","payloadType":"` + payloadType + `",` +
		`"signatures":[{"sig":"%[3]s","keyid":"%[1]s"}]}}` + "\n"
)

// openEnvelope returns nil unless data is a valid envelope whose statement fits s.
func openEnvelope(data []byte, s schema) *envelope {
	dsse := at(jsonValue(string(data)), "dsseEnvelope")
	payload64, signature64 := textAt(dsse, "payload"), textAt(dsse, "signatures", "0", "sig")
	payload, payloadOK := decodeBase64(payload64)
	signature, signatureOK := decodeBase64(signature64)
	statement := jsonValue(string(payload))
	key, keyOK := decodeBase64(textAt(statement, "predicate", "publicKey"))
	if !payloadOK || !signatureOK || !keyOK || len(key) != ed25519.PublicKeySize ||
		string(data) != fmt.Sprintf(envelopeForm, fingerprint(key), payload64, signature64) ||
		string(payload) != stringify(statement, number.shortest) || !s.fits(statement) {
		return nil
	}
	signed := fmt.Sprintf("DSSEv1 %d %s %d %s", len(payloadType), payloadType, len(payload), payload)
	if !ed25519.Verify(key, []byte(signed), signature) {
		return nil
	}
	return &envelope{statement, at(statement, "predicate"), key}
}

// fingerprint returns OpenSSH's, the digest of the key as RFC 8709 encodes it.
func fingerprint(key ed25519.PublicKey) string {
	sum := sha256.Sum256(append([]byte("\x00\x00\x00\x0bssh-ed25519\x00\x00\x00\x20"), key...))
	return "SHA256:" + base64.RawStdEncoding.EncodeToString(sum[:])
}
