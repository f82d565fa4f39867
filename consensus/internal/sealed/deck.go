package sealed

import (
	"slices"
	"sync"
)

// MaxCards bounds a deck. A shuffle and its proof take 224 bytes a card, which
// keeps them under 24 KiB.
const MaxCards = 104

// Deck is a list of ElGamal ciphertexts. The card at position i is the pair
// (a[i], b[i]) = (rG, M + rY), where the point M stands for its face.
type Deck struct {
	key     *Key
	a, b    []*point
	encoded []byte // a and then b
}

// constants are points that are hashed from fixed labels, so nobody knows a
// relation between any of them.
type constants struct {
	faces  []*point
	byCode map[[wordSize]byte]int
	slots  []*point // the shuffle proof's H[i]
	anchor *point   // and its H
}

var fixed = sync.OnceValue(func() *constants {
	ctx := Context{}.with("lanset sealed constants 1")
	c := &constants{
		faces:  list(MaxCards, ctx.with("faces").dice().point),
		byCode: make(map[[wordSize]byte]int),
		slots:  list(MaxCards, ctx.with("slots").dice().point),
		anchor: ctx.with("anchor").dice().point(),
	}
	for face, p := range c.faces {
		c.byCode[[wordSize]byte(p.Encode(nil))] = face
	}
	return c
})

func faceOf(p *point) (face int, ok bool) {
	face, ok = fixed().byCode[[wordSize]byte(p.Encode(nil))]
	return face, ok
}

// NewDeck returns the faces from 0 to size-1 in order, encrypted with r = 0 so
// that all can see that none is missing. size is from 1 to MaxCards.
func NewDeck(key *Key, size int) *Deck {
	return newDeck(key, slices.Repeat([]*point{identity}, size), fixed().faces[:size])
}

func newDeck(key *Key, a, b []*point) *Deck {
	return &Deck{key, a, b, encode(encode(nil, a...), b...)}
}

// bind starts the context of a shuffle of this deck.
func (d *Deck) bind(ctx Context) Context {
	return ctx.with("shuffle", d.key.y().Encode(nil), d.encoded)
}

// Part returns the cards at some positions as a deck of their own, to be shuffled.
func (d *Deck) Part(positions []int) *Deck {
	var a, b []*point
	for _, position := range positions {
		a, b = append(a, d.a[position]), append(b, d.b[position])
	}
	return newDeck(d.key, a, b)
}

// With returns the deck with a part put back at those positions.
func (d *Deck) With(positions []int, part *Deck) *Deck {
	a, b := slices.Clone(d.a), slices.Clone(d.b)
	for i, position := range positions {
		a[position], b[position] = part.a[i], part.b[i]
	}
	return newDeck(d.key, a, b)
}
