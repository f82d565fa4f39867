package sealed

import "slices"

// The proof of a shuffle is Terelius and Wikström's, as set out by Haenni,
// Locher, Koenig and Dubuis in "Pseudo-Code Algorithms for Verifiable
// Re-Encryption Mix-Nets".
//
// The shuffler commits to a matrix, one point for each column. The verifier
// picks a random scalar u[j] for each old card, and the matrix turns those into
// u'[i]. The shuffler then proves, in zero knowledge, that:
//
//  1. each row of the matrix adds up to 1;
//  2. the u' have the same product as the u, which with (1) makes the matrix a
//     permutation; a chain of commitments builds that product up;
//  3. the u' really are the matrix applied to the u;
//  4. the new cards weighted by u' re-encrypt the old ones weighted by u; and
//  5. each link of the chain multiplies the one before by its u'.
//
// A message holds the new deck, the columns, the commitments and the responses.

// commitments is the prover's first move, named by the claim that each serves.
type commitments struct {
	rows, product, matrix, a, b *point
	chain, links                []*point
}

// exponents holds one scalar for each secret in the claims: the secrets
// themselves, or their nonces, or the responses nonce + challenge·secret.
type exponents struct {
	rows, product, matrix, cards *scalar
	links, u                     []*scalar
}

func readExponents(n int, next func() *scalar) exponents {
	return exponents{next(), next(), next(), next(), list(n, next), list(n, next)}
}

func (e exponents) all() []*scalar {
	return slices.Concat([]*scalar{e.rows, e.product, e.matrix, e.cards}, e.links, e.u)
}

// Shuffle returns the deck permuted and re-encrypted, and the message that
// gives it to the others with its proof.
func (d *Deck) Shuffle(ctx Context, secret Secret) (*Deck, []byte) {
	s := d.newShuffler(ctx, secret)
	out := s.mix()
	return out, s.respond(s.commit(out))
}

// shuffler is one shuffle in the making.
type shuffler struct {
	in     *Deck
	ctx    Context
	dice   *Dice
	order  []int     // new card i is old card order[i]
	blinds []*scalar // by new card: its re-encryption

	message         []byte
	secrets, nonces exponents
}

func (d *Deck) newShuffler(ctx Context, secret Secret) *shuffler {
	ctx = d.bind(ctx)
	dice, n := ctx.with("secrets", secret[:]).dice(), len(d.a)
	return &shuffler{in: d, ctx: ctx, dice: dice, order: dice.permutation(n), blinds: list(n, dice.scalar)}
}

func (s *shuffler) mix() *Deck {
	var a, b []*point
	for i, j := range s.order {
		a = append(a, add(s.in.a[j], mulG(s.blinds[i])))
		b = append(b, add(s.in.b[j], mul(s.blinds[i], s.in.key.y())))
	}
	return newDeck(s.in.key, a, b)
}

func (s *shuffler) commit(out *Deck) commitments {
	n := len(s.order)
	slots := fixed().slots[:n]

	// Column j commits to the slot that old card j moves to.
	r := list(n, s.dice.scalar)
	columns := make([]*point, n)
	for j := range columns {
		columns[j] = mulG(r[j])
	}
	for i, j := range s.order {
		columns[j] = add(columns[j], slots[i])
	}
	s.message = encode(slices.Clone(out.encoded), columns...)
	u := cardWeights(s.ctx, s.message, n)

	x := exponents{rows: zero, product: zero, matrix: dot(r, u), links: list(n, s.dice.scalar)}
	w := readExponents(n, s.dice.scalar)
	var t commitments
	last := fixed().anchor
	for i, j := range s.order {
		x.u = append(x.u, u[j])
		x.rows = plus(x.rows, r[i])
		x.product = plus(x.links[i], times(u[j], x.product))
		t.links = append(t.links, add(mulG(w.links[i]), mul(w.u[i], last)))
		last = add(mulG(x.links[i]), mul(u[j], last))
		t.chain = append(t.chain, last)
	}
	x.cards = dot(s.blinds, x.u)
	t.rows, t.product = mulG(w.rows), mulG(w.product)
	t.matrix = add(secretSum(w.u, slots), mulG(w.matrix))
	t.a = sub(secretSum(w.u, out.a), mulG(w.cards))
	t.b = sub(secretSum(w.u, out.b), mul(w.cards, out.key.y()))
	s.secrets, s.nonces = x, w
	return t
}

func (s *shuffler) respond(t commitments) []byte {
	message := encode(s.message, t.rows, t.product, t.matrix, t.a, t.b)
	message = encode(encode(message, t.chain...), t.links...)
	c, secrets := shuffleChallenge(s.ctx, message), s.secrets.all()
	for i, nonce := range s.nonces.all() {
		message = encode(message, plus(nonce, times(c, secrets[i])))
	}
	return message
}

// cardWeights draws the u, once the new deck and the columns are fixed.
func cardWeights(ctx Context, message []byte, n int) []*scalar {
	return list(n, ctx.with("u", message).dice().scalar)
}

// shuffleChallenge draws the challenge, once the commitments are fixed too.
func shuffleChallenge(ctx Context, message []byte) *scalar {
	return ctx.with("challenge", message).dice().scalar()
}
