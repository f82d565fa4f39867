package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Deck is a choice of cards to play with.
type Deck string

// The decks.
const (
	FullDeck     Deck = "full"      // the printed 81
	MiniDeck     Deck = "mini"      // its 27 filled cards
	MegaDeck     Deck = "mega"      // 243, with a border as a fifth feature
	FourDeck     Deck = "four"      // 256, with four values to each feature
	FourMiniDeck Deck = "four-mini" // its 64 filled cards
)

// deck is what the rules need to know of a Deck.
type deck struct {
	name    Deck
	pack    Card
	faces   []Card // in the dealer's numbering
	board   int    // its usual board, or 0 to leave that to the mode
	holdSet int    // a board stops growing here, as this many cards always hold a set
}

var decks = []*deck{
	{FullDeck, 0, facesOf(0, false), 0, maxBoard},
	{MiniDeck, 0, facesOf(0, true), 0, maxBoard},
	{MegaDeck, megaPack, facesOf(megaPack, false), 16, 46},
	{FourDeck, fourPack, facesOf(fourPack, false), 15, maxBoard},
	{FourMiniDeck, fourPack, facesOf(fourPack, true), 11, maxBoard},
}

func facesOf(pack Card, onlyFilled bool) (faces []Card) {
	for c := pack; c.valid() && c.pack() == pack; c++ {
		if !onlyFilled || c.Value(Shading) == 0 {
			faces = append(faces, c)
		}
	}
	return faces
}

// info describes the deck, or the full one if the name is unknown.
func (d Deck) info() *deck {
	return decks[max(0, slices.IndexFunc(decks, func(info *deck) bool { return info.name == d }))]
}

// card maps a dealer's number to a card, or to NoCard if there is none.
func (d *deck) card(number int) Card {
	if number < 0 || number >= len(d.faces) {
		return NoCard
	}
	return d.faces[number]
}

// Cards lists the deck's cards.
func (d Deck) Cards() []Card { return slices.Clone(d.info().faces) }

// Parse reads a card's text form in any letter case. A mini deck reads the cards
// of the deck that it is cut from.
func (d Deck) Parse(text string) (Card, error) {
	card, letters := d.info().pack, []rune(strings.ToUpper(strings.TrimSpace(text)))
	if n := card.Features(); len(letters) != n {
		return NoCard, fmt.Errorf("unknown card %.20q: a card is %s characters, such as %s", text, numberWords[n], "2GSDL"[:n])
	}
	for f, letter := range letters {
		known := features[f].letters[:card.Values()]
		value := strings.IndexRune(known, letter)
		if value < 0 {
			return NoCard, fmt.Errorf("unknown card %q: the %s must be %s", text, Feature(f), list(strings.Split(known, ""), "or"))
		}
		card += Card(value * card.weight(Feature(f)))
	}
	return card, nil
}

// PlayedDeck is the deck that Mini and Deck choose between them.
func (r Rules) PlayedDeck() Deck {
	if r.Deck == "" && r.Mini {
		return MiniDeck
	}
	return cmp.Or(r.Deck, FullDeck)
}

func (r Rules) deck() *deck { return r.PlayedDeck().info() }
