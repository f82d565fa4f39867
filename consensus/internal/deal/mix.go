package deal

import (
	"bytes"
	"slices"

	"lanset/consensus/internal/sealed"
)

// mix has a deck shuffled by as many members as it takes to open a card. Any
// group too small to decrypt is then also too small to know the order.
type mix struct {
	ring  *keyring
	size  int
	first int // the member that goes first, if it is present

	part      []int        // the positions of a reshuffle; nil for a whole deck
	deck      *sealed.Deck // nil before a whole deck's first shuffle
	shufflers []int

	// This peer's shuffle, from Due until it is applied or the epoch ends.
	ownMessage []byte
	ownDeck    *sealed.Deck
}

func (x *mix) done() bool { return x.ring.key != nil && len(x.shufflers) >= x.ring.needed() }

// next returns the peer whose turn it is, or nobody. Shuffling starts as soon as
// the key is known, while the members still check their shares of it.
func (x *mix) next() int {
	if x.ring.key == nil || x.done() {
		return nobody
	}
	keepers := x.ring.keepers()
	for i := range keepers {
		peer := keepers[(x.first+i)%len(keepers)]
		if x.ring.seat.isPresent(peer) && !slices.Contains(x.shufflers, peer) {
			return peer
		}
	}
	return nobody
}

func (x *mix) input() *sealed.Deck {
	if x.deck == nil {
		return sealed.NewDeck(x.ring.key, x.size)
	}
	return x.deck
}

func (x *mix) due(ctx sealed.Context, write writer) {
	if x.next() == x.ring.seat.Self && x.ownMessage == nil {
		x.ownDeck, x.ownMessage = x.input().Shuffle(ctx, x.ring.seat.secret)
		write(kindShuffle, x.ownMessage)
	}
}

func (x *mix) apply(ctx sealed.Context, author int, payload []byte) *Fault {
	if x.next() != author {
		return nil
	}
	// A peer need not check its own proof.
	deck := x.ownDeck
	if deck == nil || !bytes.Equal(payload, x.ownMessage) {
		var err error
		if deck, err = x.input().Verify(ctx, payload); err != nil {
			return cheat(author, "shuffled with a false proof")
		}
	}
	x.deck, x.shufflers = deck, append(x.shufflers, author)
	x.forget()
	return nil
}

func (x *mix) forget() { x.ownDeck, x.ownMessage = nil, nil }
