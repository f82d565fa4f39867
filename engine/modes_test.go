package engine_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

func TestSoloPenalties(t *testing.T) {
	tb := start(t, "solo", 1, setFree[:12]...)
	assert.True(t, tb.quiet(), "nothing is dealt unasked")
	tb.do(0, engine.DoNoSet)
	tb.claim(0, engine.Wrong, setFree[:3]...)
	tb.Wait(second)
	tb.do(0, engine.DoCall)
	tb.Wait(4 * second)
	assert.Equal(t, 3, tb.seat(0).Penalties)
	assert.Zero(t, tb.seat(0).Score)
	assert.Zero(t, tb.Room())
}

func TestSoloWorksOffPenaltiesOnTheLastTwelveCards(t *testing.T) {
	for _, mistakes := range []int{0, 1, 9} {
		tb := start(t, "solo deck=mini", 1, cards("1RFO 2RFO 3GFS")...)
		for range mistakes {
			tb.claim(0, engine.Wrong, noSet...)
			tb.Wait(second)
		}
		tb.playUntil(0, func(v engine.View) bool { return v.Deck == 0 })
		require.Equal(t, mistakes, tb.seat(0).Penalties)
		before := tb.seat(0).Score
		tb.playUntil(0, over)
		left := max(0, mistakes-(tb.seat(0).Score-before))
		assert.Equal(t, left, tb.seat(0).Penalties)
		assert.Equal(t, mistakes < 9, len(tb.view().Result.Winners) == 1)
	}
}

func TestSoloGetsNoRefundWhileMoreThanTwelveLie(t *testing.T) {
	tb := start(t, "solo deck=mini", 1)
	tb.playUntil(0, func(v engine.View) bool { return v.Deck == 3 })
	tb.do(0, engine.DoNoSet)
	tb.claim(0, engine.Won, tb.view().Claims()[0]...)
	assert.Equal(t, 1, tb.seat(0).Penalties)
	tb.claim(0, engine.Won, tb.view().Claims()[0]...)
	assert.Zero(t, tb.seat(0).Penalties)
}

func TestForgivingSoloChargesOnlyForAMissedSet(t *testing.T) {
	for want, stack := range [][]engine.Card{setFree, rows} {
		tb := start(t, "solo forgiving", 1, stack...)
		tb.do(0, engine.DoNoSet)
		assert.Equal(t, want, tb.seat(0).Penalties)
		assert.Len(t, tb.board(), 15)
	}
}

func TestGivingUpAloneIsNoWin(t *testing.T) {
	tb := start(t, "solo", 1)
	tb.do(0, engine.DoEnd)
	assert.Empty(t, tb.view().Result.Winners)
}

func TestSprint(t *testing.T) {
	tb := start(t, "sprint", 1, setFree...)
	assert.Len(t, tb.board(), 21, "no time is lost on a board with no set")
	tb.Wait(20 * second)
	tb.do(0, engine.DoPause)
	tb.Wait(time.Hour)
	tb.do(0, engine.DoPause)
	tb.Wait(5 * second)
	assert.Equal(t, 25*second, tb.Now-tb.view().Began)
	tb.claim(0, engine.Won, tb.view().Claims()[0]...)
	tb.refuses("there is a set", 0, engine.DoNoSet)
	tb.playUntil(0, over)
	assert.Equal(t, 25*second, tb.view().Result.Took)
	assert.Equal(t, []int{0}, tb.view().Result.Winners)
}

func TestChain(t *testing.T) {
	next := cards("1GFO 1PFO 2POS")
	tb := start(t, "mode=chain", 2, slices.Concat(rows, next)...)
	disjoint := tb.later(5*ms, 1, engine.DoClaim, rows[3:6]...)
	tb.claim(0, engine.Won, rows[:3]...)
	assert.Equal(t, rows[:3], tb.view().Chain)
	tb.Play(disjoint)
	n := tb.verdict()
	assert.Equal(t, []any{engine.Late, 5 * ms}, []any{n.Kind, n.Margin}, "it was made before there was a chain")
	tb.claim(1, engine.Late, rows[:3]...)

	assert.Contains(t, tb.claim(1, engine.Wrong, rows[3:6]...).Why, "exactly one card")
	link := cards("1RFO 1GFO 1PFO")
	assert.Contains(t, tb.view().Claims(), link)
	tb.claim(0, engine.Won, link...)
	assert.Equal(t, link, tb.view().Chain)
	assert.Len(t, tb.board(), 12)
	assert.Equal(t, 64, tb.view().Deck)
	tb.Wait(second)
	tb.claim(1, engine.Late, cards("2RFO 2GFS 2POS")...)
}

