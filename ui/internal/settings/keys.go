package settings

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Layout names a keyboard layout.
type Layout string

// The layouts.
const (
	QWERTY  Layout = "qwerty"
	AZERTY  Layout = "azerty"
	QWERTZ  Layout = "qwertz"
	Dvorak  Layout = "dvorak"
	Colemak Layout = "colemak"
	Custom  Layout = "custom"
)

// Reserved holds the characters that the game keeps for commands. No card key
// is one of them. Between them the layouts use every letter, so none is here.
const Reserved = "?/!-=+[]67890"

// HandRow is the row that Keys.Find gives for a key of Tactical's hand.
const HandRow = 3

// Keys are the card keys by their place on the keyboard, in lower case.
type Keys struct {
	Board [3][7]rune // the three rows of letters, each from the left
	Hand  [5]rune
}

var layouts = map[Layout]Keys{
	QWERTY: builtIn("qwertyu", "asdfghj", "zxcvbnm"),
	// The last key would be the comma, which Caps Lock turns into "?" on Windows.
	AZERTY:  builtIn("azertyu", "qsdfghj", "wxcvbnk"),
	QWERTZ:  builtIn("qwertzu", "asdfghj", "yxcvbnm"),
	Dvorak:  builtIn("',.pyfg", "aoeuidh", ";qjkxbm"),
	Colemak: builtIn("qwfpgjl", "arstdhn", "zxcvbkm"),
}

// twins maps what the top row also types to its digit: AZERTY needs Shift for
// digits, so that row types either, as Caps Lock is on or off.
var twins = map[rune]rune{'&': '1', 'é': '2', '"': '3', '\'': '4', '(': '5'}

func builtIn(rows ...string) Keys {
	keys := Keys{Hand: [5]rune([]rune("12345"))}
	for i, row := range rows {
		keys.Board[i] = [7]rune([]rune(row))
	}
	return keys
}

// fold makes a key the same with and without Caps Lock. Going through upper
// case also joins the letters that have two lower cases, as Greek sigma does.
func fold(key rune) rune { return unicode.ToLower(unicode.ToUpper(key)) }

// Find returns the place of a typed character, in any letter case. The row is
// HandRow for a key of the hand.
func (k Keys) Find(typed rune) (row, column int, ok bool) {
	typed = fold(typed)
	for _, want := range []rune{typed, twins[typed]} {
		for row, keys := range k.rows() {
			for column, key := range keys {
				if key != 0 && key == want {
					return row, column, true
				}
			}
		}
	}
	return 0, 0, false
}

// At returns the card key that lies where qwerty does on a QWERTY keyboard, or
// qwerty itself if no card key does.
func (k Keys) At(qwerty rune) rune {
	if row, column, ok := layouts[QWERTY].Find(qwerty); ok && unicode.IsLetter(qwerty) {
		return k.Board[row][column]
	}
	return qwerty
}

func (k *Keys) rows() [][]rune {
	return [][]rune{k.Board[0][:], k.Board[1][:], k.Board[2][:], k.Hand[:]}
}

// check refuses keys that could not be told apart, or could not label a card.
func (k Keys) check() error {
	seen := map[rune]bool{}
	for row, keys := range k.rows() {
		for _, key := range keys {
			switch {
			case row != HandRow && key >= '1' && key <= '5':
				return fmt.Errorf("%q is kept for the hand; the board cannot use digits", key)
			case strings.ContainsRune(Reserved, key):
				return fmt.Errorf("%q is a command key; cards cannot use any of %s", key, Reserved)
			case !unicode.IsGraphic(key) || unicode.IsSpace(key) || key == unicode.ReplacementChar ||
				uniseg.StringWidth(string(key)) != 1:
				return fmt.Errorf("%q cannot label a card; use letters, digits or punctuation one column wide", key)
			case seen[key]:
				return fmt.Errorf("%q is given to two cards; each needs a key of its own", key)
			}
			seen[key] = true
		}
	}
	return nil
}

// String gives the rows apart by spaces, the hand last, as the file holds them.
func (k Keys) String() string {
	var rows []string
	for _, keys := range k.rows() {
		rows = append(rows, string(keys))
	}
	return strings.Join(rows, " ")
}

// parseKeys reads what String writes. The hand may be left out.
func parseKeys(text string) (Keys, error) {
	keys := layouts[QWERTY]
	given, rows := strings.Fields(strings.Map(fold, text)), keys.rows()
	shape := fmt.Errorf("give three rows of 7 keys and then 5 for the hand, such as %q", keys)
	if len(given) < HandRow || len(given) > len(rows) {
		return Keys{}, shape
	}
	for i, row := range given {
		if len([]rune(row)) != len(rows[i]) {
			return Keys{}, shape
		}
		copy(rows[i], []rune(row))
	}
	return keys, keys.check()
}

// Spell gives some keys as their caps show them.
func Spell(keys []rune, between string) string {
	return strings.ToUpper(strings.Join(strings.Split(string(keys), ""), between))
}
