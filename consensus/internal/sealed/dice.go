package sealed

import (
	"crypto/sha3"
	"encoding/binary"
	"math"
)

// Dice stretches a seed into as many random values as are wanted. It is
// SHAKE128 rather than math/rand, whose ranges may change between Go releases:
// a transcript must deal the same cards for ever.
type Dice struct{ stream *sha3.SHAKE }

// NewDice returns the dice that a seed determines.
func NewDice(seed [32]byte) *Dice {
	stream := sha3.NewSHAKE128()
	_, _ = stream.Write(seed[:]) // a hash never fails
	return &Dice{stream}
}

// next returns n random bytes, and then zeros up to the 64 that the group takes.
func (d *Dice) next(n int) []byte {
	wide := make([]byte, 64)
	_, _ = d.stream.Read(wide[:n])
	return wide
}

// Below returns a uniform number from 0 to n-1. n must be positive.
func (d *Dice) Below(n int) int {
	// The values above the last whole multiple of n would favour low numbers.
	limit := math.MaxUint64 - math.MaxUint64%uint64(n)
	for {
		if v := binary.BigEndian.Uint64(d.next(8)); v < limit {
			return int(v % uint64(n))
		}
	}
}

func (d *Dice) scalar() *scalar { return new(scalar).FromUniformBytes(d.next(64)) }

// weight returns a 128-bit scalar. That is enough to fold many equations into
// one, and costs half as much to multiply by.
func (d *Dice) weight() *scalar { return new(scalar).FromUniformBytes(d.next(16)) }

// point returns a point whose logarithm nobody knows.
func (d *Dice) point() *point { return new(point).FromUniformBytes(d.next(64)) }

// permutation shuffles the numbers from 0 to n-1, by Fisher-Yates.
func (d *Dice) permutation(n int) []int {
	order := make([]int, n)
	for i := range order {
		j := d.Below(i + 1)
		order[i] = order[j]
		order[j] = i
	}
	return order
}
