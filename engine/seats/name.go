package seats

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// MaxName is in runes. Two names fit side by side in a line of the log.
const MaxName = 24

// Name turns what somebody typed into their name: clean, normalised and cut to MaxName.
func Name(text string) (string, error) {
	name := Clean(norm.NFC.String(Clean(text, 4*MaxName)), MaxName)
	if !strings.ContainsFunc(looks(name), func(r rune) bool { return !unicode.IsMark(r) }) {
		return "", errors.New("a name needs at least one visible character")
	}
	return name, nil
}

// Alike reports whether two names could be taken for each other.
func Alike(a, b string) bool { return looks(a) == looks(b) }

// Unique numbers a name, as in "p1 (2)", for as long as it is taken.
func Unique(name string, taken func(string) bool) string {
	unique := name
	for n := 2; taken(unique); n++ {
		suffix := fmt.Sprintf(" (%d)", n)
		unique = Clean(name, MaxName-len(suffix)) + suffix
	}
	return unique
}

// Some Cyrillic and Greek letters are drawn, in one case or both, as these Latin ones.
var (
	borrowed = []rune("авекмнорстухѕіјαβεζηικμνορτυχ")
	latin    = []rune("abekmhopctyxsijabezhikmnoptyx")
)

// looks reduces a name to what the eye tells it by.
func looks(name string) string {
	letters := []rune(strings.ToLower(Clean(norm.NFKD.String(visible(name)), len(name)*utf8.UTFMax)))
	for i, letter := range letters {
		if j := slices.Index(borrowed, letter); j >= 0 {
			letters[i] = latin[j]
		}
	}
	return string(letters)
}

// visible drops joiners and selectors. Emoji and several scripts need them, so Clean
// keeps them, but they tell no names apart.
func visible(name string) string {
	return strings.Map(func(r rune) rune {
		if r == 0x34F || r == 0x200C || r == 0x200D || 0xFE00 <= r && r <= 0xFE0F || 0xE0000 <= r && r <= 0xE0FFF {
			return -1
		}
		return r
	}, name)
}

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
