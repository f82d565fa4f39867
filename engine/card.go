package engine

import (
	"fmt"
	"strings"
)

// Card is one of the 81 cards: a base-3 digit for each feature.
type Card uint8

// NoCard marks an empty slot, or a card whose face the viewer may not see.
const NoCard Card = 255

// Feature is one of the four ways in which cards differ.
type Feature uint8

// The features, in the order of a card's text form.
const (
	Number Feature = iota
	Colour
	Shading
	Shape
)

var features = [4]struct {
	name, letters string
	words         [3]string
	weight        Card
}{
	{"number", "123", [3]string{"one", "two", "three"}, 27},
	{"colour", "RGP", [3]string{"red", "green", "purple"}, 9},
	{"shading", "FSO", [3]string{"filled", "striped", "outline"}, 3},
	{"shape", "OSD", [3]string{"oval", "squiggle", "diamond"}, 1},
}

// String names the feature.
func (f Feature) String() string { return features[f].name }

// Value is 0, 1 or 2: one, two, three; red, green, purple; filled, striped,
// outline; oval, squiggle, diamond.
func (c Card) Value(f Feature) int { return int(c / features[f].weight % 3) }

// Word is the card's value for one feature, such as "purple".
func (c Card) Word(f Feature) string { return features[f].words[c.Value(f)] }

// String returns the four-character form, such as "2GSD".
func (c Card) String() string {
	if c >= 81 {
		return "????"
	}
	var text [4]byte
	for f := Number; f <= Shape; f++ {
		text[f] = features[f].letters[c.Value(f)]
	}
	return string(text[:])
}

// Words names the card in full, such as "two green striped diamonds".
func (c Card) Words() string {
	if c >= 81 {
		return "a hidden card"
	}
	text := c.Word(Number) + " " + c.Word(Colour) + " " + c.Word(Shading) + " " + c.Word(Shape)
	if c.Value(Number) > 0 {
		text += "s"
	}
	return text
}

// ParseCard reads the four-character form in any letter case.
func ParseCard(text string) (Card, error) {
	letters := []rune(strings.ToUpper(strings.TrimSpace(text)))
	if len(letters) != len(features) {
		return NoCard, fmt.Errorf("unknown card %.20q: a card is four characters, such as 2GSD", text)
	}
	var card Card
	for f, feature := range features {
		value := strings.IndexRune(feature.letters, letters[f])
		if value < 0 {
			l := feature.letters
			return NoCard, fmt.Errorf("unknown card %q: the %s must be %c, %c or %c", text, feature.name, l[0], l[1], l[2])
		}
		card += Card(value) * feature.weight
	}
	return card, nil
}

// Third returns the one card that makes a set with a and b.
func Third(a, b Card) Card {
	var third Card
	for f := Number; f <= Shape; f++ {
		third += Card((6-a.Value(f)-b.Value(f))%3) * features[f].weight
	}
	return third
}

// IsSet reports whether three cards are distinct and make a set.
func IsSet(a, b, c Card) bool { return a < 81 && b < 81 && a != b && Third(a, b) == c }
