// Package pack knows the cards, the decks and what makes a set, and nothing of a game.
package pack

import (
	"slices"
	"strings"
)

// Card is a card of any deck.
type Card uint16

// NoCard marks an empty slot, or a card that the viewer may not see.
const NoCard Card = 255

// Cards come in three packs of 256 numbers. The first holds the 81 printed cards,
// with a base-3 digit for each feature.
const (
	megaPack Card = 256 // plus 81 times the border, plus a printed card
	fourPack Card = 512 // plus two bits for each feature
)

// Feature is one of the ways in which cards differ.
type Feature uint8

// The features, in the order of a card's text form.
const (
	number Feature = iota
	colour
	shading
	shape
	border // only in the mega deck
)

var features = [...]struct {
	name, letters string
	words         []string
	weight        int // of its digit, where it has three values
}{
	{"number", "1234", []string{"one", "two", "three", "four"}, 27},
	{"colour", "RGPB", []string{"red", "green", "purple", "blue"}, 9},
	{"shading", "FSOD", []string{"filled", "striped", "outline", "dotted"}, 3},
	{"shape", "OSDT", []string{"oval", "squiggle", "diamond", "triangle"}, 1},
	{"border", "NLD", []string{"no border", "a line border", "a border of dots"}, 81},
}

// String names the feature.
func (f Feature) String() string { return features[f].name }

func (c Card) pack() Card { return c &^ 255 }
func (c Card) index() int { return int(c & 255) }

func (c Card) valid() bool { return c.index() < [...]int{81, 243, 256, 0}[min(c/256, 3)] }

// Features is how many features the card has: 4, or 5 in the mega deck.
func (c Card) Features() int {
	if c.pack() == megaPack {
		return 5
	}
	return 4
}

// Values is how many values each feature takes in the card's deck: 3 or 4.
func (c Card) Values() int {
	if c.pack() == fourPack {
		return 4
	}
	return 3
}

func (c Card) weight(f Feature) int {
	if c.pack() == fourPack {
		return 64 >> (2 * f)
	}
	return features[f].weight
}

// Value counts from 0: one to four; red, green, purple, blue; filled, striped,
// outline, dotted; oval, squiggle, diamond, triangle; no border, line, dots.
func (c Card) Value(f Feature) int {
	if int(f) >= c.Features() {
		return 0
	}
	return c.index() / c.weight(f) % c.Values()
}

// Word is the card's value for one feature, such as "purple" or "a line border".
func (c Card) Word(f Feature) string { return features[f].words[c.Value(f)] }

// String returns one character for each feature, such as "2GSD" or "2GSDL".
func (c Card) String() string {
	if !c.valid() {
		return "????"
	}
	text := make([]byte, c.Features())
	for f := range text {
		text[f] = features[f].letters[c.Value(Feature(f))]
	}
	return string(text)
}

// Words names the card in full, such as "two green striped diamonds".
func (c Card) Words() string {
	if !c.valid() {
		return "a hidden card"
	}
	text := c.Word(number) + " " + c.Word(colour) + " " + c.Word(shading) + " " + c.Word(shape)
	if c.Value(number) > 0 {
		text += "s"
	}
	if c.pack() == megaPack {
		text += " with " + c.Word(border)
	}
	return text
}

// Differing lists the features that are not the same on all the cards. The more
// there are, the harder a set is to see.
func Differing(cards []Card) (differing []Feature) {
	for f := number; f <= border; f++ {
		if slices.ContainsFunc(cards, func(c Card) bool { return c.Value(f) != cards[0].Value(f) }) {
			differing = append(differing, f)
		}
	}
	return differing
}

// MarshalText returns the text form, which for NoCard is empty.
func (c Card) MarshalText() ([]byte, error) { return []byte(strings.Trim(c.String(), "?")), nil }
