package engine_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"lanset/engine"
)

// crowd sums up seeded games between one hard bot and some easy ones.
type crowd struct {
	zeros       int     // seats that ended on no points
	lastShare   float64 // of the winner's points, on average
	expertShare float64 // of all points
	expertWins  float64 // of the games, alone or shared
}

func playCrowd(t testing.TB, rules engine.Rules, beginners, games int) (c crowd) {
	var expert, all int
	for seed := range uint64(games) {
		levels := append([]engine.Level{engine.Hard}, slices.Repeat([]engine.Level{engine.Easy}, beginners)...)
		v := play(t, rules, seed, levels...).View(engine.NoSeat, nil)
		var scores []int
		for _, s := range v.Seats {
			scores, all = append(scores, s.Score), all+s.Score
			if s.Score <= 0 {
				c.zeros++
			}
		}
		expert += scores[0]
		c.lastShare += float64(slices.Min(scores)) / float64(slices.Max(scores)) / float64(games)
		if slices.Contains(v.Result.Winners, 0) {
			c.expertWins += 1 / float64(games)
		}
	}
	c.expertShare = float64(expert) / float64(all)
	return c
}

func party(t testing.TB, games int) crowd {
	c := playCrowd(t, rulesFor(engine.Party), 23, games)
	assert.Zero(t, c.zeros)
	assert.GreaterOrEqual(t, c.lastShare, 0.25)
	assert.GreaterOrEqual(t, c.expertWins, 0.9)
	return c
}

func even(t testing.TB, games int) crowd {
	rules := rulesFor(engine.Classic)
	rules.Even = true
	c := playCrowd(t, rules, 5, games)
	assert.InDelta(t, 0.375, c.expertShare, 0.075)
	assert.Greater(t, c.expertWins, 0.5)
	return c
}

func TestAPartyGivesEveryoneAGame(t *testing.T)      { party(t, 3) }
func TestEvenLeavesTheExpertAThirdOrSo(t *testing.T) { even(t, 20) }

func BenchmarkCrowds(b *testing.B) {
	for name, measure := range map[string]func(testing.TB, int) crowd{"party": party, "even": even} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c := measure(b, 200)
				b.ReportMetric(float64(c.zeros), "zeros")
				b.ReportMetric(100*c.lastShare, "%last/winner")
				b.ReportMetric(100*c.expertShare, "%expert")
				b.ReportMetric(100*c.expertWins, "%expert-wins")
			}
		})
	}
}
