// Package settings holds a player's preferences, and the TOML file that keeps them.
package settings

import "github.com/gdamore/tcell/v2"

// Settings are one player's preferences. Start from Default.
type Settings struct {
	Name   string // empty until the player chooses one
	Layout Layout
	Custom Keys // in use when Layout is Custom
	Cards  Cards
	// Colours stand in for red, green and purple. tcell.ColorDefault keeps the
	// palette's own; any other is an RGB colour.
	Colours         [3]tcell.Color
	Cue             bool // mark each card's colour in a way that needs no colour vision
	ASCII           bool
	Bell            bool
	TutorialOffered bool
	Met             string // the modes and lessons that have been introduced, with spaces between
}

// Cards is the colour of the cards' faces.
type Cards string

// Auto is light, but dark on a terminal of 16 colours.
const (
	Auto  Cards = "auto"
	Light Cards = "light"
	Dark  Cards = "dark"
)

// Default returns the settings of a first run.
func Default() Settings {
	return Settings{Layout: QWERTY, Custom: layouts[QWERTY], Cards: Auto, Bell: true}
}

// Keys returns the card keys in use.
func (s Settings) Keys() Keys {
	if s.Layout == Custom {
		return s.Custom
	}
	if keys, ok := layouts[s.Layout]; ok {
		return keys
	}
	return layouts[QWERTY]
}
