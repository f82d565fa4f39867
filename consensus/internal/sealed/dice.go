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

func (d *Dice) fill(b []byte) { _, _ = d.stream.Read(b) }

// Below returns a uniform number from 0 to n-1. n must be positive.
func (d *Dice) Below(n int) int {
	// The values above the last whole multiple of n would favour low numbers.
	limit := math.MaxUint64 - math.MaxUint64%uint64(n)
	for {
		var b [8]byte
		d.fill(b[:])
		if v := binary.BigEndian.Uint64(b[:]); v < limit {
			return int(v % uint64(n))
		}
	}
}

func (d *Dice) scalar() *scalar {
	var wide [64]byte
	d.fill(wide[:])
	return new(scalar).FromUniformBytes(wide[:])
}

// weight returns a 128-bit scalar. That is enough to fold many equations into
// one, and costs half as much to multiply by.
func (d *Dice) weight() *scalar {
	var wide [64]byte
	d.fill(wide[:16])
	return new(scalar).FromUniformBytes(wide[:])
}

// point returns a point whose logarithm nobody knows.
func (d *Dice) point() *point {
	var wide [64]byte
	d.fill(wide[:])
	return new(point).FromUniformBytes(wide[:])
}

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
