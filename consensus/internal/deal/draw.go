package deal

import (
	"slices"

	"lanset/consensus/internal/sealed"
	"lanset/engine/game"
)

// nobody holds a card that has not been dealt in private.
const nobody = -1

// card is what is final of one position in a sealed deck. A private card that
// is later exposed has both locks.
type card struct {
	holder int
	faceUp bool // it has been drawn for everyone

	mask    *sealed.Mask
	maskCtx sealed.Context // what the holder derived the mask from

	// A lock exists only once its shares are due.
	public, private *sealed.Lock

	peeked int // the face, once this peer has looked at its own card
}

var undrawn = card{holder: nobody, peeked: game.Hidden}

func (d *sealedDeck) makeLocks() {
	for position := range d.cards {
		c := &d.cards[position]
		if c.faceUp && c.public == nil {
			c.public = d.deck.Lock(position, nil)
		}
		if c.mask != nil && c.private == nil {
			c.private = d.deck.Lock(position, c.mask)
		}
		for _, l := range []*sealed.Lock{c.public, c.private} {
			if l != nil {
				l.AddPublished()
			}
		}
	}
}

// Masks and shares come in batches: a count, a byte that names each item, and
// then the cryptography. The byte is a position, plus privateBit for the share
// of a private lock.
const privateBit = 0x80

func joinItems(items, data []byte) []byte {
	return slices.Concat([]byte{byte(len(items))}, items, data)
}

func splitItems(payload []byte) (items, data []byte, ok bool) {
	if len(payload) == 0 || payload[0] == 0 || len(payload) <= int(payload[0]) {
		return nil, nil, false
	}
	end := 1 + int(payload[0])
	return payload[1:end], payload[end:], true
}

// dueMasks does not wait for the shuffles, since a mask does not depend on its
// card. That saves the first deal a round.
func (d *sealedDeck) dueMasks(ctx sealed.Context, write writer) {
	var positions []byte
	for position, c := range d.cards {
		if c.holder == d.seat.Self && c.mask == nil && !d.masked[position] && !c.faceUp && d.ring.protects(c.holder) {
			d.masked[position] = true
			positions = append(positions, byte(position))
		}
	}
	if positions != nil {
		write(kindMask, joinItems(positions, sealed.MakeMasks(ctx, d.seat.secret, positions)))
	}
}

func (d *sealedDeck) applyMasks(author int, payload []byte) *Fault {
	positions, data, ok := splitItems(payload)
	if !ok {
		return cheat(author, malformed)
	}
	for _, position := range positions {
		if int(position) >= len(d.cards) || d.cards[position].holder != author {
			return cheat(author, "asked for a card that was not dealt to them")
		}
	}
	ctx := d.by(author)
	masks, err := sealed.ReadMasks(ctx, positions, data)
	if err != nil {
		return cheat(author, "asked for a card with a false proof")
	}
	for i, position := range positions {
		if c := &d.cards[position]; c.mask == nil {
			c.mask, c.maskCtx = masks[i], ctx
		}
	}
	return nil
}

// lock returns the lock that an item names, or nil if it is not due.
func (d *sealedDeck) lock(item byte) *sealed.Lock {
	switch position := int(item &^ privateBit); {
	case position >= len(d.cards):
		return nil
	case item&privateBit != 0:
		return d.cards[position].private
	default:
		return d.cards[position].public
	}
}

func (d *sealedDeck) dueShares(ctx sealed.Context, write writer) {
	me := d.ring.member(d.seat.Self)
	if me < 0 || !d.ring.usable() {
		return
	}
	var items []byte
	var locks []*sealed.Lock
	for position := range byte(len(d.cards)) {
		for _, item := range []byte{position, position | privateBit} {
			if l := d.lock(item); l != nil && !d.shared[item] && l.Needs(me) {
				d.shared[item] = true
				items, locks = append(items, item), append(locks, l)
			}
		}
	}
	if items == nil {
		return
	}
	if own, _ := d.ring.share(); own != nil { // or else the peer made the key with another secret
		write(kindShare, joinItems(items, d.ring.key.MakeShares(ctx, own, locks)))
	}
}

func (d *sealedDeck) applyShares(author int, payload []byte) *Fault {
	items, data, ok := splitItems(payload)
	if !ok {
		return cheat(author, malformed)
	}
	member, needed := d.ring.member(author), false
	locks := make([]*sealed.Lock, len(items))
	for i, item := range items {
		l := d.lock(item)
		if l == nil || member < 0 {
			return cheat(author, "gave a decryption share that was not due")
		}
		locks[i], needed = l, needed || l.Needs(member)
	}
	// Every member answers, so that the fastest decide the wait. The rest are
	// dropped before they cost any arithmetic.
	if needed && d.ring.key.AddShares(d.by(author), member, locks, data) != nil {
		return cheat(author, "gave a false decryption share")
	}
	return nil
}
