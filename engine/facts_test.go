package engine_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

func fullDeck() []engine.Card {
	deck := make([]engine.Card, 81)
	for i := range deck {
		deck[i] = engine.Card(i)
	}
	return deck
}

func setsIn(board []engine.Card) [][]engine.Card { return engine.View{Board: board}.Claims() }

func TestCountsOfSets(t *testing.T) {
	triples, byDifferences := 0, map[int]int{}
	for a := range engine.Card(81) {
		for b := range a {
			for c := range b {
				triples++
				// The definition, feature by feature, against the arithmetic.
				isSet := true
				for f := engine.Number; f <= engine.Shape; f++ {
					x, y, z := a.Value(f), b.Value(f), c.Value(f)
					isSet = isSet && (x == y && y == z || x != y && y != z && x != z)
				}
				if isSet != (engine.Third(a, b) == c) || isSet != (engine.DefaultRules().Why([]engine.Card{a, b, c}) == "") {
					t.Fatalf("%v %v %v", a, b, c)
				}
				if isSet {
					byDifferences[len(engine.Differing([]engine.Card{a, b}))]++
				}
			}
		}
	}
	assert.Equal(t, 85320, triples)
	assert.Equal(t, map[int]int{1: 108, 2: 324, 3: 432, 4: 216}, byDifferences)
	assert.Len(t, setsIn(fullDeck()), 1080)
	assert.Len(t, engine.View{Rules: rules("mode=tactical sets=one-feature"), Board: fullDeck()}.Claims(), 108)

	mini := start(t, "deck=mini", 1)
	for range 3 {
		mini.do(0, engine.DoNoSet)
	}
	for _, card := range mini.board() {
		assert.Equal(t, "filled", card.Word(engine.Shading))
	}
	filled := slices.DeleteFunc(fullDeck(), func(c engine.Card) bool { return c.Value(engine.Shading) != 0 })
	assert.Len(t, setsIn(filled), 117)
}

// The counts are from Donald Knuth's SETSET. Every pair of cards is like every other, so
// the selections that hold one given pair are a fixed share of all.
func TestSetFreeSelections(t *testing.T) {
	var counts [6]int
	var grow func(chosen []engine.Card)
	grow = func(chosen []engine.Card) {
		counts[len(chosen)]++
		for next := chosen[len(chosen)-1] + 1; next < 81 && len(chosen) < 5; next++ {
			if more := append(chosen, next); len(setsIn(more)) == 0 {
				grow(more)
			}
		}
	}
	grow(append(make([]engine.Card, 0, 5), 0, 1))
	for size, want := range map[int]int{3: 84_240, 4: 1_579_500, 5: 22_441_536} {
		assert.Equal(t, want, counts[size]*81*80/(size*(size-1)), "%d cards", size)
	}
}

func TestTwelveRandomCardsHoldNoSetOnceIn31(t *testing.T) {
	const deals = 100_000
	deck, dice, barren := fullDeck(), rand.New(rand.NewPCG(1, 2)), 0
	for range deals {
		for i := range 12 {
			j := i + dice.IntN(81-i)
			deck[i], deck[j] = deck[j], deck[i]
		}
		if len(setsIn(deck[:12])) == 0 {
			barren++
		}
	}
	assert.InDelta(t, 0.032302, float64(barren)/deals, 0.002) // 3.6 standard errors
}

// Twenty cards can hold no set. That 21 cannot is Giuseppe Pellegrino's proof.
func TestExtremeBoards(t *testing.T) {
	assert.Len(t, setsIn(richest), 14)
	assert.Empty(t, setsIn(setFree))
	for _, card := range fullDeck() {
		if !slices.Contains(setFree, card) {
			assert.NotEmpty(t, setsIn(append(slices.Clone(setFree), card)), card)
		}
	}
}

func TestRoundsPlayedOutAtRandom(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 3,000 rounds")
	}
	const games = 3000
	dice := rand.New(rand.NewPCG(3, 4))
	cleared, never15 := 0, 0
	for seed := range uint64(games) {
		tb, err := newNetwork(rules("players=1 auto-deal=0s"), seed)
		require.NoError(t, err)
		tb.Join("p0")
		most := 0
		v := tb.View(engine.NoSeat, nil)
		for ; !over(v); v = tb.View(engine.NoSeat, nil) {
			most = max(most, len(v.Board))
			claims := v.Claims()
			require.NoError(t, tb.Do(0, engine.Action{Verb: engine.DoClaim, Cards: claims[dice.IntN(len(claims))]}))
		}
		left := len(lying(v.Board))
		require.NotEqual(t, 3, left, "the deck sums to zero")
		require.Equal(t, 81, left+3*v.Seats[0].Score)
		if left == 0 {
			cleared++
		}
		if max(most, left) == 12 {
			never15++
		}
	}
	// Henrik Warne's figures, each within three standard errors.
	assert.InDelta(t, 0.0122, float64(cleared)/games, 0.006)
	assert.InDelta(t, 0.314, float64(never15)/games, 0.026)
}

func TestCardText(t *testing.T) {
	for _, card := range fullDeck() {
		parsed, err := engine.FullDeck.Parse(strings.ToLower(card.String()))
		require.NoError(t, err)
		assert.Equal(t, card, parsed)
	}
	assert.Equal(t, "two green striped diamonds", cards("2GSD")[0].Words())
	_, err := engine.FullDeck.Parse("4RFO")
	assert.EqualError(t, err, `unknown card "4RFO": the number must be 1, 2 or 3`)
}

func TestWhy(t *testing.T) {
	for claim, want := range map[string]string{
		"1PFO 2RFO 3PFO": "two are purple, one is red",
		"1RFO 1GFO 3PFO": "two have one symbol, one has three",
		"1RFO 2GFO 2PFO": "two have two symbols, one has one",
		"1RSO 2RSO 3RFO": "two are striped, one is filled",
		"1RFD 2RFD 3RFO": "two are diamonds, one is an oval",
		"1RFO 1RFO 1RFO": "a set is three different cards",
		"1RFO 2RFO":      "a set is three different cards",
	} {
		assert.Equal(t, want, engine.DefaultRules().Why(cards(claim)), claim)
	}
}
