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
	masking bool           // Due has returned this peer's mask in this epoch

	// A lock exists only once its shares are due.
	public, private *lock

	peeked int // the face, once this peer has looked at its own card
}

var undrawn = card{holder: nobody, peeked: game.Hidden}

type lock struct {
	*sealed.Lock
	sent bool // Due has returned this peer's share in this epoch
}

func (l *lock) ready() bool { return l != nil && l.Ready() }

// forget makes due again whatever the last epoch's cut left out.
func (c *card) forget() {
	c.masking = false
	for _, l := range []*lock{c.public, c.private} {
		if l != nil {
			l.sent = false
		}
	}
}

func (d *sealedDeck) makeLocks() {
	for position := range d.cards {
		c := &d.cards[position]
		if c.faceUp && c.public == nil {
			c.public = &lock{Lock: d.deck.Lock(position, nil)}
		}
		if c.mask != nil && c.private == nil {
			c.private = &lock{Lock: d.deck.Lock(position, c.mask)}
		}
		for _, l := range []*lock{c.public, c.private} {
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
func (d *sealedDeck) dueMasks(ctx sealed.Context) (message, bool) {
	if !d.ring.protects(d.seat.Self) {
		return message{}, false
	}
	var positions []byte
	for position := range d.cards {
		if c := &d.cards[position]; c.holder == d.seat.Self && c.mask == nil && !c.masking && !c.faceUp {
			c.masking = true
			positions = append(positions, byte(position))
		}
	}
	if positions == nil {
		return message{}, false
	}
	masks := sealed.MakeMasks(ctx, d.seat.secret, positions)
	return message{kind: kindMask, payload: joinItems(positions, masks)}, true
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
func (d *sealedDeck) lock(item byte) *lock {
	switch position := int(item &^ privateBit); {
	case position >= len(d.cards):
		return nil
	case item&privateBit != 0:
		return d.cards[position].private
	default:
		return d.cards[position].public
	}
}

func (d *sealedDeck) dueShares(ctx sealed.Context) (message, bool) {
	me := d.ring.member(d.seat.Self)
	if me < 0 || !d.ring.usable() {
		return message{}, false
	}
	var items []byte
	var locks []*sealed.Lock
	for position := range byte(len(d.cards)) {
		for _, item := range []byte{position, position | privateBit} {
			if l := d.lock(item); l != nil && !l.sent && l.Needs(me) {
				l.sent = true
				items, locks = append(items, item), append(locks, l.Lock)
			}
		}
	}
	if items == nil {
		return message{}, false
	}
	own, _ := d.ring.share()
	if own == nil { // this is not the secret that the peer made the key with
		return message{}, false
	}
	return message{kind: kindShare, payload: joinItems(items, d.ring.key.MakeShares(ctx, own, locks))}, true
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
		locks[i], needed = l.Lock, needed || l.Needs(member)
	}
	// Every member answers, so that the fastest decide the wait. The rest are
	// dropped before they cost any arithmetic.
	if needed && d.ring.key.AddShares(d.by(author), member, locks, data) != nil {
		return cheat(author, "gave a false decryption share")
	}
	return nil
}
