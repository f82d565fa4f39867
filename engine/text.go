package engine

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Limits on other people's text, in runes.
const (
	MaxName = 24  // two fit side by side in a line of the log
	MaxChat = 200 // at four bytes each, a move still fits one packet
	maxNote = 60
)

// Clean makes other people's text safe to print, and cuts it to maxRunes. It
// drops control, escape, bidirectional and invisible characters, and turns each
// run of white space into one space. Every script and emoji is kept.
func Clean(text string, maxRunes int) string {
	var out strings.Builder
	count, gap := 0, false
	for _, r := range text {
		switch {
		case isSpace(r):
			gap = count > 0
		case isUnsafe(r):
		case gap && count+2 > maxRunes, count >= maxRunes:
			return out.String()
		default:
			if gap {
				out.WriteByte(' ')
				count++
			}
			out.WriteRune(r)
			count, gap = count+1, false
		}
	}
	return out.String()
}

// The ranges are spelt out because names are part of the hashed state, and the
// unicode package's tables change from one Go release to the next.

func isSpace(r rune) bool {
	return r == ' ' || '\t' <= r && r <= '\r' || r == 0x85 || r == 0xA0 || r == 0x1680 ||
		0x2000 <= r && r <= 0x200A || r == 0x2028 || r == 0x2029 || r == 0x202F || r == 0x205F ||
		r == 0x2800 || r == 0x3000
}

func isUnsafe(r rune) bool {
	switch r {
	case utf8.RuneError, 0xAD, 0x61C, 0x115F, 0x1160, 0x180E, 0x200B, 0x200E, 0x200F, 0x3164, 0xFEFF, 0xFFA0:
		return true
	}
	return r < ' ' || 0x7F <= r && r <= 0x9F || 0x202A <= r && r <= 0x202E ||
		0x2060 <= r && r <= 0x206F || 0xFFF9 <= r && r <= 0xFFFF
}

// looks reduces a name to what the eye sees of it. Emoji and several scripts
// need joiners and selectors, so Clean keeps them, but they tell no names apart.
func looks(name string) string {
	return strings.TrimSpace(norm.NFC.String(strings.Map(func(r rune) rune {
		if r == 0x34F || r == 0x200C || r == 0x200D || 0xFE00 <= r && r <= 0xFE0F || 0xE0000 <= r && r <= 0xE0FFF {
			return -1
		}
		return r
	}, name)))
}

// plural counts things, as in "1 card" and "3 cards".
func plural(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// list joins words, as in "a, b or c".
func list(words []string, and string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + and + " " + words[len(words)-1]
}
