package engine

import (
	"cmp"
	"fmt"
	"slices"

	"lanset/engine/internal/pack"
	"lanset/engine/internal/words"
)

type (
	// Card is a card of any deck. Its text form, such as "2GSD", has a character for each Feature.
	Card = pack.Card
	// Feature is one of the ways in which cards differ.
	Feature = pack.Feature
	// Deck is a choice of cards to play with.
	Deck = pack.Deck
)

// NoCard marks an empty slot, or a card that the viewer may not see.
const NoCard = pack.NoCard

// The features, in the order of a card's text form.
const (
	Number Feature = iota
	Colour
	Shading
	Shape
	Border // only in the mega deck
)

// The decks.
const (
	FullDeck     = pack.Full     // the printed 81
	MiniDeck     = pack.Mini     // its 27 filled cards
	MegaDeck     = pack.Mega     // 243, with a border as a fifth feature
	FourDeck     = pack.Four     // 256, with four values to each feature
	FourMiniDeck = pack.FourMini // its 64 filled cards
)

// Differing lists the features that are not the same on all the cards. The more
// there are, the harder a set is to see.
func Differing(cards []Card) []Feature { return pack.Differing(cards) }

// Third returns the one card that makes a set with two of a deck with three values.
func Third(a, b Card) Card { return pack.Complete(a, b) }

// PlayedDeck is the deck that Mini and Deck choose between them.
func (r Rules) PlayedDeck() Deck { return cmp.Or(r.Deck, choose(r.Mini, MiniDeck, FullDeck)) }

func (r Rules) deck() *pack.Spec { return pack.SpecOf(r.PlayedDeck()) }

// Why names the feature that keeps cards from being a claim under these rules,
// such as "two are purple, one is red". It is empty if they are one. Where the
// cards lie, and whose turn it is, are not its business.
func (r Rules) Why(cards []Card) string {
	if len(cards) != r.Pick() || !pack.Distinct(cards) || !r.deck().Fits(cards[0]) {
		return "a set is " + words.Numbers[r.Pick()] + " different cards"
	}
	why := r.claim().Why(cards)
	if n := len(Differing(cards)); why == "" && r.tactical() && r.OneFeature && n != 1 {
		return fmt.Sprintf("they differ in %d features, and at this table only one may", n)
	}
	return why
}

// Claims lists every claim that would win, were the viewer first to make it.
// In Tactical that depends on whose turn it is.
func (v View) Claims() [][]Card {
	if !v.Rules.tactical() || v.You < 0 || v.You >= len(v.Seats) {
		return v.Rules.claims(v.Board, v.Chain, v.Found)
	}
	switch you := v.Seats[v.You]; {
	case you.Dead:
	case v.Startup || v.Turn == v.You && !v.Beat && !v.Took:
		return v.Rules.claims(slices.Concat(v.Board, you.Hand), nil, nil)
	case v.Rules.Snatch:
		return v.Rules.completedBy(v.Board, v.Discarded)
	}
	return nil
}

// claims lists the claims among some cards that go on from the last set of a chain,
// if there is one, and have not been found yet.
func (r Rules) claims(lying, last []Card, found [][]Card) [][]Card {
	return slices.DeleteFunc(r.claim().Find(last, lying), func(claim []Card) bool {
		return !linked(claim, last) || indexOfSet(found, claim) >= 0 || r.OneFeature && len(Differing(claim)) != 1
	})
}

// completedBy lists the sets on the board that hold one card.
func (r Rules) completedBy(lying []Card, card Card) [][]Card {
	return filter(r.claims(lying, nil, nil), func(set []Card) bool { return slices.Contains(set, card) })
}

func sameCards(a, b []Card) bool { return len(a) == len(b) && board(a).hasAll(b) }

func indexOfSet(sets [][]Card, set []Card) int {
	return slices.IndexFunc(sets, func(s []Card) bool { return sameCards(s, set) })
}

func cloneSets(sets [][]Card) [][]Card { return each(sets, slices.Clone[[]Card]) }
