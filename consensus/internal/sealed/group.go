package sealed

import (
	"encoding/binary"

	"github.com/gtank/ristretto255"
)

// The library writes each result into a receiver, and some of its methods go
// wrong with a used one. These wrappers always return a new value, and no point
// or scalar in this package is changed once it is made.
type (
	point  = ristretto255.Element
	scalar = ristretto255.Scalar
)

// wordSize is the length of an encoded point or scalar.
const wordSize = 32

var (
	generator = ristretto255.NewElement().Base()
	identity  = ristretto255.NewElement()
	zero      = number(0)
	one       = number(1)
)

func add(p, q *point) *point         { return new(point).Add(p, q) }
func sub(p, q *point) *point         { return new(point).Subtract(p, q) }
func mul(s *scalar, p *point) *point { return new(point).ScalarMult(s, p) }
func mulG(s *scalar) *point          { return new(point).ScalarBaseMult(s) }
func equal(p, q *point) bool         { return p.Equal(q) == 1 }

// secretSum is Σ s[i]·p[i], in a time that does not depend on s.
func secretSum(s []*scalar, p []*point) *point {
	return ristretto255.NewElement().MultiScalarMult(s, p)
}

// publicSum is the same sum, faster, for scalars that are no secret.
func publicSum(s []*scalar, p []*point) *point {
	return ristretto255.NewElement().VarTimeMultiScalarMult(s, p)
}

func plus(a, b *scalar) *scalar  { return new(scalar).Add(a, b) }
func minus(a, b *scalar) *scalar { return new(scalar).Subtract(a, b) }
func times(a, b *scalar) *scalar { return new(scalar).Multiply(a, b) }
func neg(a *scalar) *scalar      { return new(scalar).Negate(a) }

// number turns a non-negative int into a scalar.
func number(n int) *scalar {
	var wide [64]byte
	binary.LittleEndian.PutUint64(wide[:], uint64(n))
	return new(scalar).FromUniformBytes(wide[:])
}

// dot is Σ a[i]·b[i].
func dot(a, b []*scalar) *scalar {
	sum := zero
	for i := range a {
		sum = plus(sum, times(a[i], b[i]))
	}
	return sum
}

// encode appends points or scalars to a message.
func encode[T interface{ Encode([]byte) []byte }](data []byte, values ...T) []byte {
	for _, value := range values {
		data = value.Encode(data)
	}
	return data
}

// reader decodes untrusted bytes. After a bad or missing word it yields zeros,
// so a caller reads and checks all that it expects, and then asks finish, once.
type reader struct {
	data []byte
	at   int
	bad  bool
}

func (r *reader) word() []byte {
	if r.bad = r.bad || len(r.data)-r.at < wordSize; r.bad {
		return make([]byte, wordSize)
	}
	r.at += wordSize
	return r.data[r.at-wordSize : r.at]
}

func (r *reader) point() *point {
	p := ristretto255.NewElement()
	if word := r.word(); r.bad || p.Decode(word) != nil {
		r.bad = true
	}
	return p
}

func (r *reader) scalar() *scalar {
	s := new(scalar)
	if s.Decode(r.word()) != nil {
		r.bad = true
	}
	return s
}

// seen returns the bytes read so far, for hashing without encoding them again.
func (r *reader) seen() []byte { return r.data[:r.at] }

// finish says what is wrong with the message, given whether its proof holds.
func (r *reader) finish(proved bool) error {
	switch {
	case r.bad || r.at != len(r.data):
		return ErrMalformed
	case !proved:
		return ErrProof
	}
	return nil
}

// list collects n results of next.
func list[T *point | *scalar](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}
