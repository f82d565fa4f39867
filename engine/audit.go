package engine

import (
	"fmt"
	"slices"
)

// Audit checks that every card of the round is in exactly one place: the deck,
// the board, a hand, or out of play. An error is a bug in this package.
func (m *Match) Audit() error {
	var places [81]string
	count := 0
	put := func(card Card, place string) error {
		count++
		switch {
		case card == NoCard:
			return nil
		case card >= 81 || m.rules.Mini && card.Value(Shading) != 0:
			return fmt.Errorf("card %d is %s, but not of this deck", card, place)
		case places[card] != "":
			return fmt.Errorf("%v is both %s and %s", card, places[card], place)
		}
		places[card] = place
		return nil
	}
	var err error
	for _, card := range m.round.board {
		if card != NoCard {
			err = cause(err, put(card, "on the board"))
		}
	}
	for _, card := range m.round.spent {
		err = cause(err, put(card, "out of play"))
	}
	var positions []int
	for _, s := range m.seats {
		for _, c := range s.hand.cards {
			err = cause(err, put(c.card, "in a hand"))
			if c.position >= m.round.dealt || slices.Contains(positions, c.position) {
				return fmt.Errorf("%s holds position %d, which is in the deck or in another hand", s.name, c.position)
			}
			positions = append(positions, c.position)
		}
	}
	if err != nil {
		return err
	}
	if count != m.round.dealt || m.coming() > m.undealt() {
		return fmt.Errorf("%d cards were dealt and %d are asked for, but %d of %d are accounted for",
			m.round.dealt, m.coming(), count, m.rules.deckSize())
	}
	for card, s := range m.round.sights {
		if s.seen && places[card] == "" || s.gone.made() && places[card] != "out of play" {
			return fmt.Errorf("%v was shown, and is not where it went", Card(card))
		}
	}
	return nil
}
