package main

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A number keeps every digit (§7), and its spelling too, since conforming may
// turn it into text (§3).
type number struct {
	written string
	decimal string // in base ten, or Inf, -Inf or NaN
}

func decimal(s string) number { return number{s, s} }

func fromFloat(f float64) number { return decimal(strconv.FormatFloat(f, 'f', -1, 64)) }

func (n number) float() float64 {
	f, _ := strconv.ParseFloat(n.decimal, 64) // out of range is infinite, as in ECMAScript
	return f
}

func (n number) isFinite() bool { return !math.IsInf(n.float(), 0) && !math.IsNaN(n.float()) }

func (n number) isInteger() bool { return n.isFinite() && n.float() == math.Trunc(n.float()) }

// canonical returns a spelling that equal numbers share. It works on the
// digits, because a big.Rat would write out 1e999999999.
func (n number) canonical() string {
	mantissa, power, _ := strings.Cut(strings.ToLower(n.decimal), "e")
	whole, fraction, _ := strings.Cut(strings.TrimLeft(mantissa, "+-"), ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	exponent := big.NewInt(int64(len(digits) - len(significant) - len(fraction)))
	if e, ok := new(big.Int).SetString(power, 10); ok {
		exponent.Add(exponent, e)
	}
	if mantissa[0] == '-' {
		significant = "-" + significant
	}
	return significant + "e" + exponent.String()
}

// shortest spells n as JSON.stringify does.
func (n number) shortest() string {
	if n.float() == 0 {
		return "0" // not -0
	}
	b, err := json.Marshal(n.float())
	if err != nil {
		return "null"
	}
	return string(b)
}

// exact spells n as JSON with the digits that were written.
func (n number) exact() string {
	if json.Valid([]byte(n.decimal)) {
		return n.decimal
	}
	return n.shortest()
}
