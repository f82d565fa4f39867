package game

import "slices"

// firstThrow numbers the decks that dice use, apart from a game's own.
const firstThrow = 1 << 30

// Dice are fair dice, thrown in public or in private. The zero value is ready. A
// Machine passes its Want and Deal on to them, and includes them in its Hash.
//
// A die is a few cards of a freshly shuffled deck, and shows the order that they came
// in: three cards have six orders. Unlike the cards' faces, those orders are exactly
// uniform and independent, so one's own dice say nothing of another's.
//
// Each throw replaces the last, and one with private dice also replaces the deck in
// play. It may take 4,096 cards, or 104 if any die is private: 34 dice of six sides.
type Dice struct {
	throws, sides int
	holders       []int
	faces         []int // by position; Hidden until face up
	wanted        []Draw
}

// Roll throws one die for each holder, which is a peer or Everyone. It does nothing
// while the dice are Rolling, or with fewer than two sides.
func (d *Dice) Roll(sides int, holders ...int) {
	if d.Rolling() || sides < 2 {
		return
	}
	d.throws, d.sides, d.holders = d.throws+1, sides, slices.Clone(holders)
	d.faces = slices.Repeat([]int{Hidden}, len(holders)*cardsPerDie(sides))
	for die, holder := range holders {
		d.draw(die, holder)
	}
}

// Reveal turns private dice face up, without their holders' help. Dice count from 0,
// in the order given to Roll. It does nothing while they are Rolling.
func (d *Dice) Reveal(dice ...int) {
	if d.Rolling() {
		return
	}
	for die := range d.holders {
		if _, public := d.Value(die, nil); !public && slices.Contains(dice, die) {
			d.draw(die, Everyone)
		}
	}
}

func (d *Dice) draw(die, holder int) {
	n := cardsPerDie(d.sides)
	for i := range n {
		d.wanted = append(d.wanted, Draw{Position: die*n + i, Holder: holder})
	}
}

// Rolling reports whether a Roll or a Reveal is waiting for Deal.
func (d *Dice) Rolling() bool { return len(d.wanted) > 0 }

// Want is the Machine's Want.
func (d *Dice) Want() (Request, bool) {
	private := slices.ContainsFunc(d.holders, func(holder int) bool { return holder != Everyone })
	throw := Request{Deck: firstThrow + d.throws, Size: len(d.faces), Sealed: private, Draws: d.wanted, Aside: true}
	return throw, d.Rolling()
}

// Deal takes the faces that the Machine's Deal was given. For Abandon it takes nil:
// the dice that were wanted then have no value, and the game must roll again.
func (d *Dice) Deal(faces []int) {
	for i, face := range faces[:min(len(faces), len(d.wanted))] {
		d.faces[d.wanted[i].Position] = face
	}
	d.wanted = nil
}

// Value is what a die shows, from 1 up, if it is face up or peek can see it. The
// public state must pass nil for peek.
func (d *Dice) Value(die int, peek Peek) (value int, ok bool) {
	if die < 0 || die >= len(d.holders) {
		return 0, false
	}
	n := cardsPerDie(d.sides)
	cards := slices.Clone(d.faces[die*n:][:n])
	for i := range cards {
		if ok = cards[i] != Hidden; !ok && peek != nil && d.holders[die] != Everyone {
			cards[i], ok = peek(die*n + i)
		}
		if !ok {
			return 0, false
		}
	}
	// The order's rank among all n! of them, modulo the sides.
	for i, card := range cards {
		value *= n - i
		for _, later := range cards[i+1:] {
			if later < card {
				value++
			}
		}
		value %= d.sides
	}
	return value + 1, true
}

// cardsPerDie is the least n for which the sides divide n!.
func cardsPerDie(sides int) int {
	n := 1
	for rest := 1; rest != 0; rest = rest * n % sides {
		n++
	}
	return n
}
