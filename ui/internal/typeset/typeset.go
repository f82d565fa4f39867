// Package typeset measures, shortens and wraps text by the cells that it takes on a terminal.
package typeset

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// maxCluster bounds the bytes in one cell, so that a tower of combining marks
// cannot climb over its neighbours. The longest emoji take 35.
const maxCluster = 40

// Clusters yields each printable character and its width in cells.
func Clusters(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for text != "" {
			cluster, width := text[:1], 1
			// Nearly all text is ASCII, which needs no segmenting.
			if text[0] < ' ' || text[0] > '~' || len(text) > 1 && text[1] >= 0x80 {
				cluster, _, width, _ = uniseg.FirstGraphemeClusterInString(text, -1)
			}
			text = text[len(cluster):]
			if width == 0 || strings.ContainsFunc(cluster, unsafe) {
				continue
			}
			if len(cluster) > maxCluster || width > 2 || strings.ContainsRune(cluster, unicode.ReplacementChar) {
				cluster, width = "?", 1
			}
			if !yield(cluster, width) {
				return
			}
		}
	}
}

func unsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Width is how many cells text takes.
func Width(text string) (total int) {
	for _, width := range Clusters(text) {
		total += width
	}
	return total
}

// Fit shortens text to at most width cells, marking a cut with an ellipsis.
func Fit(text string, width int) string {
	if Width(text) <= width {
		return text
	}
	if width <= 0 {
		return ""
	}
	kept := ""
	for cluster, w := range Clusters(text) {
		if width -= w; width < 1 {
			break
		}
		kept += cluster
	}
	return kept + "…"
}

// FitApart is Fit for one of several names. Where they would look the same it keeps
// more of the end, and failing that it gives the name's number in the list.
func FitApart(name string, all []string, width int) string {
	if Width(name) <= width {
		return name
	}
	for keep := range width / 2 {
		short := func(name string) string {
			runes := []rune(name)
			end := string(runes[max(0, len(runes)-keep):])
			return Fit(strings.TrimSuffix(name, end), width-Width(end)) + end
		}
		own := short(name)
		if !slices.ContainsFunc(all, func(other string) bool { return other != name && short(other) == own }) {
			return own
		}
	}
	number := "#" + strconv.Itoa(slices.Index(all, name)+1)
	return Fit(name, width-len(number)) + number
}

// Pad makes text exactly width cells wide.
func Pad(text string, width int) string {
	text = Fit(text, width)
	return text + strings.Repeat(" ", max(0, width-Width(text)))
}

// Wrap breaks text into lines of at most width cells, at spaces where it can.
// A newline starts a new line.
func Wrap(text string, width int) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line, used := "", 0
		for word := range strings.FieldsSeq(paragraph) {
			if used > 0 && used+1+Width(word) > width {
				lines, line, used = append(lines, line), "", 0
			} else if used > 0 {
				line, used = line+" ", used+1
			}
			for cluster, w := range Clusters(word) {
				if used > 0 && used+w > width {
					lines, line, used = append(lines, line), "", 0
				}
				line, used = line+cluster, used+w
			}
		}
		lines = append(lines, line)
	}
	return lines
}
