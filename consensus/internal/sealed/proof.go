package sealed

// proof shows knowledge of an x with image = x·base for each of some pairs,
// without giving x away. With one pair it is Schnorr's proof. With two it is
// Chaum and Pedersen's, that two logarithms are equal.
type proof struct{ challenge, response *scalar }

type pair struct{ base, image *point }

func prove(ctx Context, x *scalar, pairs ...pair) proof {
	ctx = bind(ctx, pairs)
	nonce := ctx.with("nonce", x.Encode(nil)).dice().scalar()
	var commitments []byte
	for _, p := range pairs {
		commitments = encode(commitments, mul(nonce, p.base))
	}
	c := ctx.with("challenge", commitments).dice().scalar()
	return proof{c, minus(nonce, times(c, x))}
}

// holds works back to the prover's commitments, and checks that they hash to
// the challenge.
func (pr proof) holds(ctx Context, pairs ...pair) bool {
	var commitments []byte
	for _, p := range pairs {
		commitment := publicSum([]*scalar{pr.response, pr.challenge}, []*point{p.base, p.image})
		commitments = encode(commitments, commitment)
	}
	return bind(ctx, pairs).with("challenge", commitments).dice().scalar().Equal(pr.challenge) == 1
}

func bind(ctx Context, pairs []pair) Context {
	var statement []byte
	for _, p := range pairs {
		statement = encode(statement, p.base, p.image)
	}
	return ctx.with("logarithm", statement)
}

func (pr proof) appendTo(data []byte) []byte { return encode(data, pr.challenge, pr.response) }

func (r *reader) proof() proof { return proof{r.scalar(), r.scalar()} }
