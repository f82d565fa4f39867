package sealed

import (
	"crypto/sha256"
	"encoding/binary"
)

// Context is a running hash of all that a proof is about. Challenges are drawn
// from it (Fiat-Shamir), so a proof made in one context fails in any other.
type Context [32]byte

// NewContext names one deck in one epoch of a table.
func NewContext(table [32]byte, epoch, deck uint64) Context {
	return Context{}.with("lanset sealed 1", table[:], counter(epoch), counter(deck))
}

// By narrows a context to the peer with this public key.
func (c Context) By(author [32]byte) Context { return c.with("author", author[:]) }

// with hashes more into a context. Each part's length goes in too, so that no
// two lists of parts run together the same way.
func (c Context) with(label string, parts ...[]byte) Context {
	h := sha256.New()
	h.Write(c[:])
	for _, part := range append([][]byte{[]byte(label)}, parts...) {
		h.Write(counter(uint64(len(part))))
		h.Write(part)
	}
	return Context(h.Sum(nil))
}

func (c Context) dice() *Dice { return NewDice(c) }

func counter(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }
