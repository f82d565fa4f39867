package sealed

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// vectors returns the fields of each line of one kind.
func vectors(t *testing.T, kind string, count int) [][][]byte {
	text, err := os.ReadFile("testdata/rfc9496.txt")
	require.NoError(t, err)
	var lines [][][]byte
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, kind+" "); ok {
			var fields [][]byte
			for field := range strings.FieldsSeq(rest) {
				data, err := hex.DecodeString(field)
				require.NoError(t, err)
				fields = append(fields, data)
			}
			lines = append(lines, fields)
		}
	}
	require.Len(t, lines, count)
	return lines
}

func TestRFC9496Multiples(t *testing.T) {
	sum := identity
	for n, line := range vectors(t, "multiple", 16) {
		r := reader{data: line[0]}
		s, p := []*scalar{number(n + 3), neg(number(3))}, []*point{generator, generator}
		for _, got := range []*point{sum, r.point(), mulG(number(n)), mul(number(n), generator), secretSum(s, p), publicSum(s, p)} {
			assert.Equal(t, line[0], encode(nil, got))
		}
		assert.NoError(t, r.finish(true))
		sum = add(sum, generator)
	}
}

func TestRFC9496InvalidEncodings(t *testing.T) {
	for _, line := range vectors(t, "invalid", 29) {
		r := reader{data: line[0]}
		r.point()
		assert.ErrorIs(t, r.finish(true), ErrMalformed, "%x", line[0])
	}
}

func TestRFC9496Map(t *testing.T) {
	for _, line := range vectors(t, "map", 11) {
		assert.Equal(t, line[1], encode(nil, new(point).FromUniformBytes(line[0])))
	}
}

func TestReaderTakesOnlyWholeCanonicalScalars(t *testing.T) {
	order := encode(nil, neg(one))
	order[0]++
	for _, data := range [][]byte{nil, make([]byte, 31), make([]byte, 33), order, bytes.Repeat([]byte{0xff}, 32)} {
		r := reader{data: data}
		r.scalar()
		assert.ErrorIs(t, r.finish(true), ErrMalformed, "%x", data)
	}
}

func TestPermutationIsUniform(t *testing.T) {
	const each = 1000
	dice, counts := testCtx.dice(), map[string]float64{}
	for range 24 * each {
		counts[fmt.Sprint(dice.permutation(4))]++
	}
	require.Len(t, counts, 24)
	chiSquare := 0.0
	for _, n := range counts {
		chiSquare += (n - each) * (n - each) / each
	}
	assert.Less(t, chiSquare, 49.7, "a fair shuffle passes 999 times in 1,000")
}

func TestLogarithmProof(t *testing.T) {
	dice := testCtx.dice()
	x, base := dice.scalar(), dice.point()
	first, second := pair{generator, mulG(x)}, pair{base, mul(x, base)}
	pr := prove(testCtx, x, first, second)
	assert.True(t, pr.holds(testCtx, first, second))
	assert.False(t, pr.holds(testCtx.By([32]byte{1}), first, second))
	assert.False(t, proof{pr.challenge, plus(pr.response, one)}.holds(testCtx, first, second))

	wrongFirst, wrongSecond := pair{generator, dice.point()}, pair{base, dice.point()}
	assert.False(t, prove(testCtx, x, wrongFirst, second).holds(testCtx, wrongFirst, second))
	assert.False(t, prove(testCtx, x, first, wrongSecond).holds(testCtx, first, wrongSecond))
}

// One nonce under two challenges would give the secret away.
func TestNonceFollowsTheStatement(t *testing.T) {
	x, nonces := number(7), map[string]bool{}
	for _, ctx := range []Context{testCtx, NewContext([32]byte{9}, 1, 1)} {
		for _, base := range list(2, testCtx.dice().point) {
			pr := prove(ctx, x, pair{generator, mulG(x)}, pair{base, mul(x, base)})
			nonces[plus(pr.response, times(pr.challenge, x)).String()] = true
		}
	}
	assert.Len(t, nonces, 4)
}
