package main

import (
	"html"
	"strings"
)

var (
	htmlType      = ecma(`/^\s*(?:text\/html|application\/xhtml)/i`)
	htmlExtension = ecma(`/^x?html?$/`)
	markup        = ecma(`/<!--[\s\S]*?(?:-->|$)|<(script|style)\b[\s\S]*?(?:<\/\1\s*>|$)` +
		`|<[/!?]?([a-z][a-z\d]*)[^>=]*(?:=(?:\s*"[^"]*"|\s*'[^']*')?[^>=]*)*(?:>|$)/gi`)
	blockTags = strings.Fields(`p div br hr li ul ol dl dd dt h1 h2 h3 h4 h5 h6 tr td th table pre
		blockquote section article header footer title`)

	startsAsJSON = ecma(`/^\s*[{["]/`)
	// A run is undone whole, which keeps surrogate pairs together.
	jsonEscapes = ecma(`/(?:\\(?:u[\da-fA-F]{4}|["\\/bfnrt]))+/g`)
)

// quoteReadings returns the ways in which a quote reads the body of x (§7).
func quoteReadings(x *exchange) func(string) []string {
	isHTML := some(x.body.file.extensions(), htmlExtension.matches)
	if types := x.headersNamed("content-type"); len(types) > 0 {
		isHTML = htmlType.matches(types[0].value)
	}
	return func(text string) []string {
		readings := []string{text}
		if isHTML {
			readings = []string{stripMarkup(text, ""), stripMarkup(text, " ")}
		} else if startsAsJSON.matches(text) {
			readings = append(readings, jsonEscapes.replace(text, func(m []string) string {
				return textAt(jsonValue(`"` + m[0] + `"`))
			}))
		}
		return apply(readings, collapse)
	}
}

// stripMarkup leaves gap in place of each tag of a block.
func stripMarkup(text, gap string) string {
	return html.UnescapeString(markup.replace(text, func(m []string) string {
		if among(strings.ToLower(m[2]), blockTags...) {
			return gap
		}
		return ""
	}))
}
