package sealed

import (
	"crypto/sha256"
	"crypto/sha3"
	"encoding/binary"
	"fmt"
	"slices"

	r255 "github.com/gtank/ristretto255"
)

// unbatched is a second verifier of shuffles. It shares no code with the
// package: it decodes and hashes for itself, and checks the equations one by
// one with plain multiplications. It returns the names of those that fail.
func unbatched(ctx [32]byte, y, old, message []byte) []string {
	n := len(old) / 64
	if len(message) != 32*(7*n+9) {
		return []string{"encoding"}
	}
	var p []*r255.Element
	var s []*r255.Scalar
	for i, word := range slices.Collect(slices.Chunk(slices.Concat(y, old, message), 32)) {
		var err error
		if i < 7*n+6 {
			p = append(p, r255.NewElement())
			err = p[i].Decode(word)
		} else {
			s = append(s, r255.NewScalar())
			err = s[len(s)-1].Decode(word)
		}
		if err != nil {
			return []string{"encoding"}
		}
	}
	take := func(count int) []*r255.Element {
		taken := p[:count]
		p = p[count:]
		return taken
	}
	key, oldA, oldB, newA, newB := take(1)[0], take(n), take(n), take(n), take(n)
	columns, t, chain, links := take(n), take(5), take(n), take(n)
	sLinks, sU := s[4:4+n], s[4+n:]

	base := refHash([32]byte{}, "lanset sealed constants 1")
	anchor := r255.NewElement().FromUniformBytes(refWords(refHash(base, "anchor"), 1)[0])
	var slots []*r255.Element
	for _, wide := range refWords(refHash(base, "slots"), n) {
		slots = append(slots, r255.NewElement().FromUniformBytes(wide))
	}
	ctx = refHash(ctx, "shuffle", y, old)
	var u []*r255.Scalar
	for _, wide := range refWords(refHash(ctx, "u", message[:32*3*n]), n) {
		u = append(u, r255.NewScalar().FromUniformBytes(wide))
	}
	c := r255.NewScalar().FromUniformBytes(refWords(refHash(ctx, "challenge", message[:32*(5*n+5)]), 1)[0])

	g := r255.NewElement().Base()
	scale := func(s *r255.Scalar, p *r255.Element) *r255.Element { return r255.NewElement().ScalarMult(s, p) }
	sum := func(start *r255.Element, s []*r255.Scalar, p []*r255.Element) *r255.Element {
		for i := range s {
			start = r255.NewElement().Add(start, scale(s[i], p[i]))
		}
		return start
	}
	var failed []string
	check := func(name string, response, commitment, claim *r255.Element) {
		if response.Equal(r255.NewElement().Add(commitment, scale(c, claim))) != 1 {
			failed = append(failed, name)
		}
	}

	rows, product := r255.NewElement(), anchor
	for j := range n {
		rows.Add(rows, columns[j]).Subtract(rows, slots[j])
		product = scale(u[j], product)
	}
	negated := r255.NewScalar().Negate(s[3])
	check("rows", scale(s[0], g), t[0], rows)
	check("product", scale(s[1], g), t[1], r255.NewElement().Subtract(chain[n-1], product))
	check("matrix", sum(scale(s[2], g), sU, slots), t[2], sum(r255.NewElement(), u, columns))
	check("a", sum(scale(negated, g), sU, newA), t[3], sum(r255.NewElement(), u, oldA))
	check("b", sum(scale(negated, key), sU, newB), t[4], sum(r255.NewElement(), u, oldB))
	for i, before := range append([]*r255.Element{anchor}, chain[:n-1]...) {
		check(fmt.Sprint("link ", i), r255.NewElement().Add(scale(sLinks[i], g), scale(sU[i], before)), links[i], chain[i])
	}
	return failed
}

func refHash(ctx [32]byte, label string, parts ...[]byte) [32]byte {
	data := append(binary.BigEndian.AppendUint64(ctx[:], uint64(len(label))), label...)
	for _, part := range parts {
		data = append(binary.BigEndian.AppendUint64(data, uint64(len(part))), part...)
	}
	return sha256.Sum256(data)
}

func refWords(seed [32]byte, n int) [][]byte {
	return slices.Collect(slices.Chunk(sha3.SumSHAKE128(seed[:], 64*n), 64))
}
