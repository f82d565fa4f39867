package engine

import (
	"slices"
	"time"

	"lanset/engine/game"
)

// handSize is how many cards a player holds between turns, forfeits aside.
const handSize = 4

// held is one card in a hand. The Match knows a private card only by its place
// in the deck, until its holder proves the face or the table opens it.
type held struct {
	position int
	card     Card // NoCard while it is private
	holder   int  // the peer that it was dealt to
	missed   bool // that peer was away then, and so has yet to be shown it
}

// hand is one seat's part in one round of Tactical.
type hand struct {
	in      bool // dealt in, and still alive
	cards   []held
	due     int // cards that the deck owes it
	pile    [][]Card
	passed  bool // since the last set or discard
	exposed bool

	short int           // how many fewer cards it plays with
	owed  int           // forfeits not yet paid
	payBy time.Duration // in play: when the table takes them itself

	misses int // party: wrong claims on this board

	// grace is the last race in which a claim out of turn is a lost race, and
	// not a mistake: its author may not have seen yet that their chance was over.
	grace int
}

func (h *hand) index(position int) int {
	return slices.IndexFunc(h.cards, func(c held) bool { return c.position == position })
}

// refill asks for cards until the hand holds size, less its forfeits.
func (h *hand) refill(size int) {
	h.due = max(h.due, size-h.short-(len(h.cards)-h.owed))
}

func (h *hand) remove(i int) {
	h.cards = slices.Delete(h.cards, i, i+1)
	h.owed = min(h.owed, len(h.cards))
}

// face is what someone with this peek sees of a held card.
func (p *playfield) face(c held, peek game.Peek) Card {
	if c.card != NoCard || peek == nil {
		return c.card
	}
	face, ok := peek(c.position)
	if card := p.rules.deck().Card(face); ok && card != NoCard && !p.sights.has(card) {
		return card
	}
	return NoCard
}

func (p *playfield) findInHand(h *hand, card Card, peek game.Peek) int {
	return slices.IndexFunc(h.cards, func(c held) bool { return card != NoCard && p.face(c, peek) == card })
}

// retire takes a hand out of the round. Its private cards stay unknown.
func (p *playfield) retire(h *hand) {
	for _, c := range h.cards {
		p.spend(c.card, p.byNobody())
	}
	*h = hand{pile: h.pile}
}
