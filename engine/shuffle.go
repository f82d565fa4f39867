package engine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// shuffle is Classic where the cards change places after each set.
type shuffle struct{ classic }

func (s *shuffle) plan(mv move) (effect, error) {
	return s.judgeCards(mv, func() {
		s.take(mv)
		s.mix()
	})
}

// mix moves every card to the slot of another. The order comes from a hash of the
// race and the card, so it is the same on every machine.
func (s *shuffle) mix() {
	was := slices.Clone(s.board)
	lot := map[Card]string{}
	for _, card := range was {
		if card != NoCard {
			digest := sha256.Sum256(fmt.Append(nil, s.races.current, card))
			lot[card] = string(digest[:])
		}
	}
	order := slices.SortedFunc(maps.Keys(lot), func(a, b Card) int { return cmp.Compare(lot[a], lot[b]) })
	for i, card := range order {
		s.board[slices.Index(was, card)] = order[(i+1)%len(order)]
	}
}
