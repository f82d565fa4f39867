package deal

import (
	"slices"

	"lanset/consensus/internal/sealed"
	"lanset/engine/game"
)

// sealedDeck is a deck that can deal in private. It needs a key (keyring.go)
// and then shuffles (mix.go). After that cards are drawn (draw.go), and their
// holders look at them and show them (hand.go).
type sealedDeck struct {
	seat   *seat
	id     uint64 // its first serial, which proofs of held cards name
	serial uint64 // which its events name
	ring   *keyring
	mix    *mix         // the shuffle under way, or nil
	deck   *sealed.Deck // nil until its first shuffle is done
	cards  []card       // by position
	draws  []game.Draw

	// What Due has returned in this epoch: this peer's masks by position, and its shares by item.
	masked, shared [256]bool
}

// newSealedDeck starts a deck, on the last deck's key if that will still do.
func newSealedDeck(s *seat, serial uint64, r game.Request, last *sealedDeck) *sealedDeck {
	d := &sealedDeck{seat: s, id: serial, serial: serial, cards: slices.Repeat([]card{undrawn}, r.Size)}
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

func (d *sealedDeck) begin() {
	d.forget()
	d.ring.begin()
	// Until the deck is shuffled nothing is lost by starting again, which beats
	// waiting for absent members.
	if d.deck == nil && !d.ring.goesOn() && len(d.seat.present) > 0 {
		d.ring = newKeyring(d.seat, d.context())
		d.mix = &mix{ring: d.ring, size: d.mix.size, first: d.mix.first}
	}
}

// forget makes due again whatever this peer has written that is not yet final.
func (d *sealedDeck) forget() {
	if d.mix != nil {
		d.mix.forget()
	}
	d.ring.sent, d.ring.written = false, 0
	clear(d.masked[:])
	clear(d.shared[:])
}

// unprotected reports whether a present peer holds a card that another could read.
func (d *sealedDeck) unprotected() bool {
	return slices.ContainsFunc(d.cards, func(c card) bool {
		return d.seat.isPresent(c.holder) && !d.ring.protects(c.holder)
	})
}

// takesBack reports whether a request reshuffles cards, or passes one to another holder.
func (d *sealedDeck) takesBack(r game.Request) bool {
	return len(r.Shuffle) > 0 || slices.ContainsFunc(r.Draws, func(draw game.Draw) bool {
		holder := d.cards[draw.Position].holder
		return draw.Holder != game.Everyone && holder != nobody && holder != draw.Holder
	})
}

func (d *sealedDeck) request(r game.Request) {
	if len(r.Shuffle) > 0 && d.deck != nil {
		d.mix = &mix{ring: d.ring, first: int(d.serial), part: slices.Clone(r.Shuffle), deck: d.deck.Part(r.Shuffle)}
	}
	for _, position := range r.Shuffle {
		d.cards[position] = undrawn
	}
	for _, draw := range r.Draws {
		switch c := &d.cards[draw.Position]; {
		case draw.Holder == game.Everyone:
			c.faceUp = true
		case draw.Holder != c.holder:
			*c = card{holder: draw.Holder, faceUp: c.faceUp, public: c.public, peeked: game.Hidden}
		}
	}
	d.draws = slices.Clone(r.Draws)
	d.advance()
}

// advance ends a shuffle that is complete, and then lets the cards be opened.
func (d *sealedDeck) advance() {
	switch x := d.mix; {
	case x == nil:
	case !d.ring.ready() || !x.done():
		return
	case x.part == nil:
		d.deck, d.mix = x.deck, nil
	default:
		d.deck, d.mix = d.deck.With(x.part, x.deck), nil
	}
	d.makeLocks()
}

func (d *sealedDeck) apply(author int, m message) *Fault {
	if m.serial != d.serial {
		return nil
	}
	defer d.advance()
	switch m.kind {
	case kindShuffle:
		if d.mix == nil {
			return nil
		}
		return d.mix.apply(d.by(author), author, m.payload)
	case kindMask:
		return d.applyMasks(author, m.payload)
	case kindShare:
		return d.applyShares(author, m.payload)
	case kindFarewell, kindHandover:
		if d.deck == nil {
			return nil
		}
		return d.ring.applyHandover(author, m)
	}
	return d.ring.apply(author, m)
}

func (d *sealedDeck) due() (bodies [][]byte) {
	write := func(k kind, payload []byte) { bodies = append(bodies, message{k, d.serial, payload}.encode()) }
	ctx := d.by(d.seat.Self)
	d.ring.due(write)
	d.dueMasks(ctx, write)
	if d.mix != nil {
		d.mix.due(ctx, write)
	}
	d.dueShares(ctx, write)
	if d.deck != nil {
		d.ring.dueHandover(write)
	}
	return bodies
}

// unmet lists the cards that the latest request is waiting for, each with the
// lock that must open, which is nil until the card has its mask. A card for an
// absent holder holds nobody up: it is finished when that peer returns.
func (d *sealedDeck) unmet() (cards []*card, locks []*sealed.Lock) {
	for _, draw := range d.draws {
		c := &d.cards[draw.Position]
		l := c.public
		if !c.faceUp {
			l = c.private
		}
		if !l.Ready() && (c.faceUp || d.seat.isPresent(c.holder)) {
			cards, locks = append(cards, c), append(locks, l)
		}
	}
	return cards, locks
}

func (d *sealedDeck) outcome() (Outcome, bool) {
	if d.deck != nil && (d.ring.lost() || d.unprotected()) {
		return Outcome{Lost: true}, true
	}
	if cards, _ := d.unmet(); d.mix != nil || len(cards) > 0 {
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
	if d.mix != nil {
		shuffler := d.mix.next()
		return filter(d.seat.present, func(peer int) bool {
			return peer == shuffler || slices.Contains(d.ring.waiting, peer)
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
	case d.mix != nil:
		return Progress{"shuffling", len(d.mix.shufflers), ring.needed()}
	case !ring.usable():
		return Progress{"waiting for key holders", len(ring.holders()), ring.needed()}
	}
	return Progress{}
}
