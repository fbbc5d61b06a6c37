package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"reflect"
	"strings"

	"github.com/fxamacker/cbor"
)

// A cid is one of the two kinds of CID that are valid (§2).
type cid struct {
	codec  byte
	digest string // sha256, in hexadecimal
}

const (
	objectCodec = 0x55
	recordCodec = 0x71
	cidSize     = 4 + sha256.Size
	linkTag     = 42
)

var cidBase = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func parseCID(b []byte) (cid, bool) {
	if len(b) != cidSize || b[0] != 1 || !among(b[1], objectCodec, recordCodec) || b[2] != 0x12 || b[3] != sha256.Size {
		return cid{}, false
	}
	return cid{b[1], hex.EncodeToString(b[4:])}, true
}

func (c cid) bytes() []byte {
	digest, _ := hex.DecodeString(c.digest)
	return append([]byte{1, c.codec, 0x12, sha256.Size}, digest...)
}

func (c cid) String() string { return "b" + cidBase.EncodeToString(c.bytes()) }

func isRunID(s string) bool {
	b, _ := cidBase.DecodeString(strings.TrimPrefix(s, "b"))
	c, ok := parseCID(b)
	return ok && c.codec == recordCodec && c.String() == s
}

func (c cid) MarshalCBOR() ([]byte, error) {
	return dagEncoder.Marshal(cbor.Tag{Number: linkTag, Content: append([]byte{0}, c.bytes()...)})
}

func (c *cid) UnmarshalCBOR(data []byte) error {
	var tag cbor.Tag
	err := dagDecoder.Unmarshal(data, &tag)
	link, ok := parseLink(tag)
	if err != nil || !ok {
		return errors.New("not a link")
	}
	*c = link
	return nil
}

func parseLink(tag cbor.Tag) (cid, bool) {
	b, _ := tag.Content.([]byte)
	if tag.Number != linkTag || len(b) == 0 || b[0] != 0 {
		return cid{}, false
	}
	return parseCID(b[1:])
}

// These options are constant and valid, so neither call can fail.
var (
	dagEncoder, _ = cbor.EncOptions{Sort: cbor.SortLengthFirst}.EncMode()
	dagDecoder, _ = cbor.DecOptions{
		MaxNestedLevels:  maxNesting,
		MaxArrayElements: maxRecordValues,
		MaxMapPairs:      maxRecordValues,
		IntDec:           cbor.IntDecConvertSigned,
		DefaultMapType:   reflect.TypeOf(map[string]any{}),
	}.DecMode()
)

// roundTrips decodes data into v, and reports whether encoding v gives data
// again. That tests the canonical form and, for a struct, its keys and types.
func roundTrips(data []byte, v any) bool {
	if dagDecoder.Unmarshal(data, v) != nil {
		return false
	}
	again, err := dagEncoder.Marshal(v)
	return err == nil && bytes.Equal(again, data)
}

// A record is a decoded record. Its value has nil for bytes and links: only a
// manifest is read from it, and may have none of the three.
type record struct {
	value   any
	weight  int
	hasNull bool
	invalid bool
}

func parseRecord(data []byte) (*record, bool) {
	var v any
	if !roundTrips(data, &v) {
		return nil, false
	}
	r := new(record)
	r.value = r.convert(v)
	return r, !r.invalid && r.weight <= maxRecordValues
}

func (r *record) convert(v any) any {
	const heavy = 50 // what bytes or a link count for (§11)
	r.weight++
	switch v := v.(type) {
	case nil:
		r.hasNull = true
	case bool, string:
		return v
	case int64:
		r.invalid = r.invalid || v < -maxSafeInteger || v > maxSafeInteger
		return fromFloat(float64(v))
	case []any:
		return apply(v, r.convert)
	case map[string]any:
		m := newMapping()
		for key, x := range v {
			m.set(key, r.convert(x))
		}
		return m
	case []byte:
		r.weight += heavy - 1
	case cbor.Tag:
		_, ok := parseLink(v)
		r.invalid = r.invalid || !ok
		r.weight += heavy - 1
	default:
		r.invalid = true
	}
	return nil
}

// decodeRecord reports whether data is a record of exactly the shape of the
// struct that v points to. No such shape has a null, which would pass for a slice.
func decodeRecord(data []byte, v any) bool {
	r, ok := parseRecord(data)
	return ok && !r.hasNull && roundTrips(data, v)
}

// decodeBase64 accepts only the spelling that encoding gives (§2).
func decodeBase64(s string) ([]byte, bool) {
	b, err := base64.StdEncoding.DecodeString(s)
	return b, err == nil && base64.StdEncoding.EncodeToString(b) == s
}
