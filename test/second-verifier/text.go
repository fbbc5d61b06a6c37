package main

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// eachChar decodes data as §2, "Text", says, and calls f with each character
// and the bytes that it came from. Masks are why it needs to tell them.
func eachChar(data []byte, f func(r rune, source span)) {
	next, i := nextUTF8, 0
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		i = 3
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		next, i = nextUTF16(binary.LittleEndian), 2
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		next, i = nextUTF16(binary.BigEndian), 2
	}
	for i < len(data) {
		r, n := next(data[i:])
		if r == '\r' {
			r = '\n'
			if after, m := next(data[i+n:]); after == '\n' {
				n += m
			}
		}
		f(r, span{i, i + n})
		i += n
	}
}

func nextUTF8(b []byte) (rune, int) {
	r, n := utf8.DecodeRune(b)
	// WHATWG gives one U+FFFD for a sequence that breaks off; Go, one a byte.
	for r == utf8.RuneError && n < len(b) && !utf8.FullRune(b[:n+1]) {
		n++
	}
	return r, n
}

func nextUTF16(order binary.ByteOrder) func([]byte) (rune, int) {
	return func(b []byte) (rune, int) {
		if len(b) < 2 {
			return utf8.RuneError, len(b)
		}
		r := rune(order.Uint16(b))
		switch {
		case !utf16.IsSurrogate(r):
			return r, 2
		case r < 0xdc00 && len(b) < 4:
			return utf8.RuneError, len(b)
		case r < 0xdc00 && order.Uint16(b[2:])&0xfc00 == 0xdc00:
			return utf16.DecodeRune(r, rune(order.Uint16(b[2:]))), 4
		}
		return utf8.RuneError, 2
	}
}

func decodeText(data []byte) string {
	var b strings.Builder
	eachChar(data, func(r rune, _ span) { b.WriteRune(r) })
	return b.String()
}

func isText(data []byte) bool {
	return !bytes.HasPrefix(data, []byte("\x1f\x8b")) && !strings.Contains(decodeText(prefix(data, 8192)), "\x00")
}

func prefix[T any](list []T, n int) []T {
	if len(list) > n {
		return list[:n]
	}
	return list
}

// whiteSpace is ECMAScript's, which unlike Go's has U+FEFF and lacks U+0085.
const whiteSpace = "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a" +
	"\u2028\u2029\u202f\u205f\u3000\ufeff"

var (
	spaces     = regexp.MustCompile("[" + whiteSpace + "]+")
	separators = regexp.MustCompile("[" + whiteSpace + "_\u2010\u2011-]+")
)

func trim(s string) string     { return strings.Trim(s, whiteSpace) }
func collapse(s string) string { return spaces.ReplaceAllString(s, " ") }
func lower(s string) string    { return cases.Lower(language.Und).String(s) }
func upper(s string) string    { return cases.Upper(language.Und).String(s) }

// fold returns the form in which names are compared.
func fold(name string) string {
	return separators.ReplaceAllString(lower(trim(norm.NFC.String(name))), "-")
}

func amongNames(name string, names []string) bool { return among(fold(name), apply(names, fold)...) }

// spelling returns the first key of table that folds as name does.
func spelling(table *mapping, name string) (string, bool) {
	name = fold(name)
	for _, key := range table.keys() {
		if fold(key) == name {
			return key, true
		}
	}
	return "", false
}

// named returns the member of table with that name, or nil.
func named(table *mapping, name string) any {
	if key, ok := spelling(table, name); ok {
		return at(table, key)
	}
	return nil
}
