package engine

import (
	"errors"
	"fmt"
	"slices"

	"lanset/engine/game"
	"lanset/engine/internal/pack"
)

// Audit checks that every card of the round is in exactly one place: the deck,
// the board, a hand, or out of play. An error is a bug in this package.
func (m *Match) Audit() error {
	r := m.round
	cards := board(append(pack.Lying(r.board), r.spent...))
	var positions []int
	for _, s := range m.seats {
		for _, c := range s.hand.cards {
			if c.position >= r.dealt || slices.Contains(positions, c.position) {
				return fmt.Errorf("%s holds position %d, which is in the deck or in another hand", s.Name, c.position)
			}
			cards, positions = append(cards, c.card), append(positions, c.position)
		}
	}
	if len(cards) != r.dealt {
		return fmt.Errorf("%d cards were dealt, but %d are accounted for", r.dealt, len(cards))
	}
	if want, _ := m.Want(); slices.ContainsFunc(want.Draws, func(d game.Draw) bool { return d.Position >= want.Size }) {
		return errors.New("more cards are asked for than the deck holds")
	}
	for i, card := range cards {
		if card != NoCard && (!slices.Contains(m.rules.deck().Cards, card) || cards[:i].has(card)) {
			return fmt.Errorf("card %d is in two places, or not of this deck", card)
		}
	}
	for card, gone := range r.sights {
		if !cards.has(card) || gone.made() && !slices.Contains(r.spent, card) {
			return fmt.Errorf("%v was shown, and is not where it went", card)
		}
	}
	return nil
}
