package engine

import "slices"

// Face is a card of any deck. A Card is one byte, which is too few for the
// larger decks. Face(c) is the same card as c.
type Face uint16

// NoFace marks an empty slot, or a card that the viewer may not see.
const NoFace = Face(NoCard)

// The faces come in three packs of 256 numbers. In the first a face is a Card.
const (
	megaPack Face = 256 // plus 81 times the border, plus a Card
	fourPack Face = 512 // plus two bits for each feature
)

// Feature is one of the ways in which cards differ.
type Feature uint8

// The features, in the order of a card's text form.
const (
	Number Feature = iota
	Colour
	Shading
	Shape
	Border // only in the mega deck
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

func (c Face) pack() Face { return c &^ 255 }
func (c Face) index() int { return int(c & 255) }

// packSize is how many faces there are in this one's pack.
func (c Face) packSize() int { return [...]int{81, 243, 256, 0}[min(c/256, 3)] }

func (c Face) valid() bool { return c.index() < c.packSize() }

// Features is how many features the card has: 4, or 5 in the mega deck.
func (c Face) Features() int {
	if c.pack() == megaPack {
		return 5
	}
	return 4
}

// Values is how many values each feature takes in the card's deck: 3 or 4.
func (c Face) Values() int {
	if c.pack() == fourPack {
		return 4
	}
	return 3
}

func (c Face) weight(f Feature) int {
	if c.pack() == fourPack {
		return 64 >> (2 * f)
	}
	return features[f].weight
}

// Value counts from 0, as Card.Value does. A value of 3 is four, blue, dotted or
// triangle. The borders are none, line and dots.
func (c Face) Value(f Feature) int {
	if int(f) >= c.Features() {
		return 0
	}
	return c.index() / c.weight(f) % c.Values()
}

// Word is the card's value for one feature, such as "purple" or "a line border".
func (c Face) Word(f Feature) string { return features[f].words[c.Value(f)] }

// String returns one character for each feature, such as "2GSD" or "2GSDL".
func (c Face) String() string {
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
func (c Face) Words() string {
	if !c.valid() {
		return "a hidden card"
	}
	text := c.Word(Number) + " " + c.Word(Colour) + " " + c.Word(Shading) + " " + c.Word(Shape)
	if c.Value(Number) > 0 {
		text += "s"
	}
	if c.pack() == megaPack {
		text += " with " + c.Word(Border)
	}
	return text
}

// Differing lists the features that are not the same on all the cards. The more
// there are, the harder a set is to see.
func Differing(cards []Face) (differing []Feature) {
	for f := Number; f <= Border; f++ {
		if slices.ContainsFunc(cards, func(c Face) bool { return c.Value(f) != cards[0].Value(f) }) {
			differing = append(differing, f)
		}
	}
	return differing
}
