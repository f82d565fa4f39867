package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/bot"
	"lanset/engine/game"
)

var (
	modes  = []engine.Mode{engine.Classic, engine.Chain, engine.Ultra, engine.Puzzle, engine.Tactical}
	humans = []engine.Level{engine.Easy, engine.Normal, engine.Hard}
)

func rulesOf(t testing.TB, w engine.Way) engine.Rules {
	r, err := engine.DefaultRules().With(w.Changes())
	require.NoError(t, err)
	return r
}

func rulesFor(mode engine.Mode) engine.Rules {
	r := engine.DefaultRules()
	r.Mode = mode
	return r
}

func open(t testing.TB, rules engine.Rules, seed uint64, seats int) *network {
	t.Helper()
	rules.Players = seats
	table, err := newNetwork(rules, seed)
	require.NoError(t, err)
	table.Join(slices.Repeat([]string{"p"}, seats)...)
	return table
}

func play(t testing.TB, rules engine.Rules, seed uint64, levels ...engine.Level) *network {
	t.Helper()
	table := open(t, rules, seed, len(levels))
	var players []thinker
	for i, level := range levels {
		players = append(players, bot.New(level, seed*100+uint64(i)))
	}
	require.NoError(t, table.Run(players...), "%s, seed %d", rules.Summary(), seed)
	return table
}

func TestEveryLevelFinishesEveryModeWithoutAMistake(t *testing.T) {
	for _, mode := range modes {
		for _, level := range append(humans, engine.Instant) {
			t.Run(fmt.Sprint(mode, "/", level), func(t *testing.T) {
				for seed := range uint64(4) {
					r := rulesFor(mode)
					r.Mini, r.Snatch, r.OneFeature = seed == 1, seed >= 2, seed == 3
					won := 0
					for _, n := range play(t, r, seed, level, level, level).TakeNews() {
						require.NotContains(t, []engine.Kind{engine.Wrong, engine.Timeout, engine.Late}, n.Kind, n.Text)
						if n.Kind == engine.Won {
							won++
						}
					}
					require.Positive(t, won)
				}
			})
		}
	}
}

func TestInstantNeverWaits(t *testing.T) {
	var all []engine.Rules
	for _, mode := range modes {
		r := rulesFor(mode)
		r.Pace, r.AutoDeal, r.Snatch = 0, engine.Off, true
		all = append(all, r)
	}
	for _, alone := range []func(*engine.Rules){
		func(*engine.Rules) {}, func(r *engine.Rules) { r.Sprint = true }, func(r *engine.Rules) { r.Daily = "2026-12-25" },
	} {
		r := engine.DefaultRules()
		r.Solo = true
		alone(&r)
		all = append(all, r)
	}
	for _, r := range all {
		levels := []engine.Level{engine.Instant, engine.Instant}
		if r.Solo {
			levels = levels[:1]
		}
		for seed := range uint64(5) {
			assert.Zero(t, play(t, r, seed, levels...).Now, r.Summary())
		}
	}
}

func TestBotsMoveWithinATurnLimit(t *testing.T) {
	r := rulesFor(engine.Tactical)
	r.TurnTime = 2 * time.Second
	for _, n := range play(t, r, 1, engine.Easy, engine.Hard).TakeNews() {
		require.NotContains(t, n.Text, "skipped")
	}
}

// duel returns the share of games that the stronger level wins outright.
func duel(t testing.TB, rules engine.Rules, strong, weak engine.Level, games int) float64 {
	wins := 0
	for seed := range games {
		levels, seat := []engine.Level{strong, weak}, seed%2
		if seat == 1 {
			slices.Reverse(levels)
		}
		if slices.Equal(play(t, rules, uint64(seed), levels...).See(0).Result.Winners, []int{seat}) {
			wins++
		}
	}
	return float64(wins) / float64(games)
}

func TestEachLevelBeatsTheOneBelow(t *testing.T) {
	for _, w := range engine.Ways() {
		games := 3
		if w.Mode == engine.Tactical {
			games = 20 // it has the most luck in it
		}
		for i, weak := range humans[:2] {
			assert.Greater(t, duel(t, rulesOf(t, w), humans[i+1], weak, games), 0.6, "%s: against %s", w.Name, weak)
		}
	}
}

// timeToFind is the median time that a level takes over a set, alone.
func timeToFind(t testing.TB, rules engine.Rules, level engine.Level, games uint64) time.Duration {
	var times []time.Duration
	for seed := range games {
		for _, n := range play(t, rules, seed, level).TakeNews() {
			if n.Kind == engine.Won {
				times = append(times, n.Reaction)
			}
		}
	}
	slices.Sort(times)
	return times[len(times)/2]
}

func TestBotsPlayEveryWayAtHumanSpeeds(t *testing.T) {
	for _, w := range engine.Ways() {
		if w.Mode != engine.Tactical {
			assert.Greater(t, timeToFind(t, rulesOf(t, w), engine.Hard, 2), 1500*time.Millisecond, w.Name)
			assert.Less(t, timeToFind(t, rulesOf(t, w), engine.Easy, 2), 90*time.Second, w.Name)
		}
	}
}

func TestABotForgetsInMemory(t *testing.T) {
	table, b := open(t, rulesFor(engine.Memory), 1, 1), bot.New(engine.Easy, 1)
	b.Think(table.See(0), 0)
	table.Wait(time.Hour)
	v := table.See(0)
	a, _ := b.Think(v, table.Now)
	require.NotNil(t, a)
	assert.NotEmpty(t, v.Rules.Why(a.Cards), "it has to turn cards up to know them again")
	require.NoError(t, table.Run(b))

	misses := func(level engine.Level) (n int) {
		for seed := range uint64(5) {
			for _, news := range play(t, rulesFor(engine.Memory), seed, level).TakeNews() {
				if news.Kind == engine.Wrong {
					n++
				}
			}
		}
		return n
	}
	assert.Greater(t, misses(engine.Easy), 2*misses(engine.Hard))
	assert.Zero(t, misses(engine.Instant))
}

