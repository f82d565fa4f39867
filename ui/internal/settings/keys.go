package settings

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"lanset/ui/internal/phrase"
)

// Reserved holds the characters that the game keeps for commands. No card key
// is one of them. Between them the layouts use every letter, so none is here.
const Reserved = "?/!-=+[]67890"

// Keys are the card keys in lower case: the three rows of letters, each from the left, and then the hand's.
type Keys [][]rune

// HandRow is the row of Keys that has Tactical's hand.
const HandRow = 3

var layouts = map[string]string{
	"qwerty": "qwertyu asdfghj zxcvbnm 12345",
	// The last letter would be the comma, which Caps Lock turns into "?" on Windows.
	"azerty":  "azertyu qsdfghj wxcvbnk 12345",
	"qwertz":  "qwertzu asdfghj yxcvbnm 12345",
	"dvorak":  "',.pyfg aoeuidh ;qjkxbm 12345",
	"colemak": "qwfpgjl arstdhn zxcvbkm 12345",
}

// twins maps what the top row also types to its digit: AZERTY needs Shift for
// digits, so that row types either, as Caps Lock is on or off.
var twins = map[rune]rune{'&': '1', 'é': '2', '"': '3', '\'': '4', '(': '5'}

// Keys returns the card keys in use.
func (s *Store) Keys() Keys { return keysOf(cmp.Or(layouts[s.Get(Layout)], s.Get(CustomKeys))) }

func keysOf(text string) (keys Keys) {
	for row := range strings.FieldsSeq(text) {
		keys = append(keys, []rune(row))
	}
	return keys
}

// fold makes a key the same with and without Caps Lock. Going through upper
// case also joins the letters that have two lower cases, as Greek sigma does.
func fold(key rune) rune { return unicode.ToLower(unicode.ToUpper(key)) }

// Find returns the place of a typed character, in any letter case.
func (k Keys) Find(typed rune) (row, column int, ok bool) {
	for _, want := range []rune{fold(typed), twins[fold(typed)]} {
		for row, keys := range k {
			if column := slices.Index(keys, want); column >= 0 {
				return row, column, true
			}
		}
	}
	return 0, 0, false
}

// At returns the card key that lies where qwerty does on a QWERTY keyboard, or
// qwerty itself if no card key does.
func (k Keys) At(qwerty rune) rune {
	if row, column, ok := keysOf(CustomKeys.Default).Find(qwerty); ok && unicode.IsLetter(qwerty) {
		return k[row][column]
	}
	return qwerty
}

// Spell gives some keys as their caps show them.
func Spell(keys []rune, between string) string {
	return strings.ToUpper(strings.Join(strings.Split(string(keys), ""), between))
}

var keysShape = regexp.MustCompile(`^(\S{7} ){3}\S{5}$`)

// parseKeys refuses keys that could not be told apart, or could not label a card. The hand may be left out.
func parseKeys(text string) (string, error) {
	rows := strings.Fields(strings.Map(fold, text))
	text = strings.Join(rows, " ") + phrase.If(len(rows) == HandRow, " 12345")
	if !keysShape.MatchString(text) {
		return "", fmt.Errorf("give three rows of 7 keys and then 5 for the hand, such as %q", layouts["qwerty"])
	}
	for at, key := range text {
		switch {
		case key == ' ':
		case key >= '1' && key <= '5' && at < strings.LastIndex(text, " "):
			return "", fmt.Errorf("%q is kept for the hand; the board cannot use digits", key)
		case strings.ContainsRune(Reserved, key):
			return "", fmt.Errorf("%q is a command key; cards cannot use any of %s", key, Reserved)
		case !unicode.IsGraphic(key) || key == unicode.ReplacementChar || uniseg.StringWidth(string(key)) != 1:
			return "", fmt.Errorf("%q cannot label a card; use letters, digits or punctuation one column wide", key)
		case strings.ContainsRune(text[:at], key):
			return "", fmt.Errorf("%q is given to two cards; each needs a key of its own", key)
		}
	}
	return text, nil
}
