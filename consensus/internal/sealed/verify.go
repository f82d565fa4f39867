package sealed

import (
	"slices"

	"lanset/consensus/internal/memo"
)

// checked is the points of a message, which are proved unless there is an error.
type checked struct {
	points []*point
	err    error
}

// proofs is keyed by a hash of the whole statement and its proof.
var proofs = memo.Table[Context, checked]{Size: 256}

// Verify checks a message from Shuffle, and returns the shuffled deck.
func (d *Deck) Verify(ctx Context, message []byte) (*Deck, error) {
	ctx = d.bind(ctx)
	out := proofs.Get(ctx.with("verify", message), func() checked { return d.verify(ctx, message) })
	if out.err != nil {
		return nil, out.err
	}
	n := len(d.a)
	return &Deck{d.key, out.points[:n], out.points[n:], slices.Clone(message[:2*n*wordSize])}, nil
}

// verify returns the new a and then b. The numbers below are those of the claims
// in shuffle.go.
func (d *Deck) verify(ctx Context, message []byte) checked {
	n, r := len(d.a), reader{data: message}
	out, columns := list(2*n, r.point), list(n, r.point)
	u := cardWeights(ctx, r.seen(), n)
	t := commitments{r.point(), r.point(), r.point(), r.point(), r.point(), list(n, r.point), list(n, r.point)}
	c := shuffleChallenge(ctx, r.seen())
	s := readExponents(n, r.scalar)

	slots, anchor := fixed().slots[:n], fixed().anchor
	rows, product := identity, one
	cu, minusU := make([]*scalar, n), make([]*scalar, n)
	for j := range n {
		rows = add(rows, sub(columns[j], slots[j]))
		product = times(product, u[j])
		cu[j], minusU[j] = times(c, u[j]), neg(s.u[j])
	}

	// The weights hash the responses too. They are the same for every verifier,
	// yet the prover cannot fit errors to them so that the errors cancel.
	b := batch{dice: ctx.with("batch", message).dice(), index: make(map[*point]int, 8*n)}
	b.equation(t.rows).plus(c, rows).minus(s.rows, generator)                                                // 1
	b.equation(t.product).plus(c, t.chain[n-1]).minus(times(c, product), anchor).minus(s.product, generator) // 2
	b.equation(t.matrix).plusAll(cu, columns).plusAll(minusU, slots).minus(s.matrix, generator)              // 3
	b.equation(t.a).plusAll(cu, d.a).plusAll(minusU, out[:n]).plus(s.cards, generator)                       // 4
	b.equation(t.b).plusAll(cu, d.b).plusAll(minusU, out[n:]).plus(s.cards, d.key.y())                       // 4
	last := anchor
	for i, link := range t.chain {
		b.equation(t.links[i]).plus(c, link).minus(s.u[i], last).minus(s.links[i], generator) // 5
		last = link
	}
	return checked{out, r.finish(equal(publicSum(b.scalars, b.points), identity))}
}

// batch adds up equations of the form "this sum of points is zero", each times
// a random weight. One multiplication then checks them all.
type batch struct {
	dice    *Dice
	weight  *scalar
	index   map[*point]int // a point that is in many equations is multiplied once
	scalars []*scalar
	points  []*point
}

// equation starts a new sum with p.
func (b *batch) equation(p *point) *batch {
	b.weight = b.dice.weight()
	return b.plus(one, p)
}

func (b *batch) plus(s *scalar, p *point) *batch {
	s = times(b.weight, s)
	if i, ok := b.index[p]; ok {
		b.scalars[i] = plus(b.scalars[i], s)
		return b
	}
	b.index[p] = len(b.points)
	b.scalars, b.points = append(b.scalars, s), append(b.points, p)
	return b
}

func (b *batch) minus(s *scalar, p *point) *batch { return b.plus(neg(s), p) }

func (b *batch) plusAll(s []*scalar, p []*point) *batch {
	for i := range s {
		b.plus(s[i], p[i])
	}
	return b
}
