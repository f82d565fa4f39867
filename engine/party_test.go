package engine_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/game"
)

// miss returns three cards of the board that are no set.
func (tb table) miss() []engine.Card {
	board := tb.board()
	third := slices.IndexFunc(board[2:], func(c engine.Card) bool { return c != engine.Third(board[0], board[1]) })
	return []engine.Card{board[0], board[1], board[2+third]}
}

func TestEveryoneScoresOnAPartysBoard(t *testing.T) {
	tb := start(t, "mode=party boards=2", 3)
	board, sets := tb.board(), tb.view().Claims()
	assert.Equal(t, 10, tb.claim(0, engine.Won, sets[0]...).Points)
	tb.claim(0, engine.Late, sets[0]...)
	tb.Wait(10 * second)
	assert.Equal(t, 8, tb.claim(1, engine.Won, sets[0]...).Points)
	assert.Equal(t, 1, tb.claim(1, engine.Won, sets[1]...).Points)
	tb.Wait(14999 * ms)
	assert.Equal(t, 5, tb.claim(2, engine.Won, sets[1]...).Points)
	assert.Equal(t, board, tb.board())
	tb.refuses("nobody calls", 0, engine.DoCall)

	tb.Wait(ms)
	v := tb.view()
	require.Equal(t, engine.Reveal, v.Phase)
	assert.Equal(t, 31*second, v.RevealUntil)
	assert.Len(t, v.Revealed, len(sets))
	assert.Equal(t, engine.Find{Cards: sets[1], Seats: []int{1, 2}, Time: 10 * second}, v.Revealed[1])
	assert.Equal(t, []int{9, 2, 2}, []int{v.Seats[1].LastRound, v.Seats[1].Found, v.Seats[1].Place})
	tb.claim(0, engine.Late, sets[2]...)

	tb.Wait(6 * second)
	assert.NotEqual(t, board, tb.board())
	assert.Equal(t, 3, tb.seat(2).LastPlace)
	tb.Wait(31 * second)
	assert.Equal(t, []int{0}, tb.view().Result.Winners)
}

func TestAPartyKeepsItsSetsSecretUntilTheBell(t *testing.T) {
	tb := start(t, "mode=party", 2)
	tb.do(0, engine.DoClaim, tb.view().Claims()[0]...)
	tb.do(0, engine.DoClaim, tb.miss()...)
	news := tb.TakeNews()
	assert.Equal(t, []string{"won3", "wrong3"}, heard(news, 0))
	for _, other := range []int{1, engine.NoSeat} {
		assert.Equal(t, []string{"won0"}, heard(news, other))
		v := tb.See(other)
		assert.Empty(t, v.Found)
		assert.Empty(t, v.Revealed)
		assert.Equal(t, 1, v.Seats[0].Found)
	}
	assert.Len(t, tb.See(0).Found, 1)
}

func TestGuessingAtAPartyWaitsLongerEachTime(t *testing.T) {
	tb := start(t, "mode=party", 2)
	for _, wait := range []time.Duration{second, 2 * second, 4 * second} {
		tb.claim(0, engine.Wrong, tb.miss()...)
		assert.Equal(t, tb.Now+wait, tb.seat(0).WaitUntil)
		tb.Wait(wait)
	}
	assert.Equal(t, []int{0, 0}, tb.scores())
}

func TestTheBellRingsOnceAllHaveFoundAllButInAClass(t *testing.T) {
	for flags, phase := range map[string]engine.Phase{"": engine.Reveal, "class": engine.Playing} {
		tb := start(t, "mode=party "+flags, 3)
		tb.Mark(2, game.Away)
		for seat := range 2 {
			assert.Equal(t, engine.Playing, tb.view().Phase)
			for _, set := range tb.view().Claims() {
				tb.claim(seat, engine.Won, set...)
			}
		}
		assert.Equal(t, phase, tb.view().Phase)
	}
}

func TestEveryPartyBoardHoldsThreeSets(t *testing.T) {
	for _, flags := range []string{"", "board=9", "deck=mini board=9"} {
		tb := start(t, "mode=party boards=100 "+flags, 1)
		for !over(tb.view()) {
			require.GreaterOrEqual(t, len(tb.view().Claims()), 3)
			require.Len(t, tb.board(), rules(flags).BoardSize())
			tb.Wait(31 * second)
		}
	}
}

func TestAPauseCostsAPartyNoPoints(t *testing.T) {
	tb := start(t, "mode=party", 1)
	tb.Wait(9 * second)
	tb.do(0, engine.DoPause)
	tb.Wait(time.Minute)
	tb.do(0, engine.DoPause)
	tb.Wait(second)
	assert.Equal(t, 8, tb.claim(0, engine.Won, tb.view().Claims()[0]...).Points)
	tb.Wait(15 * second)
	assert.Equal(t, 10*second, tb.view().Revealed[0].Time, "and gains it no time")
}