// BenchmarkLevels plays the same seeded duels on every machine.
func BenchmarkLevels(b *testing.B) {
	for _, w := range engine.Ways() {
		for i, weak := range humans[:2] {
			b.Run(fmt.Sprintf("%s/%s-v-%s", w.ID, humans[i+1], weak), func(b *testing.B) {
				for b.Loop() {
					b.ReportMetric(100*duel(b, rulesOf(b, w), humans[i+1], weak, 200), "%won")
				}
			})
		}
	}
}

// BenchmarkTimeToFind reports how long each level takes over a set.
func BenchmarkTimeToFind(b *testing.B) {
	for _, w := range slices.DeleteFunc(engine.Ways(), func(w engine.Way) bool { return w.Mode == engine.Tactical }) {
		b.Run(w.ID, func(b *testing.B) {
			for b.Loop() {
				for _, level := range humans {
					b.ReportMetric(timeToFind(b, rulesOf(b, w), level, 50).Seconds(), string(level)+"-s/set")
				}
			}
		})
	}
}

// BenchmarkFullestBoard times a bot's first look at a board that can grow no more.
func BenchmarkFullestBoard(b *testing.B) {
	for _, mix := range []string{
		"classic full", "classic mega", "classic four", "classic four-mini", "chain four-mini", "memory mega",
		"ultra full", "ultra-chain mini", "ghost full", "ghost mini", "ghost mega",
	} {
		mode, deck, _ := strings.Cut(mix, " ")
		rules := rulesFor(engine.Mode(mode))
		rules.Deck = engine.Deck(deck)
		table := open(b, rules, 1, 1)
		for table.Do(0, engine.Action{Verb: engine.DoNoSet}) == nil {
			continue
		}
		v := table.See(0)
		b.Run(fmt.Sprintf("%s/%s/%d-cards", mode, deck, len(v.Board)), func(b *testing.B) {
			for b.Loop() {
				if _, wake := bot.New(engine.Hard, 1).Think(v, 0); wake == 0 {
					b.Fatal("it found nothing")
				}
			}
		})
	}
}

func TestABotInAPersonsSeatGoesAlongWithVotesButNotKicks(t *testing.T) {
	table := open(t, engine.DefaultRules(), 1, 2)
	b := bot.New(engine.Easy, 1)
	for _, verb := range []engine.Verb{engine.DoHint, engine.DoPause, engine.DoPause, engine.DoEnd, engine.DoRematch} {
		a, _ := b.Think(table.See(1), table.Now)
		require.Nil(t, a, "before %s", verb)
		require.NoError(t, table.Do(0, engine.Action{Verb: verb}))
		a, _ = b.Think(table.See(1), table.Now)
		require.Equal(t, &engine.Action{Verb: verb}, a)
		require.NoError(t, table.Do(1, *a))
	}
	assert.Equal(t, 2, table.See(0).Game)

	table.Join("third")
	require.NoError(t, table.Do(0, engine.Action{Verb: engine.DoKick, Target: 2}))
	a, _ := b.Think(table.See(1), table.Now)
	assert.Nil(t, a)
}

func TestBotsSecondAKickOnlyForMostOfThePeople(t *testing.T) {
	// Seats 0 to 2 are people, and 3 to 5 are machines that a bot plays.
	table := open(t, engine.DefaultRules(), 1, 6)
	for seat := 3; seat < 6; seat++ {
		require.NoError(t, table.Do(seat, engine.Action{Verb: engine.DoAutoplay, Level: engine.Easy}))
	}
	kick, b := engine.Action{Verb: engine.DoKick, Target: 2}, bot.New(engine.Easy, 1)
	think := func(b *bot.Bot, seat int) *engine.Action {
		a, _ := b.Think(table.See(seat), table.Now)
		return a
	}
	require.NoError(t, table.Do(0, kick))
	assert.Nil(t, think(b, 3), "one person of three")

	require.NoError(t, table.Do(1, kick))
	require.Equal(t, &kick, think(b, 3))
	require.NoError(t, table.Do(3, kick))
	assert.Nil(t, think(b, 3), "it votes once")
	require.Equal(t, &kick, think(bot.New(engine.Easy, 2), 4))
	require.NoError(t, table.Do(4, kick))
	assert.Equal(t, []int{2}, table.Expelled())
}

func TestBotsFinishAroundAPlayerWhoNeverReturns(t *testing.T) {
	for _, mode := range modes {
		table := open(t, rulesFor(mode), 1, 3)
		table.Mark(1, game.Away)
		require.NoError(t, table.Run(bot.New(engine.Hard, 1), bot.New(engine.Hard, 2), bot.New(engine.Hard, 3)), mode)
		assert.Zero(t, table.See(0).Seats[1].Score)
		assert.False(t, table.See(0).Result.Early)
	}
}

func TestABotWithAHandicapWaitsForItsClaimBeforeItDiscards(t *testing.T) {
	table := open(t, rulesFor(engine.Tactical), 1, 2)
	require.NoError(t, table.Do(0, engine.Action{Verb: engine.DoHandicap, Delay: 2 * time.Second}))
	require.NoError(t, table.Run(bot.New(engine.Instant, 1), bot.New(engine.Instant, 2)))
	assert.Greater(t, table.See(0).Seats[0].Score, 5)
}
