package history

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAdviceNamesWhatIsSlowOrMissed(t *testing.T) {
	advice := func(games ...played) []string { return (&History{Report: sumUp(games)}).Advice() }
	even := played{Coached: true, Finds: []find{{5 * time.Second, 1}, {5 * time.Second, 3}, {5 * time.Second, 7}}}
	uneven := played{Coached: true, Finds: append(slices.Clip(even.Finds), find{9 * time.Second, 15}), Missed: []uint8{6}}
	assert.Empty(t, advice(even, even, even))
	assert.Empty(t, advice(uneven, uneven), "too little to go by")
	assert.Equal(t, []string{
		"You often miss sets where colour and shading differ: 3 of 3.",
		"You are slow to see sets where all four features differ: 9.0 s, over 3 sets.",
	}, advice(uneven, uneven, uneven))
	assert.Empty(t, advice(append([]played{uneven, uneven, uneven}, slices.Repeat([]played{even}, coachedGames)...)...), "outgrown")
}

func TestRecordsAreKeptByMode(t *testing.T) {
	assert.Equal(t, []Mode{{"mega", "MegaSet", 2, 1, 4, 8000, 8000}, {"chain", "Chain", 1, 0, 9, 2000, 2000}}, modes([]played{
		{Way: "chain", WayName: "Chain", Score: 9, Finds: []find{{Reaction: 2 * time.Second}}},
		{Way: "mega", WayName: "MegaSet", Score: 4, Finds: []find{{Reaction: 8 * time.Second}}},
		{Way: "mega", WayName: "MegaSet", Score: 30, Won: true, Aided: true, Finds: []find{{Reaction: time.Second}}},
	}))
}
