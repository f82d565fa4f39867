package game

import "slices"

// Deck is a pack of up to 104 cards: a stock, hidden hands and a face-up pile of
// discards. A card's face is a number from 0 up, and its position is its name while it
// is hidden. A Machine passes its Want and Deal on to it, and includes it in its Hash.
type Deck struct {
	number   int
	cards    []card // by position
	stock    []int
	discards []int     // the top one last
	wanted   []Request // oldest first
}

// card is where a card is, and its face if all have seen that.
type card struct{ holder, face int }

// Shuffle starts afresh, with a stock of size cards.
func (d *Deck) Shuffle(size int) {
	*d = Deck{number: d.number + 1, wanted: d.wanted[:min(len(d.wanted), 1)]} // a request is never withdrawn
	for position := range size {
		d.cards, d.stock = append(d.cards, card{Everyone, Hidden}), append(d.stock, position)
	}
}

// Draw deals count cards to each holder, or onto the discards for Everyone. When the
// stock runs out, all the discards but the top one are shuffled into a new one. It
// deals fewer cards if that is not enough.
func (d *Deck) Draw(count int, holders ...int) {
	var r Request
	if top := len(d.discards) - 1; count*len(holders) > len(d.stock) && top > 0 {
		r.Shuffle, d.discards = slices.Clone(d.discards[:top]), d.discards[top:]
		d.stock = append(d.stock, r.Shuffle...)
		for _, position := range r.Shuffle {
			d.cards[position].face = Hidden
		}
	}
	for i := range min(count*len(holders), len(d.stock)) {
		r.Draws = append(r.Draws, d.move(d.stock[0], holders[i%len(holders)]))
	}
	d.ask(r)
}

// Pass hands the cards at some positions to a holder, who alone is shown them. Passed to
// Everyone, they are turned face up on the discards.
func (d *Deck) Pass(holder int, positions ...int) {
	var r Request
	for position := range d.cards {
		if slices.Contains(positions, position) {
			r.Draws = append(r.Draws, d.move(position, holder))
		}
	}
	d.ask(r)
}

// Discard lays a card from Move.Opened on the discards at once. It reports false,
// and does nothing, if the card is not in that holder's hand.
func (d *Deck) Discard(holder int, shown Opening) bool {
	held := slices.ContainsFunc(d.Hand(holder, nil), func(c Opening) bool { return c.Position == shown.Position })
	if held {
		d.move(shown.Position, Everyone)
		d.cards[shown.Position].face = shown.Face
	}
	return held
}

func (d *Deck) move(position, holder int) Draw {
	moved := func(p int) bool { return p == position }
	d.stock, d.discards = slices.DeleteFunc(d.stock, moved), slices.DeleteFunc(d.discards, moved)
	d.cards[position].holder = holder
	if holder == Everyone {
		d.discards = append(d.discards, position)
	}
	return Draw{position, holder}
}

func (d *Deck) ask(r Request) {
	if len(r.Draws) > 0 {
		r.Deck, r.Size, r.Sealed = d.number, len(d.cards), true
		d.wanted = append(d.wanted, r)
	}
}

// Hand lists a holder's cards. A face is Hidden unless all have seen it, or peek can.
// The public state must pass nil for peek.
func (d *Deck) Hand(holder int, peek Peek) (hand []Opening) {
	for position, c := range d.cards {
		if c.holder != holder || holder == Everyone {
			continue
		}
		if peek != nil && !d.Dealing() {
			if face, ok := peek(position); ok {
				c.face = face
			}
		}
		hand = append(hand, Opening{position, c.face})
	}
	return hand
}

// Discards lists the face-up cards, the top one last. One that is being dealt is Hidden.
func (d *Deck) Discards() (pile []Opening) {
	for _, position := range d.discards {
		pile = append(pile, Opening{position, d.cards[position].face})
	}
	return pile
}

// Left is how many cards Draw can still deal.
func (d *Deck) Left() int { return len(d.stock) + max(0, len(d.discards)-1) }

// Dealing reports whether cards are waiting for Deal.
func (d *Deck) Dealing() bool { return len(d.wanted) > 0 }

// Want is the Machine's Want.
func (d *Deck) Want() (Request, bool) {
	if !d.Dealing() {
		return Request{}, false
	}
	return d.wanted[0], true
}

// Deal takes the faces that the Machine's Deal was given. For Abandon it takes nil:
// the deck is then lost, and the game must Shuffle.
func (d *Deck) Deal(faces []int) {
	r, _ := d.Want()
	if len(faces) == 0 || len(faces) != len(r.Draws) {
		d.wanted = nil
		return
	}
	d.wanted = d.wanted[1:]
	if r.Deck != d.number {
		return
	}
	for _, position := range r.Shuffle {
		d.cards[position].face = Hidden
	}
	for i, draw := range r.Draws {
		if faces[i] != Hidden {
			d.cards[draw.Position].face = faces[i]
		}
	}
}
