package table

import (
	"slices"

	"lanset/engine"
)

// worthResending reports whether a move that a lost link kept from the table is a
// claim that would still win. Anything else might now mean what it did not.
func (t *Table) worthResending(body []byte) bool {
	seat, action, err := engine.DecodeAction(body)
	if err != nil || action.Verb != engine.DoClaim {
		return false
	}
	picked := action.Cards
	return slices.ContainsFunc(t.view(seat).Claims(), func(claim []engine.Card) bool {
		return len(claim) == len(picked) && !slices.ContainsFunc(claim, func(card engine.Card) bool { return !slices.Contains(picked, card) })
	})
}
