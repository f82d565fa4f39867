package bot_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/bot"
)

var humans = []engine.Level{engine.Easy, engine.Normal, engine.Hard}

func cards(t *testing.T, text string) []engine.Card {
	t.Helper()
	var out []engine.Card
	for word := range strings.FieldsSeq(text) {
		card, err := engine.FullDeck.Parse(word)
		require.NoError(t, err)
		out = append(out, card)
	}
	return out
}

func TestNewCardsDoNotMakeABotForgetASet(t *testing.T) {
	v, b := viewOf(cards(t, "1RFO 2RFO 3RFO"), engine.DoClaim), bot.New(engine.Easy, 1)
	_, first := b.Think(v, 0)
	v.Race++
	_, again := b.Think(v, first-time.Millisecond)
	assert.Equal(t, first, again)
}

func viewOf(board []engine.Card, can ...engine.Verb) engine.View {
	return engine.View{
		Rules: engine.DefaultRules(), Phase: engine.Playing, Race: 1, Board: board, Can: can,
		Seats: make([]engine.Seat, 2),
	}
}

// decide lets time pass over an unchanging view until the bot acts.
func decide(t *testing.T, b *bot.Bot, v engine.View) (engine.Action, time.Duration) {
	t.Helper()
	a, wake := b.Think(v, 0)
	if a == nil {
		require.Positive(t, wake)
		a, _ = b.Think(v, wake)
	}
	require.NotNil(t, a)
	return *a, wake
}

func TestHarderSetsTakeLonger(t *testing.T) {
	for _, level := range humans {
		var before time.Duration
		for _, set := range []string{"1RFO 2RFO 3RFO", "1RFO 2GFO 3PFO", "1RFO 2GSO 3POO", "1RFO 2GSS 3POD"} {
			var total time.Duration
			for seed := range uint64(50) {
				_, at := decide(t, bot.New(level, seed), viewOf(cards(t, set), engine.DoClaim))
				require.Greater(t, at, time.Second, "nobody picks three cards faster")
				total += at
			}
			assert.Greater(t, total, before, "%s: %s", level, set)
			before = total
		}
	}
}

func TestNoSetVotes(t *testing.T) {
	barren := viewOf(cards(t, "1RFO 2RFO 1GFO"), engine.DoClaim, engine.DoNoSet)
	a, alone := decide(t, bot.New(engine.Normal, 1), barren)
	assert.Equal(t, engine.DoNoSet, a.Verb)
	barren.Seats[1].Votes = []engine.Verb{engine.DoNoSet}
	_, asked := decide(t, bot.New(engine.Normal, 1), barren)
	assert.Less(t, asked, alone)

	v := viewOf(cards(t, "1RFO 2GSS 3POD"), engine.DoClaim, engine.DoNoSet)
	talkedInto := 0
	for seed := range uint64(50) {
		v.Seats[1].Votes = nil
		a, _ := decide(t, bot.New(engine.Easy, seed), v)
		require.Equal(t, engine.DoClaim, a.Verb, "it never starts a vote against a set")
		v.Seats[1].Votes = []engine.Verb{engine.DoNoSet}
		if a, _ := decide(t, bot.New(engine.Easy, seed), v); a.Verb == engine.DoNoSet {
			talkedInto++
		}
	}
	assert.Positive(t, talkedInto)
	assert.Less(t, talkedInto, 50)
}

func TestDiscardsWithCare(t *testing.T) {
	discard := func(level engine.Level, board, hand, rival string) string {
		v := viewOf(cards(t, board), engine.DoDiscard)
		v.Rules.Mode, v.Took = engine.Tactical, true
		v.Seats[0].Hand, v.Seats[1].Hand = cards(t, hand), cards(t, rival)
		a, _ := decide(t, bot.New(level, 1), v)
		return a.Cards[0].String()
	}
	for _, level := range humans {
		assert.Equal(t, "1GSS", discard(level, "1RFO 2RFO", "3RFO 1GSS", ""), "%s keeps back a plain gift", level)
	}
	assert.Equal(t, "3POD", discard(engine.Easy, "1RFO 2GSS", "3POD 1GFO", ""))
	assert.Equal(t, "1GFO", discard(engine.Normal, "1RFO 2GSS", "3POD 1GFO", ""))
	assert.Equal(t, "1GFO", discard(engine.Hard, "1RFO", "3POD 1GFO", "2GSS"), "hard reads an exposed hand")
}

func TestWaitsForItsOwnCardsAndIgnoresAViewWithNoSeat(t *testing.T) {
	v := viewOf(nil, engine.DoDiscard)
	v.Rules.Mode, v.Seats[0].Hand = engine.Tactical, []engine.Card{3, engine.NoCard}
	a, _ := bot.New(engine.Instant, 1).Think(v, 0)
	assert.Nil(t, a)
	v.You = engine.NoSeat
	a, _ = bot.New(engine.Instant, 1).Think(v, 0)
	assert.Nil(t, a)
}
