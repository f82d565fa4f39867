package engine

import "slices"

// board holds the cards that lie face up, by slot, with NoCard in an empty one.
type board []Card

func (b board) count() int { return len(b) - board{NoCard}.shares(b) }

func (b board) has(card Card) bool { return slices.Contains(b, card) }

// shares counts how many of the cards lie here.
func (b board) shares(cards []Card) (n int) {
	for _, card := range cards {
		if b.has(card) {
			n++
		}
	}
	return n
}

func (b board) hasAll(cards []Card) bool { return b.shares(cards) == len(cards) }

// lay puts a card in the first empty slot.
func (b *board) lay(card Card) {
	if slot := slices.Index(*b, NoCard); slot >= 0 {
		(*b)[slot] = card
		return
	}
	*b = append(*b, card)
}

// lift empties a card's slot, and reports whether the card lay there.
func (b board) lift(card Card) bool {
	slot := slices.Index(b, card)
	if slot >= 0 {
		b[slot] = NoCard
	}
	return slot >= 0
}

// shrink gives up the slots beyond size that are not needed. Only the cards in
// those slots move, which is as few as can be.
func (b *board) shrink(size int) {
	size = max(size, b.count())
	if len(*b) <= size {
		return
	}
	beyond := (*b)[size:]
	*b = (*b)[:size]
	for _, card := range beyond {
		if card != NoCard {
			b.lay(card)
		}
	}
}

// trim drops the empty slots at the end, and moves no card.
func (b *board) trim() {
	for len(*b) > 0 && (*b)[len(*b)-1] == NoCard {
		*b = (*b)[:len(*b)-1]
	}
}

// sightings holds the cards that everyone has seen in one round, each with the mark
// of whoever took it. That mark is not made while the card is in play.
type sightings map[Card]mark

func (s sightings) has(card Card) bool {
	_, seen := s[card]
	return seen
}

// firstTaker finds who was first to take any of the cards.
func (s sightings) firstTaker(cards []Card) (first mark) {
	for _, card := range cards {
		if k := s[card]; k.made() && (!first.made() || k.at < first.at) {
			first = k
		}
	}
	return first
}

// layout is where the cards of one deck are, but for those in hands.
type layout struct {
	dealt  int
	board  board
	spent  []Card // won or put aside; NoCard for one that nobody saw
	sights sightings
}

// spend puts a card out of play.
func (l *layout) spend(card Card, by mark) {
	l.spent = append(l.spent, card)
	if card != NoCard {
		l.sights[card] = by
	}
}
