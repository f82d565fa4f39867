package engine

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"lanset/engine/internal/pack"
)

// shuffle is Classic where the cards change places after each set.
type shuffle struct{ classic }

// take also moves every card to the slot of another. The order comes from a hash of the
// race and the card, so it is the same on every machine.
func (s *shuffle) take(mv move) {
	s.classic.take(mv)
	was, order, lot := slices.Clone(s.board), pack.Lying(s.board), map[Card][]byte{}
	for _, card := range order {
		digest := sha256.Sum256(fmt.Append(nil, s.races.current, card))
		lot[card] = digest[:]
	}
	slices.SortFunc(order, func(a, b Card) int { return bytes.Compare(lot[a], lot[b]) })
	for i, card := range order {
		s.board[slices.Index(was, card)] = order[(i+1)%len(order)]
	}
}
