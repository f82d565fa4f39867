// Package csvsafe writes CSV that a spreadsheet shows as it was typed.
package csvsafe

import (
	"bytes"
	"encoding/csv"
	"strings"
	"unicode"
)

// formulaStarts includes the full-width forms, which some locales also obey.
const formulaStarts = "=+-@＝＋－＠"

// Text returns a cell for encoding/csv that a spreadsheet shows as text. Use it
// for names, not for numbers: it would turn a negative score into text too.
//
// An apostrophe goes before a sign that starts the cell, and also before one
// that follows a separator, because a spreadsheet set to split at semicolons
// starts a new cell there.
func Text(text string) string {
	var cell strings.Builder
	atStart := true
	for _, r := range text {
		if unicode.IsControl(r) {
			r = ' '
		}
		if atStart && strings.ContainsRune(formulaStarts, r) {
			cell.WriteByte('\'')
		}
		cell.WriteRune(r)
		skipped := unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '"'
		atStart = r == ';' || r == ',' || atStart && skipped
	}
	return cell.String()
}

// Encode returns a whole file. Excel reads UTF-8 only after a byte-order mark, so
// there is one unless all of the text is ASCII.
func Encode(records [][]string) []byte {
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(records) // a buffer takes every write
	if bytes.ContainsFunc(text.Bytes(), func(r rune) bool { return r > unicode.MaxASCII }) {
		return append([]byte("\ufeff"), text.Bytes()...)
	}
	return text.Bytes()
}
