package sealed

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func giveShares(t *testing.T, shares []*KeyShare, group []int, locks ...*Lock) {
	key := locks[0].key
	for _, m := range group {
		require.NoError(t, key.AddShares(testCtx, m, locks, key.MakeShares(testCtx, shares[m], locks)))
	}
}

func maskOf(t *testing.T, owner int, position byte) *Mask {
	masks, err := ReadMasks(testCtx, []byte{position}, MakeMasks(testCtx, secretOf(owner), []byte{position}))
	require.NoError(t, err)
	return masks[0]
}

func TestAnyMajorityOpensACard(t *testing.T) {
	deck, shares := shuffled(t, 5, 4)
	faces := decrypt(deck, pool(deck.key, shares, []int{0, 1, 2}))
	for _, group := range groups(5) {
		public, private := deck.Lock(1, nil), deck.Lock(2, maskOf(t, 0, 2))
		giveShares(t, shares, group, public, private)
		giveShares(t, shares, group[:1], public, private) // a repeat counts for nothing
		first, err := public.Open(nil)
		if len(group) < 3 {
			assert.Error(t, err)
			continue
		}
		require.NoError(t, err)
		second, err := private.Open(Unmask(testCtx, secretOf(0), 2))
		require.NoError(t, err)
		assert.Equal(t, faces[1:3], []int{first, second})
	}
}

func TestFalseShares(t *testing.T) {
	deck, shares := shuffled(t, 3, 4)
	key, locks := deck.key, []*Lock{deck.Lock(0, nil), deck.Lock(1, nil)}
	x := shares[0].x
	// forge proves as well as it can that these are member 0's shares.
	forge := func(first, second *point) []byte {
		data := encode(nil, first, second)
		ctx, weights, base := foldBases(testCtx, locks, key.public(0), data)
		image := publicSum(weights, []*point{first, second})
		return prove(ctx, x, pair{generator, key.public(0)}, pair{base, image}).appendTo(data)
	}
	first, second := mul(x, locks[0].base), mul(x, locks[1].base)
	_, w, _ := foldBases(testCtx, locks, key.public(0), encode(nil, first, second))
	for name, data := range map[string][]byte{
		"errors fitted to weights": forge(sub(first, mulG(w[1])), add(second, mulG(w[0]))),
		"one is wrong":             forge(first, add(second, generator)),
		"errors that add up to 0":  forge(sub(first, generator), add(second, generator)),
		"swapped":                  forge(second, first),
		"another key share":        key.MakeShares(testCtx, &KeyShare{0, shares[1].x}, locks),
		"another member's":         key.MakeShares(testCtx, shares[1], locks),
		"another context's":        key.MakeShares(testCtx.By([32]byte{}), shares[0], locks),
	} {
		assert.ErrorIs(t, key.AddShares(testCtx, 0, locks, data), ErrProof, name)
		assert.True(t, locks[0].Needs(0), name)
	}
	assert.NoError(t, key.AddShares(testCtx, 0, locks, forge(first, second)))
}

func TestMaskCannotAimAtAnotherCard(t *testing.T) {
	deck, _ := shuffled(t, 1, 4)
	aimed, positions := sub(deck.a[3], deck.a[0]), []byte{0, 1}
	// The second mask cancels the first, under even weights or foreseen ones.
	_, foreseen := maskWeights(testCtx, positions, nil)
	for _, w := range [][]*scalar{{one, one}, foreseen} {
		second := mul(new(scalar).Invert(w[1]), sub(generator, mul(w[0], aimed)))
		data := encode(nil, aimed, second)
		ctx, _ := maskWeights(testCtx, positions, data)
		_, err := ReadMasks(testCtx, positions, prove(ctx, one, pair{generator, generator}).appendTo(data))
		assert.ErrorIs(t, err, ErrProof)
	}

	honest := MakeMasks(testCtx, secretOf(0), positions)
	_, err := ReadMasks(testCtx, []byte{0, 2}, honest)
	assert.ErrorIs(t, err, ErrProof, "another position")
	_, err = ReadMasks(testCtx.By([32]byte{}), positions, honest)
	assert.ErrorIs(t, err, ErrProof, "another owner")
}

func TestOnlyItsOwnSecretUnmasksACard(t *testing.T) {
	deck, shares := shuffled(t, 1, 4)
	l := deck.Lock(0, maskOf(t, 0, 0))
	giveShares(t, shares, []int{0}, l)
	for _, unmask := range [][]byte{Unmask(testCtx, secretOf(1), 0), Unmask(testCtx, secretOf(0), 1), make([]byte, UnmaskSize)} {
		_, err := l.Open(unmask)
		assert.ErrorIs(t, err, ErrProof)
	}
	_, err := l.Open(nil)
	assert.ErrorIs(t, err, ErrMalformed)
}

// Each group pools its key shares and tries them on the deck, and on the
// published shares of a private card. The majorities show that the attack works.
func TestMinorityDecryptsNothing(t *testing.T) {
	deck, shares := shuffled(t, 5, 6)
	private := deck.Lock(0, maskOf(t, 0, 0))
	giveShares(t, shares, []int{0, 1, 2}, private)
	masked := sub(private.b, publicSum(deck.key.lagrange(private.members), private.shares))
	_, ok := faceOf(masked)
	assert.False(t, ok, "a spectator")

	for _, group := range groups(5) {
		x, majority := pool(deck.key, shares, group), len(group) >= 3
		assert.Equal(t, majority, len(decrypt(deck, x)) > 0, "%v", group)
		_, ok := faceOf(add(masked, mul(x, private.mask)))
		assert.Equal(t, majority, ok, "%v", group)
	}
}

// A proof is checked on what the reader yields, so that must be harmless whatever it was given.
func TestWordsThatEncodeNothingAreMalformed(t *testing.T) {
	c := parted(t, 3)
	deck, _ := shuffled(t, 3, 1)
	for words := range 17 {
		data := bytes.Repeat([]byte{0xff}, words*wordSize)
		_, complaint := c.Judge(0, data)
		_, masks := ReadMasks(testCtx, []byte{0}, data)
		_, shuffle := deck.Verify(testCtx, data)
		shares := deck.key.AddShares(testCtx, 0, []*Lock{deck.Lock(0, nil)}, data)
		for _, err := range []error{complaint, masks, shuffle, shares, c.AddPledge(0, data), c.AddPart(0, data), deck.key.AddPublished(0, data)} {
			assert.ErrorIs(t, err, ErrMalformed, "%d words", words)
		}
	}
}