func TestAChainThatAFullBoardCannotContinueIsBroken(t *testing.T) {
	// No two green cards make a set with a red one.
	green := slices.DeleteFunc(fullDeck(), func(c engine.Card) bool { return c.Word(engine.Colour) != "green" })
	tb := start(t, "mode=chain", 1, slices.Concat(rows[:3], green)...)
	tb.claim(0, engine.Won, rows[:3]...)
	tb.Wait(30 * second)
	assert.Len(t, tb.board(), 21)
	assert.Empty(t, tb.view().Claims())
	assert.True(t, tb.can(0, engine.DoNoSet))
	tb.Wait(10 * second)
	assert.Empty(t, tb.view().Chain)
	tb.claim(0, engine.Won, green[:3]...)
}

func TestUltra(t *testing.T) {
	pairs := cards("1RFO 2RFO 3GFO 3PFO") // both pairs need 3RFO
	tb := start(t, "mode=ultra", 2, append(slices.Clone(pairs), cards("1GSD")...)...)
	assert.Equal(t, 4, tb.view().Pick)
	tb.refuses("4 cards, not 3", 0, engine.DoClaim, pairs[:3]...)
	tb.claim(1, engine.Wrong, cards("1RFO 2RFO 3GFO 1GSD")...)
	tb.claim(0, engine.Won, pairs[2], pairs[0], pairs[3], pairs[1])
	assert.Len(t, tb.board(), 12)
	assert.Equal(t, 65, tb.view().Deck)

	// Each of 81 fifth cards is completed by 40 pairs.
	assert.Len(t, engine.View{Rules: rules("mode=ultra"), Board: fullDeck()}.Claims(), 81*40*39/2)
}

func TestPuzzle(t *testing.T) {
	tb := start(t, "mode=puzzle", 2, slices.Concat(richest, cards("3POD"))...)
	sets := tb.view().Claims()
	assert.Equal(t, 14, tb.view().ToFind)
	loser := tb.later(9*ms, 1, engine.DoClaim, sets[0][2], sets[0][1], sets[0][0])
	for i, set := range sets {
		require.Equal(t, richest, tb.board())
		require.Len(t, tb.view().Found, i)
		tb.claim(0, engine.Won, set...)
		if i == 1 {
			tb.Play(loser)
			n := tb.verdict()
			assert.Equal(t, []any{engine.Late, 0, 9 * ms}, []any{n.Kind, n.Rival, n.Margin})
		}
	}
	assert.Equal(t, []int{14, 0}, tb.scores())
	assert.Equal(t, cards("3POD")[0], tb.board()[0])
	assert.Empty(t, tb.view().Found)
	assert.Equal(t, 57, tb.view().Deck)
	tb.playUntil(0, over)
	assert.Equal(t, 9, tb.view().Deck, "too few for a seventh board")
}

func TestPuzzleSkipsABoardWithNoSetAndCanBeGivenUp(t *testing.T) {
	tb := start(t, "mode=puzzle", 1, setFree[:12]...)
	assert.Equal(t, 57, tb.view().Deck)
	missed := tb.view().Claims()
	tb.do(0, engine.DoNoSet)
	assert.Less(t, tb.view().Deck, 57)
	tb.do(0, engine.DoEnd)
	assert.Equal(t, missed, tb.view().Result.Missed)
}

func TestACallThatMeetsAPuzzleBeingGivenUpIsToldSo(t *testing.T) {
	tb := start(t, "mode=puzzle", 2, richest...)
	call := tb.later(ms, 1, engine.DoCall)
	tb.all(engine.DoNoSet)
	tb.Play(call)
	n := tb.verdict()
	assert.Equal(t, []any{engine.Late, "the board had just been replaced"}, []any{n.Kind, n.Why})
	assert.Equal(t, engine.NoSeat, tb.view().Caller)
}

func TestTheDailyPuzzle(t *testing.T) {
	day := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	boards := map[[12]engine.Card]bool{}
	for i := range 365 {
		flags := "solo daily=" + day.AddDate(0, 0, i).Format(time.DateOnly)
		tb := start(t, flags, 1)
		elsewhere, err := newNetwork(rules(flags), 99)
		require.NoError(t, err)
		elsewhere.Join("other")
		require.Equal(t, tb.board(), elsewhere.See(0).Board)
		boards[[12]engine.Card(tb.board())] = true
		sets := tb.view().ToFind
		require.GreaterOrEqual(t, sets, 4)
		tb.playUntil(0, over)
		require.Equal(t, []int{sets}, tb.scores())
		require.Equal(t, []int{0}, tb.view().Result.Winners)
	}
	assert.Len(t, boards, 365)

	worst := start(t, "solo daily=2026-12-25", 1, setFree...)
	assert.Positive(t, worst.view().ToFind)
	worst.do(0, engine.DoNoSet)
	assert.True(t, worst.view().Result.Early)
}

func TestACallerWhoNamesAFoundSetIsOnlyLate(t *testing.T) {
	tb := start(t, "mode=puzzle", 2, rows...)
	tb.claim(0, engine.Won, rows[:3]...)
	tb.do(1, engine.DoCall)
	tb.claim(1, engine.Late, rows[:3]...)
	assert.Equal(t, engine.NoSeat, tb.view().Caller)
	tb.Wait(5 * second)
	assert.Equal(t, []int{1, 0}, tb.scores())
}
