package sealed

// Mask is Z = zG, for a z that only a card's owner knows. The members decrypt
// A + Z in place of A, which leaves the card hidden behind zY.
type Mask = point

// UnmaskSize is the length of what Unmask returns.
const UnmaskSize = wordSize

func maskSecret(ctx Context, secret Secret, position byte) *scalar {
	return ctx.with("mask", secret[:], []byte{position}).dice().scalar()
}

// Unmask returns the z of a mask that was made in this context. With it anybody
// can open that one card.
func Unmask(ctx Context, secret Secret, position byte) []byte {
	return maskSecret(ctx, secret, position).Encode(nil)
}

// maskWeights draws a weight for each mask, once all are fixed. To know the
// logarithm of their weighted sum, one must know each.
func maskWeights(ctx Context, positions, masks []byte) (Context, []*scalar) {
	ctx = ctx.with("masks", positions, masks)
	return ctx, list(len(positions), ctx.dice().weight)
}

// MakeMasks returns a mask for each position, and one proof that their maker
// knows every z. Without that an owner could pick Z = A' - A, and have the
// members decrypt any other card A'.
func MakeMasks(ctx Context, secret Secret, positions []byte) []byte {
	var data []byte
	var secrets []*scalar
	for _, position := range positions {
		z := maskSecret(ctx, secret, position)
		secrets, data = append(secrets, z), encode(data, mulG(z))
	}
	ctx, weights := maskWeights(ctx, positions, data)
	sum := dot(weights, secrets)
	return prove(ctx, sum, pair{generator, mulG(sum)}).appendTo(data)
}

// ReadMasks checks a message from MakeMasks. With an error, the masks are not to be used.
func ReadMasks(ctx Context, positions, data []byte) ([]*Mask, error) {
	r := reader{data: data}
	masks := list(len(positions), r.point)
	ctx, weights := maskWeights(ctx, positions, r.seen())
	return masks, r.finish(r.proof().holds(ctx, pair{generator, publicSum(weights, masks)}))
}
