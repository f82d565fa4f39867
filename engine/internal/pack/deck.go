package pack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"lanset/engine/internal/words"
)

// Deck is a choice of cards to play with.
type Deck string

// The decks.
const (
	Full     Deck = "full"
	Mini     Deck = "mini"
	Mega     Deck = "mega"
	Four     Deck = "four"
	FourMini Deck = "four-mini"
)

// Spec is what the rules need to know of a Deck. It is to read.
type Spec struct {
	Name     Deck
	Cards    []Card // in the dealer's numbering
	Pack     []Card // those of the deck that it is cut from
	Board    int    // its usual board, or 0 to leave that to the mode
	HoldsSet int    // this many cards always hold a set of three
	Rule     string // what sets it apart, if its claim does not say
}

// Specs has every deck.
var Specs = []*Spec{
	specOf(Full, 0, 0, 21, ""),
	specOf(Mini, 0, 0, 21, "Every card is filled, so only number, colour and shape count. "),
	specOf(Mega, megaPack, 16, 46, "The border is a fifth feature: none, a line or dots. "),
	specOf(Four, fourPack, 15, 0, ""),
	specOf(FourMini, fourPack, 11, 0, ""),
}

func specOf(name Deck, pack Card, board, holdsSet int, rule string) *Spec {
	s := &Spec{Name: name, Board: board, HoldsSet: holdsSet, Rule: rule}
	for c := pack; c.valid(); c++ {
		s.Pack = append(s.Pack, c)
		if filled := c.Value(shading) == 0; filled || name != Mini && name != FourMini {
			s.Cards = append(s.Cards, c)
		}
	}
	return s
}

// SpecOf describes a deck, or the full one if the name is unknown.
func SpecOf(d Deck) *Spec {
	return Specs[max(0, slices.IndexFunc(Specs, func(s *Spec) bool { return s.Name == d }))]
}

// Card maps a dealer's number to a card, or to NoCard if there is none.
func (s *Spec) Card(number int) Card {
	if number < 0 || number >= len(s.Cards) {
		return NoCard
	}
	return s.Cards[number]
}

// Fits reports whether a card is of the deck's pack.
func (s *Spec) Fits(c Card) bool { return c.pack() == s.Pack[0] }

// Cards lists the deck's cards.
func (d Deck) Cards() []Card { return slices.Clone(SpecOf(d).Cards) }

// Parse reads a card's text form in any letter case. A mini deck reads the cards
// of the deck that it is cut from.
func (d Deck) Parse(text string) (Card, error) {
	card, letters := SpecOf(d).Pack[0], []rune(strings.ToUpper(strings.TrimSpace(text)))
	if n := card.Features(); len(letters) != n {
		return NoCard, fmt.Errorf("unknown card %.20q: a card is %s characters, such as %s",
			text, words.Numbers[n], "2GSDL"[:n])
	}
	for f, letter := range letters {
		known := features[f].letters[:card.Values()]
		value := strings.IndexRune(known, letter)
		if value < 0 {
			choices := english.WordSeries(strings.Split(known, ""), "or")
			return NoCard, fmt.Errorf("unknown card %q: the %s must be %s", text, Feature(f), choices)
		}
		card += Card(value * card.weight(Feature(f)))
	}
	return card, nil
}
