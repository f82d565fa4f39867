package history

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"lanset/engine"
	"lanset/internal/pattern"
	"lanset/ui/internal/tabletest"
)

func TestAdviceNamesWhatIsSlowOrMissed(t *testing.T) {
	advice := func(games ...Game) []string { return sumUp(games).Advice() }
	even := Game{Coached: true, Finds: []pattern.Find{{Reaction: 5 * time.Second, Differs: 1}, {Reaction: 5 * time.Second, Differs: 3}, {Reaction: 5 * time.Second, Differs: 7}}}
	uneven := Game{Coached: true, Finds: append(slices.Clip(even.Finds), pattern.Find{Reaction: 9 * time.Second, Differs: 15}), Missed: []uint8{6}}
	assert.Empty(t, advice(even, even, even))
	assert.Empty(t, advice(uneven, uneven), "too little to go by")
	assert.Equal(t, []string{
		"You often miss sets where colour and shading differ: 3 of 3.",
		"You are slow to see sets where all four features differ: 9.0 s, over 3 sets.",
	}, advice(uneven, uneven, uneven))
	assert.Empty(t, advice(append([]Game{uneven, uneven, uneven}, slices.Repeat([]Game{even}, coachedGames)...)...), "outgrown")
}

func TestWhatOnePlayerFindsTheOtherHasMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lan, rules := tabletest.New(t, 1), engine.DefaultRules()
		rules.Players, rules.AutoDeal = 2, 0
		p1 := lan.Open("p1", "kitchen", rules)
		p2 := lan.Join("p2", p1, false)
		dir1, dir2 := p1.SaveIn(gamesDir(t)), p2.SaveIn(gamesDir(t))
		sets := sweep(t, p1, time.Second)
		found, missed := map[string]int{}, map[string]int{}
		for _, p := range Load(t.Context(), dir1).Patterns {
			found[p.Name], sets = p.Found, sets-p.Found
		}
		for _, p := range Load(t.Context(), dir2).Patterns {
			missed[p.Name] = p.Missed
		}
		assert.Zero(t, sets, "every set has a pattern")
		assert.Equal(t, found, missed)
	})
}

func TestRecordsAreKeptByMode(t *testing.T) {
	rivals := []rival{{Name: "p2"}}
	assert.Equal(t, []Mode{{"mega", "MegaSet", 2, 1, 4, false, 8000, 8000, true}, {"chain", "Chain", 1, 0, 9, false, 2000, 2000, true}}, modes([]Game{
		{Way: "chain", WayName: "Chain", Score: 9, Rivals: rivals, Finds: []pattern.Find{{Reaction: 2 * time.Second}}},
		{Way: "mega", WayName: "MegaSet", Score: 4, Rivals: rivals, Finds: []pattern.Find{{Reaction: 8 * time.Second}}},
		{Way: "mega", WayName: "MegaSet", Score: 30, Won: true, Aided: true, Finds: []pattern.Find{{Reaction: time.Second}}},
	}))
}
