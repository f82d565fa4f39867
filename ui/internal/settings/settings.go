// Package settings holds a player's preferences, and the TOML file that keeps them.
package settings

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/phrase"
)

// A Setting is one preference, whose value is text. The file and the screen are both built
// from these, so they accept the same values and give the same advice.
type Setting struct {
	key     string
	Label   string // on the screen; empty if it is not shown there
	Help    string
	Default string
	Choices []string // what the screen cycles through
	// Parse, if set, takes typed values, and returns them in their usual spelling.
	Parse func(string) (string, error)
}

// The values of a switch, and of an ink that is the palette's own.
const (
	On       = "on"
	Off      = "off"
	usualInk = "default"
)

// The settings.
var (
	version = &Setting{key: "version", Help: "The format of this file.", Default: "1", Parse: parseVersion}
	Name    = &Setting{
		key: "name", Label: "Name", Help: "What other players see, from your next table on.", Parse: parseName,
	}
	Layout = choice("layout", "Keyboard", "The card keys lie under your left hand, shaped like the board.",
		"qwerty", "azerty", "qwertz", "dvorak", "colemak", "custom")
	CustomKeys = &Setting{
		key: "custom_keys", Label: "Custom keys", Default: layouts["qwerty"], Parse: parseKeys,
		Help: "For the custom layout: three rows of 7 keys, then 5 for the hand.",
	}
	Cards = choice("cards", "Cards", "Light or dark faces. Auto is light, but dark in 16 colours.",
		"auto", "light", "dark")
	Inks = [...]*Setting{
		ink("red", "#d55e00 #ff8c00 #dc143c #ff1493"),
		ink("green", "#009e73 #228b22 #00a0c0 #b8a000"),
		ink("purple", "#0072b2 #4169e1 #cc79a7 #808080"),
	}
	Cue   = choice("colour_cue", "Colour cue", "Writes each card's colour on it, for play with no colour vision.", Off, On)
	ASCII = choice("ascii", "ASCII art", "Draws cards with plain characters, for fonts with no blocks.", Off, On)
	Bell  = choice("bell", "Bell", "Rings when it is your turn.", On, Off)

	TutorialOffered = choice("tutorial_offered", "", "While false, the next start offers the tutorial.", Off, On)
	Met             = &Setting{
		key: "met", Help: "The modes and lessons that have been introduced. Remove one to see it again.",
		Parse: func(text string) (string, error) { return strings.Join(strings.Fields(text), " "), nil },
	}

	// Shown are those that the screen lists.
	Shown = []*Setting{Name, Layout, CustomKeys, Cards, Inks[0], Inks[1], Inks[2], Cue, ASCII, Bell}
	all   = slices.Concat([]*Setting{version}, Shown, []*Setting{TutorialOffered, Met})
)

// choice has its default first.
func choice(key, label, help string, choices ...string) *Setting {
	return &Setting{key, label, help, choices[0], choices, nil}
}

func ink(colour, presets string) *Setting {
	help := "The ink of " + colour + " cards: default, a name like orange, or #rrggbb."
	return &Setting{colour, phrase.Capital(colour), help, usualInk, strings.Fields(usualInk + " " + presets), parseInk}
}

func (s *Setting) isSwitch() bool { return slices.Contains(s.Choices, On) }

// advice says what a file may hold, where that is one of a few words.
func (s *Setting) advice() string {
	return "choose " + phrase.Either(s.isSwitch(), "true or false", phrase.Or(s.Choices))
}

var switchWords = map[string]string{"true": On, "yes": On, "1": On, "false": Off, "no": Off, "0": Off}

// read returns a value in its usual spelling.
func (s *Setting) read(text string) (string, error) {
	if text = strings.TrimSpace(text); s.Parse != nil {
		return s.Parse(text)
	}
	text = strings.ToLower(text)
	if text = cmp.Or(switchWords[text], text); !slices.Contains(s.Choices, text) {
		return "", errors.New(s.advice())
	}
	return text, nil
}

// literal is a value as TOML spells it.
func (s *Setting) literal(value string) string {
	if s.isSwitch() {
		return strconv.FormatBool(value == On)
	}
	return phrase.Either(s == version, value, strconv.Quote(value))
}

func parseVersion(text string) (string, error) {
	if n, _ := strconv.Atoi(text); n != 1 {
		return "", errors.New(phrase.If(n > 1, "that is from a newer lanset; upgrade, or ") + "choose 1")
	}
	return "1", nil
}

func parseName(text string) (string, error) {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("a name is one line of printable characters")
	}
	return text, nil
}

var shortHex = regexp.MustCompile(`^(\w)(\w)(\w)$`)

// otherNames are the web's two colours that tcell knows only by their twins.
var otherNames = map[string]string{"cyan": "aqua", "magenta": "fuchsia"}

func parseInk(text string) (string, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	text = cmp.Or(otherNames[text], text)
	hex := "#" + shortHex.ReplaceAllString(strings.TrimPrefix(text, "#"), "$1$1$2$2$3$3")
	if colour := cmp.Or(tcell.ColorNames[text], tcell.GetColor(hex)); colour.Valid() {
		return strings.ToLower(colour.CSS()), nil
	} else if text != usualInk && text != "" {
		return "", errors.New(`choose "default", a web colour's name such as "orange", or "#rrggbb"`)
	}
	return usualInk, nil
}
