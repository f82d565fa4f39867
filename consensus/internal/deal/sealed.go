package deal

import (
	"fmt"
	"slices"

	"lanset/consensus/internal/sealed"
	"lanset/engine/game"
)

// sealedDeck is a deck that can deal in private. It needs a key (keyring.go)
// and then shuffles (mix.go). After that cards are drawn (draw.go), and their
// holders look at them and show them (hand.go).
type sealedDeck struct {
	seat   *seat
	serial uint64
	ring   *keyring
	mix    *mix
	cards  []card // by position
	draws  []game.Draw
}

// newSealedDeck starts a deck, on the last deck's key if that will still do.
func newSealedDeck(s *seat, serial uint64, r game.Request, last *sealedDeck) *sealedDeck {
	d := &sealedDeck{seat: s, serial: serial, cards: slices.Repeat([]card{undrawn}, r.Size)}
	if last != nil && last.ring.reusable() {
		d.ring = last.ring
	} else {
		d.ring = newKeyring(s, d.context())
	}
	d.mix = &mix{ring: d.ring, size: r.Size, first: (r.Deck - 1) % len(d.ring.members)}
	return d
}

func (d *sealedDeck) context() sealed.Context {
	return sealed.NewContext(d.seat.Table, d.seat.Number, d.serial)
}

// by is the context of what a peer writes about this deck in this epoch.
func (d *sealedDeck) by(peer int) sealed.Context { return d.context().By(d.seat.Peers[peer].Key) }

// shuffled reports whether cards can be drawn. Once true, it stays true.
func (d *sealedDeck) shuffled() bool { return d.ring.ready() && d.mix.done() }

func (d *sealedDeck) begin() {
	d.mix.forget()
	d.ring.sent, d.ring.written = false, 0
	for i := range d.cards {
		d.cards[i].forget()
	}
	// Until the deck is shuffled nothing is lost by starting again, which beats
	// waiting for absent members.
	if !d.shuffled() && !d.goesOn() && len(d.seat.present) > 0 {
		d.ring = newKeyring(d.seat, d.context())
		d.mix = &mix{ring: d.ring, size: d.mix.size, first: d.mix.first}
	}
}

// goesOn reports whether a deck that is not yet shuffled can keep its key, or the
// making of it, in a new epoch.
func (d *sealedDeck) goesOn() bool {
	if d.seat.Protocol < 2 {
		return d.ring.usable()
	}
	// A member that is gone for good has handed nothing over, so the key could spare no other.
	whole := len(filter(d.ring.members, d.seat.isVoter)) == len(d.ring.members)
	return d.ring.current() || d.ring.usable() && whole && len(d.ring.members) > 1
}

// unprotected reports whether a present peer holds a card that another could read.
func (d *sealedDeck) unprotected() bool {
	return slices.ContainsFunc(d.cards, func(c card) bool { return d.seat.isPresent(c.holder) && !d.ring.protects(c.holder) })
}

func (d *sealedDeck) request(draws []game.Draw) error {
	for _, draw := range draws {
		c := &d.cards[draw.Position]
		if draw.Holder != game.Everyone && draw.Holder != c.holder && (c.faceUp || c.holder != nobody) {
			return fmt.Errorf("position %d has been dealt already", draw.Position)
		}
	}
	for _, draw := range draws {
		if c := &d.cards[draw.Position]; draw.Holder == game.Everyone {
			c.faceUp = true
		} else {
			c.holder = draw.Holder
		}
	}
	d.draws = slices.Clone(draws)
	d.makeLocks()
	return nil
}

func (d *sealedDeck) apply(author int, m message) *Fault {
	if m.serial != d.serial {
		return nil
	}
	defer d.makeLocks()
	switch m.kind {
	case kindShuffle:
		return d.mix.apply(d.by(author), author, m.payload)
	case kindMask:
		return d.applyMasks(author, m.payload)
	case kindShare:
		return d.applyShares(author, m.payload)
	case kindFarewell, kindHandover:
		if !d.shuffled() {
			return nil
		}
		return d.ring.applyHandover(author, m)
	}
	return d.ring.apply(author, m)
}

func (d *sealedDeck) due() [][]byte {
	var bodies [][]byte
	write := func(m message, ok bool) {
		if ok {
			m.serial = d.serial
			bodies = append(bodies, m.encode())
		}
	}
	ctx := d.by(d.seat.Self)
	write(d.ring.due())
	write(d.dueMasks(ctx))
	write(d.mix.due(ctx))
	write(d.dueShares(ctx))
	if d.shuffled() {
		write(d.ring.dueHandover())
	}
	return bodies
}

// unmet lists the cards that the latest request is waiting for, each with the
// lock that must open, which is nil until the card has its mask. A card for an
// absent holder holds nobody up: it is finished when that peer returns.
func (d *sealedDeck) unmet() (cards []*card, locks []*lock) {
	for _, draw := range d.draws {
		c := &d.cards[draw.Position]
		l := c.public
		if !c.faceUp {
			l = c.private
		}
		if !l.ready() && (c.faceUp || d.seat.isPresent(c.holder)) {
			cards, locks = append(cards, c), append(locks, l)
		}
	}
	return cards, locks
}

func (d *sealedDeck) outcome() (Outcome, bool) {
	if !d.shuffled() {
		return Outcome{}, false
	}
	if d.ring.lost() || d.unprotected() {
		return Outcome{Lost: true}, true
	}
	if cards, _ := d.unmet(); len(cards) > 0 {
		return Outcome{}, false
	}
	faces := make([]int, len(d.draws))
	for i, draw := range d.draws {
		faces[i] = game.Hidden
		if draw.Holder == game.Everyone {
			var err error
			// Only a colluding majority could make proved shares open no card.
			if faces[i], err = d.cards[draw.Position].public.Open(nil); err != nil {
				return Outcome{Lost: true}, true
			}
		}
	}
	return Outcome{Faces: faces}, true
}

func (d *sealedDeck) owing() []int {
	if !d.shuffled() {
		shuffler, ok := d.mix.next()
		return filter(d.seat.present, func(peer int) bool {
			return ok && peer == shuffler || slices.Contains(d.ring.waiting, peer)
		})
	}
	if !d.ring.usable() {
		return nil
	}
	cards, locks := d.unmet()
	return filter(d.seat.present, func(peer int) bool {
		member := d.ring.member(peer)
		for i, l := range locks {
			if l == nil && cards[i].holder == peer || l != nil && member >= 0 && l.Needs(member) {
				return true
			}
		}
		return false
	})
}

func (d *sealedDeck) progress() Progress {
	ring := d.ring
	switch n := len(ring.members); {
	case ring.key == nil:
		return Progress{"making the key", (ring.step+1)*n - len(ring.waiting), 2 * n}
	case !d.shuffled():
		return Progress{"shuffling", len(d.mix.shufflers), ring.key.Threshold()}
	case !ring.usable():
		return Progress{"waiting for key holders", len(ring.holders()), ring.needed()}
	}
	return Progress{}
}
