package sealed

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shuffled returns a deck that has been shuffled once, and its key's shares.
func shuffled(t testing.TB, members, size int) (*Deck, []*KeyShare) {
	key, shares := makeKey(t, members)
	deck, _ := NewDeck(key, size).Shuffle(testCtx, secretOf(0))
	return deck, shares
}

// failures has both verifiers check a shuffle, and requires that they agree.
func failures(t *testing.T, ctx Context, in *Deck, message []byte) []string {
	t.Helper()
	failed := unbatched(ctx, in.key.y().Encode(nil), in.encoded, message)
	_, err := in.Verify(ctx, message)
	require.Equal(t, len(failed) == 0, err == nil, "unbatched: %v; batched: %v", failed, err)
	return failed
}

// decrypt opens what it can of a deck with a guess at the key's secret.
func decrypt(d *Deck, x *scalar) []int {
	var faces []int
	for i := range d.a {
		if face, ok := faceOf(sub(d.b[i], mul(x, d.a[i]))); ok {
			faces = append(faces, face)
		}
	}
	return faces
}

func TestHonestShuffle(t *testing.T) {
	for _, size := range []int{1, 2, 27, 81} {
		key, shares := makeKey(t, 1)
		deck := NewDeck(key, size)
		faces := decrypt(deck, shares[0].x)
		require.Len(t, faces, size)
		for m := range 2 {
			out, message := deck.Shuffle(testCtx, secretOf(m))
			assert.Empty(t, failures(t, testCtx, deck, message))
			got, err := deck.Verify(testCtx, message)
			require.NoError(t, err)
			assert.Equal(t, out.encoded, got.encoded)
			assert.ElementsMatch(t, faces, decrypt(got, shares[0].x))
			if size > 2 {
				assert.NotEqual(t, decrypt(deck, shares[0].x), decrypt(got, shares[0].x))
			}
			deck = got
		}
	}
}

// A wrong commitment, hashed into an otherwise honest proof, breaks just one
// equation. So a verifier that skipped any of them would fail here.
func TestEveryEquationIsChecked(t *testing.T) {
	const size = 4
	deck, _ := shuffled(t, 1, size)
	cases := map[string]func(*commitments) **point{
		"rows":    func(c *commitments) **point { return &c.rows },
		"product": func(c *commitments) **point { return &c.product },
		"matrix":  func(c *commitments) **point { return &c.matrix },
		"a":       func(c *commitments) **point { return &c.a },
		"b":       func(c *commitments) **point { return &c.b },
	}
	for i := range size {
		cases[fmt.Sprint("link ", i)] = func(c *commitments) **point { return &c.links[i] }
	}
	for name, field := range cases {
		s := deck.newShuffler(testCtx, secretOf(1))
		c := s.commit(s.mix())
		*field(&c) = add(*field(&c), generator)
		assert.Equal(t, []string{name}, failures(t, testCtx, deck, s.respond(c)))
	}
}

func TestErrorsCannotCancelInTheBatch(t *testing.T) {
	const size = 4
	deck, _ := shuffled(t, 1, size)
	_, message := deck.Shuffle(testCtx, secretOf(1))
	at := (5*size + 5) * wordSize
	// These errors would cancel under even weights, or ones that could be foreseen.
	foresee := func(data []byte) []*scalar { return list(2, deck.bind(testCtx).with("batch", data).dice().weight) }
	for _, w := range [][]*scalar{{one, one}, foresee(message), foresee(message[:at])} {
		r := reader{data: message[at:]}
		forged := encode(slices.Clone(message[:at]), plus(r.scalar(), w[1]), minus(r.scalar(), w[0]))
		forged = append(forged, message[len(forged):]...)
		assert.Equal(t, []string{"rows", "product"}, failures(t, testCtx, deck, forged))
	}
}

func TestStackedDeckIsCaught(t *testing.T) {
	deck, _ := shuffled(t, 1, 6)
	faces := fixed().faces
	for name, stack := range map[string]func(s *shuffler, a, b []*point){
		"a card twice":             func(_ *shuffler, a, b []*point) { a[1], b[1] = a[0], b[0] },
		"a card from outside":      func(_ *shuffler, a, b []*point) { a[0], b[0] = identity, faces[50] },
		"halves swapped":           func(_ *shuffler, _, b []*point) { b[0], b[1] = b[1], b[0] },
		"changes that add up to 0": func(_ *shuffler, _, b []*point) { b[0], b[1] = add(b[0], faces[0]), sub(b[1], faces[0]) },
		"cards swapped": func(_ *shuffler, a, b []*point) {
			a[0], b[0], a[1], b[1] = a[1], b[1], a[0], b[0]
		},
		"a proof to match a card twice": func(s *shuffler, a, b []*point) {
			a[1], b[1], s.order[1], s.blinds[1] = a[0], b[0], s.order[0], s.blinds[0]
		},
	} {
		s := deck.newShuffler(testCtx, secretOf(1))
		out := s.mix()
		stack(s, out.a, out.b)
		message := s.respond(s.commit(newDeck(deck.key, out.a, out.b)))
		assert.NotEmpty(t, failures(t, testCtx, deck, message), name)
	}
}

func TestEveryWordOfAShuffleCounts(t *testing.T) {
	const size = 3
	deck, _ := shuffled(t, 1, size)
	_, message := deck.Shuffle(testCtx, secretOf(1))
	for word := range len(message) / wordSize {
		forged := bump(message, word)
		if word < 5*size+5 {
			copy(forged[word*wordSize:], generator.Encode(nil))
		}
		failed := failures(t, testCtx, deck, forged)
		assert.NotEmpty(t, failed, "word %d", word)
		assert.NotContains(t, failed, "encoding")
	}
	assert.Equal(t, []string{"encoding"}, failures(t, testCtx, deck, message[1:]))
}

func TestShuffleIsBoundToItsStatement(t *testing.T) {
	deck, _ := shuffled(t, 1, 3)
	_, message := deck.Shuffle(testCtx, secretOf(1))
	for _, ctx := range []Context{
		NewContext([32]byte{2}, 1, 1), NewContext([32]byte{1}, 2, 1), NewContext([32]byte{1}, 1, 2), testCtx.By([32]byte{}),
	} {
		assert.NotEmpty(t, failures(t, ctx, deck, message))
	}
	otherKey, _ := makeKey(t, 2)
	assert.NotEmpty(t, failures(t, testCtx, newDeck(otherKey, deck.a, deck.b), message))
	assert.NotEmpty(t, failures(t, testCtx, NewDeck(deck.key, 3), message))
}

func FuzzVerify(f *testing.F) {
	deck, _ := shuffled(f, 1, 2)
	_, message := deck.Shuffle(testCtx, secretOf(1))
	f.Add(message)
	f.Add(make([]byte, len(message)))
	f.Fuzz(func(t *testing.T, data []byte) {
		assert.Equal(t, slices.Equal(data, message), len(failures(t, testCtx, deck, data)) == 0)
	})
}

func BenchmarkShuffle(b *testing.B) {
	deck, _ := shuffled(b, 8, 81)
	for b.Loop() {
		deck.Shuffle(testCtx, secretOf(1))
	}
}

func BenchmarkVerify(b *testing.B) {
	deck, _ := shuffled(b, 8, 81)
	_, message := deck.Shuffle(testCtx, secretOf(1))
	for b.Loop() {
		_, err := deck.Verify(testCtx, message)
		require.NoError(b, err)
	}
}
