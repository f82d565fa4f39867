package deal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"lanset/consensus/internal/sealed"
	"lanset/engine/game"
)

// A proof of held cards is the deck's serial and then, for each card, its
// position and the secret of its mask.
const shownSize = 1 + sealed.UnmaskSize

var (
	errNotSealed = errors.New("the deck in play has no private cards")
	errBadProof  = errors.New("the proof of held cards is malformed")
)

// Peek returns the face of a card of the current deck that was dealt in
// private to this peer, once it has been opened.
func (d *Dealer) Peek(position int) (face int, ok bool) {
	c := d.sealed.held(d.seat.Self, position)
	if c == nil {
		return game.Hidden, false
	}
	if c.peeked == game.Hidden && (c.private.Ready() || c.public.Ready()) {
		if face, err := c.open(d.unmask(c, position)); err == nil {
			c.peeked = face
		}
	}
	return c.peeked, c.peeked != game.Hidden
}

// Prove returns what a move must carry to show this peer's private cards.
// Anybody who sees it can read those cards, even if the move comes to nothing.
func (d *Dealer) Prove(positions []int) ([]byte, error) {
	if len(positions) == 0 {
		return nil, nil
	}
	if d.sealed == nil {
		return nil, errNotSealed
	}
	proof := binary.AppendUvarint(nil, d.sealed.id)
	for i, position := range positions {
		if _, ok := d.Peek(position); !ok {
			return nil, fmt.Errorf("the card at position %d is not in this hand", position)
		}
		if slices.Contains(positions[:i], position) {
			return nil, fmt.Errorf("the card at position %d is listed twice", position)
		}
		proof = append(append(proof, byte(position)), d.unmask(&d.sealed.cards[position], position)...)
	}
	return proof, nil
}

// Check returns the cards that a proof shows its author to hold. It changes
// nothing. An error is no sign of cheating: the proof may be for an old deck.
func (d *Dealer) Check(author int, proof []byte) ([]game.Opening, error) {
	if len(proof) == 0 {
		return nil, nil
	}
	serial, n := binary.Uvarint(proof)
	switch {
	case n <= 0 || len(proof) == n || (len(proof)-n)%shownSize != 0:
		return nil, errBadProof
	case d.sealed == nil:
		return nil, errNotSealed
	case serial != d.sealed.id:
		return nil, errors.New("the cards are from another deck")
	}
	var opened []game.Opening
	for shown := range slices.Chunk(proof[n:], shownSize) {
		position := int(shown[0])
		c := d.sealed.held(author, position)
		if c == nil {
			return nil, fmt.Errorf("the card at position %d was not dealt to this player", position)
		}
		if slices.ContainsFunc(opened, func(o game.Opening) bool { return o.Position == position }) {
			return nil, errBadProof
		}
		face, err := c.open(shown[1:])
		if err != nil {
			return nil, fmt.Errorf("the card at position %d: %w", position, err)
		}
		opened = append(opened, game.Opening{Position: position, Face: face})
	}
	return opened, nil
}

// held returns the card at a position if it was dealt in private to this peer.
func (d *sealedDeck) held(peer, position int) *card {
	if d == nil || peer < 0 || position < 0 || position >= len(d.cards) || d.cards[position].holder != peer {
		return nil
	}
	return &d.cards[position]
}

// unmask returns the secret of this peer's mask, or zeros if a card was exposed
// before it had one.
func (d *Dealer) unmask(c *card, position int) []byte {
	if c.mask == nil {
		return make([]byte, sealed.UnmaskSize)
	}
	return sealed.Unmask(c.maskCtx, d.seat.secret, byte(position))
}

// open returns a held card's face. One that has been exposed needs no secret.
func (c *card) open(unmask []byte) (int, error) {
	switch {
	case c.public.Ready():
		return c.public.Open(nil)
	case c.private.Ready():
		return c.private.Open(unmask)
	}
	return 0, errors.New("it has not been opened yet")
}
