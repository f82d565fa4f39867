package deal

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine/game"
)

func TestSeededDeckNeverChanges(t *testing.T) {
	r := faceUp(1, 0, 12)
	r.Seed = "2026-01-01"
	tb := newTable(t, 2, 1)
	tb.request(r)
	require.Len(t, tb.outcomes, 1, "it needs no events")
	want := []int{62, 71, 44, 5, 74, 6, 7, 75, 23, 19, 10, 37}
	assert.Equal(t, want, tb.outcomes[0].Faces)

	r.Deck, r.Draws = 2, draws(game.Everyone, 9, 12)
	assert.Equal(t, want[9:], tb.deal(r), "only the seed, the size and the position count")
	r.Draws = draws(game.Everyone, 0, 81)
	assert.ElementsMatch(t, upTo(81), tb.deal(r))
	r.Deck, r.Seed = 3, "2026-01-02"
	assert.NotEqual(t, want, tb.deal(r)[:12])
}
