package sealed

import (
	"errors"
	"slices"
)

// Lock collects the decryption shares of one card. Each is a member's key
// share times the base, and enough of them combine to D = x·base.
type Lock struct {
	key     *Key
	mask    *Mask
	base    *point // A, or A + Z
	encoded []byte // base
	b       *point

	members []int
	shares  []*point
}

// Lock starts to open the card at a position: for the owner of a mask or, if
// mask is nil, for all.
func (d *Deck) Lock(position int, mask *Mask) *Lock {
	base := d.a[position]
	if mask != nil {
		base = add(base, mask)
	}
	return &Lock{key: d.key, mask: mask, base: base, encoded: base.Encode(nil), b: d.b[position]}
}

// Ready reports whether the lock has enough shares. A nil lock has not.
func (l *Lock) Ready() bool { return l != nil && len(l.shares) == len(l.key.terms) }

// Needs reports whether a share from this member would help.
func (l *Lock) Needs(member int) bool { return !l.Ready() && !slices.Contains(l.members, member) }

// foldBases draws a weight for each lock, once its share is fixed, and sums the
// bases by them. If the shares summed likewise are x times that, each is right.
func foldBases(ctx Context, locks []*Lock, public *point, shares []byte) (Context, []*scalar, *point) {
	var bases []*point
	for _, l := range locks {
		bases = append(bases, l.base)
	}
	ctx = ctx.with("shares", public.Encode(nil), encodeBases(locks), shares)
	weights := list(len(locks), ctx.dice().weight)
	return ctx, weights, publicSum(weights, bases)
}

// MakeShares returns a member's share for each lock, and one proof for them all.
func (k *Key) MakeShares(ctx Context, own *KeyShare, locks []*Lock) []byte {
	var data []byte
	for _, l := range locks {
		data = encode(data, mul(own.x, l.base))
	}
	public := k.public(own.member)
	ctx, _, base := foldBases(ctx, locks, public, data)
	return prove(ctx, own.x, pair{generator, public}, pair{base, mul(own.x, base)}).appendTo(data)
}

// AddShares checks a message from MakeShares, and gives each share to its lock
// if that still needs it.
func (k *Key) AddShares(ctx Context, member int, locks []*Lock, data []byte) error {
	public := k.public(member)
	statement := ctx.with("check shares", public.Encode(nil), encodeBases(locks), data)
	shares := proofs.Get(statement, func() checked { return checkShares(ctx, public, locks, data) })
	if shares.err != nil {
		return shares.err
	}
	for i, l := range locks {
		if l.Needs(member) {
			l.members, l.shares = append(l.members, member), append(l.shares, shares.points[i])
		}
	}
	return nil
}

func checkShares(ctx Context, public *point, locks []*Lock, data []byte) checked {
	r := reader{data: data}
	shares := list(len(locks), r.point)
	ctx, weights, base := foldBases(ctx, locks, public, r.seen())
	proved := r.proof().holds(ctx, pair{generator, public}, pair{base, publicSum(weights, shares)})
	return checked{shares, r.finish(proved)}
}

func encodeBases(locks []*Lock) (encoded []byte) {
	for _, l := range locks {
		encoded = append(encoded, l.encoded...)
	}
	return encoded
}

// Open returns the card's face, B - D + zY. A masked lock takes its z from
// Unmask, and any other takes nil.
func (l *Lock) Open(unmask []byte) (int, error) {
	if !l.Ready() {
		return 0, errors.New("too few shares")
	}
	face := l.b
	if l.mask != nil {
		r := reader{data: unmask}
		z := r.scalar()
		if err := r.finish(equal(mulG(z), l.mask)); err != nil {
			return 0, err
		}
		face = add(face, mul(z, l.key.y()))
	}
	face = sub(face, publicSum(l.key.lagrange(l.members), l.shares))
	n, ok := faceOf(face)
	if !ok {
		return 0, errors.New("the shares open no card")
	}
	return n, nil
}
