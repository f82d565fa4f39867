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

func TestASetScoresAndIsReplacedInItsSlots(t *testing.T) {
	tb := start(t, "", 2, rows...)
	race := tb.Race()
	tb.Wait(1500 * ms)
	n := tb.claim(1, engine.Won, rows[5], rows[3], rows[4])
	assert.Equal(t, []engine.Card{rows[5], rows[3], rows[4]}, n.Cards)
	assert.Equal(t, 1500*ms, n.Reaction)
	assert.Equal(t, "p1", n.Name)
	v := tb.view()
	assert.Equal(t, []int{0, 1}, tb.scores())
	assert.Equal(t, rows[:3], v.Board[:3])
	assert.Equal(t, rows[6:], v.Board[6:])
	assert.Len(t, tb.board(), 12)
	assert.Equal(t, 66, v.Deck)
	assert.Equal(t, race+1, v.Race)
	assert.Equal(t, tb.Now, v.Opened)
}

func TestAWrongClaimCostsAPointAndASecond(t *testing.T) {
	tb := start(t, "", 2, rows...)
	assert.Equal(t, "two are red, one is green", tb.claim(0, engine.Wrong, noSet...).Why)
	assert.Equal(t, []int{-1, 0}, tb.scores())
	assert.Equal(t, rows, tb.board())
	assert.Equal(t, second, tb.seat(0).WaitUntil)
	tb.Wait(999 * ms)
	assert.False(t, tb.can(0, engine.DoClaim))
	tb.claim(0, engine.Late, rows[:3]...)
	tb.Wait(ms)
	assert.True(t, tb.can(0, engine.DoClaim))
	tb.claim(0, engine.Won, rows[:3]...)
}

func TestMalformedClaimsAreRefused(t *testing.T) {
	tb := lobby(t, "", 1, rows...)
	tb.refuses("not started", 0, engine.DoClaim, rows[:3]...)
	tb.do(0, engine.DoStart)
	tb.refuses("3 cards, not 2", 0, engine.DoClaim, rows[:2]...)
	tb.refuses("different", 0, engine.DoClaim, rows[0], rows[0], rows[0])
	tb.refuses("different", 0, engine.DoClaim, rows[0], rows[1], engine.NoCard)
	tb.refuses("2POD is not on the board", 0, engine.DoClaim, cards("1RFO 2RFO 2POD")...)
	tb.refuses("only Tactical", 0, engine.DoPass)
	tb.refuses("unknown action", 0, "dance")
	tb.refuses("watching", engine.NoSeat, engine.DoCall)
	assert.Equal(t, []int{0}, tb.scores())
}

func TestACallHoldsTheBoard(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.Wait(second)
	tb.do(0, engine.DoCall)
	assert.Equal(t, 0, tb.view().Caller)
	assert.Equal(t, 5*second, tb.view().CallUntil)
	tb.refuses("called already", 0, engine.DoCall)
	tb.Wait(30 * ms)
	tb.do(1, engine.DoCall)
	n := tb.verdict()
	assert.Equal(t, []any{engine.Late, 0, 30 * ms}, []any{n.Kind, n.Rival, n.Margin})
	tb.claim(1, engine.Late, noSet...)
	tb.claim(0, engine.Won, rows[:3]...)
	assert.Equal(t, []int{1, 0}, tb.scores())
	assert.Equal(t, engine.NoSeat, tb.view().Caller)
}

func TestACallRunsOut(t *testing.T) {
	tb := start(t, "call-time=2s", 2, rows...)
	tb.do(0, engine.DoCall)
	claim := tb.later(2*second, 1, engine.DoClaim, rows[:3]...)
	tb.Wait(1999 * ms)
	assert.Equal(t, []int{0, 0}, tb.scores())
	tb.Play(claim) // with no empty move before it
	assert.Equal(t, []int{0, 1}, tb.scores(), "the board is free at once")
	require.True(t, tb.seat(0).Lapsed)
	due := on(engine.DoLapse)
	tb.act(0, due)
	assert.Equal(t, engine.Timeout, tb.verdict().Kind)
	assert.Equal(t, []int{-1, 1}, tb.scores())
	assert.Error(t, tb.Do(0, due), "it is paid once")
}

func TestACallThatRanOutCostsOnlyAPlayerWhoWasThere(t *testing.T) {
	_, commit := secret(1)
	for name, c := range map[string]struct {
		before, after func(table)
		costs         bool
	}{
		"they move again":           {after: func(tb table) { tb.act(2, engine.Action{Verb: engine.DoChat, Text: "oops"}) }, costs: true},
		"an epoch begins meanwhile": {before: func(tb table) { tb.Join() }},
		"an epoch begins after":     {after: func(tb table) { tb.Join() }},
		"their laptop goes":         {after: func(tb table) { tb.Mark(0, game.Away); tb.Mark(0, game.Present) }},
		"their phone blinks":        {before: func(tb table) { tb.act(2, engine.Action{Verb: engine.DoLapse}) }},
		"their phone goes": {after: func(tb table) {
			tb.report(2, game.Away)
			tb.report(2, game.Present)
		}},
	} {
		for _, mode := range []string{"", "mode=tactical"} {
			tb := lobby(t, mode, 2)
			tb.seatGuest(0, "guest", commit)
			tb.do(0, engine.DoStart)
			tb.Mute = true
			tb.do(2, engine.DoCall)
			if c.before != nil {
				c.before(tb)
			}
			tb.Wait(5 * second)
			if c.after != nil {
				c.after(tb)
			}
			assert.False(t, tb.seat(2).Lapsed, name)
			assert.Equal(t, c.costs, tb.seat(2).Dead || tb.seat(2).Score < 0, "%s, %s", name, mode)
		}
	}
	assert.Error(t, start(t, "", 2).Do(0, engine.Action{Verb: engine.DoLapse}), "a laptop cannot excuse itself")
}

func TestACallMadeInAnEarlierRaceIsLate(t *testing.T) {
	tb := start(t, "", 2, rows...)
	seen := tb.Race()
	tb.claim(0, engine.Won, rows[:3]...)
	tb.act(1, engine.Action{Verb: engine.DoCall, Race: seen})
	assert.Equal(t, engine.Late, tb.verdict().Kind)
	tb.Wait(5 * second)
	assert.Equal(t, []int{1, 0}, tb.scores())
}

func TestAPlayerWhoComesBackDuringAGameCanWinIt(t *testing.T) {
	tb := lobby(t, "", 3)
	tb.Mark(2, game.Left)
	tb.do(0, engine.DoStart)
	tb.Mark(2, game.Present)
	tb.playUntil(2, over)
	v := tb.view()
	require.Greater(t, v.Seats[2].Score, 20)
	assert.Equal(t, []int{2}, v.Result.Winners)
	assert.Equal(t, v.Seats[2].Score, v.Seats[2].Points, "the scoreboard")
}

func TestAGameCountsOnceHalfOfItIsPlayed(t *testing.T) {
	for sets, counts := range map[int]bool{1: false, 13: false, 14: true} {
		tb := start(t, "", 2)
		tb.playUntil(0, func(v engine.View) bool { return v.Seats[0].Score == sets })
		tb.all(engine.DoEnd)
		v := tb.view()
		assert.Equal(t, counts, v.Result.Counts, sets)
		assert.Equal(t, counts, len(v.Result.Winners) == 1, sets)
		assert.Equal(t, counts, v.Standings[0].Stars > 0, sets)
	}
	tb := start(t, "time-limit=1m", 2)
	tb.Wait(time.Minute)
	assert.Empty(t, tb.view().Result.Winners, "nobody claimed")
}

func TestACallerWhoDropsOutIsNotPunished(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.do(0, engine.DoCall)
	tb.Mark(0, game.Away)
	tb.claim(1, engine.Won, rows[:3]...)
	tb.Wait(time.Minute)
	assert.Equal(t, []int{0, 1}, tb.scores())
}

func TestLostRacesAreLate(t *testing.T) {
	for _, slow := range []bool{false, true} {
		tb := start(t, "", 4, rows...)
		tb.Slow = slow
		winner := tb.later(2*second, 0, engine.DoClaim, rows[:3]...)
		loser := tb.later(2040*ms, 1, engine.DoClaim, rows[:3]...)
		sloppy := tb.later(2050*ms, 2, engine.DoClaim, noSet...)
		caller := tb.later(2060*ms, 2, engine.DoCall)
		disjoint := tb.later(2070*ms, 3, engine.DoClaim, rows[6:9]...)
		tb.Now = 2 * second
		tb.Play(winner)
		for _, mv := range []game.Move{loser, sloppy, caller} {
			tb.Play(mv)
			n := tb.verdict()
			assert.Equal(t, []any{engine.Late, 0, mv.At - winner.At, mv.At}, []any{n.Kind, n.Rival, n.Margin, n.Reaction})
		}
		tb.Play(disjoint)
		for tb.Answer() {
			require.NoError(t, tb.Audit())
		}
		assert.Equal(t, []int{1, 0, 0, 1}, tb.scores())
		assert.Len(t, tb.board(), 12)
		assert.Equal(t, rows[3:6], tb.view().Board[3:6])

		n := tb.claim(1, engine.Late, rows[:3]...) // prepared only now, in a later race
		assert.Equal(t, 0, n.Rival)
		assert.Zero(t, n.Margin)
	}
}

func TestAClaimJustAfterTheRoundOrTheGameIsLate(t *testing.T) {
	for _, flags := range []string{"", "rounds=2", "mode=chain", "mode=ultra rounds=2", "mode=puzzle", "mode=puzzle rounds=2"} {
		for _, slow := range []bool{false, true} {
			tb := start(t, flags, 2)
			tb.playUntil(0, func(v engine.View) bool { return v.Deck < 12 })
			var last []engine.Card
			var loser game.Move
			for v := tb.view(); v.Round == 1 && !over(v); v = tb.view() {
				tb.playUntil(0, func(v engine.View) bool { return len(v.Claims()) > 0 })
				last = tb.view().Claims()[0]
				loser, tb.Slow = tb.later(7*ms, 1, engine.DoClaim, last...), slow && v.Deck == 0
				tb.do(0, engine.DoClaim, last...)
			}
			tb.Play(loser)
			n := tb.verdict()
			assert.Equal(t, []any{engine.Late, 0, 7 * ms}, []any{n.Kind, n.Rival, n.Margin}, flags)
			tb.claim(1, engine.Late, last...)
			assert.Zero(t, tb.scores()[1])
		}
	}
}

func TestACardOfThePreviousRoundIsNotOnTheBoard(t *testing.T) {
	tb := start(t, "rounds=2", 1)
	first := tb.view().Claims()[0]
	tb.playUntil(0, func(v engine.View) bool { return v.Round == 2 })
	tb.refuses("not on the board", 0, engine.DoClaim, first...)
}

func TestTheNoSetVote(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.do(0, engine.DoNoSet)
	assert.Equal(t, []engine.Verb{engine.DoNoSet}, tb.seat(0).Votes)
	tb.refuses("already", 0, engine.DoNoSet)
	stale := tb.later(0, 1, engine.DoNoSet)
	tb.claim(0, engine.Won, rows[:3]...)
	assert.Empty(t, tb.seat(0).Votes)
	tb.ignores(stale)

	for _, size := range []int{15, 18, 21} {
		tb.all(engine.DoNoSet)
		assert.Len(t, tb.board(), size)
	}
	tb.refuses("21 cards", 0, engine.DoNoSet)
	assert.Equal(t, []int{1, 0}, tb.scores())
}

func TestAVoteWhileCardsAreDueDoesNotCount(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.Slow = true
	vote := tb.later(0, 1, engine.DoNoSet)
	tb.claim(0, engine.Won, rows[:3]...)
	assert.Equal(t, engine.Dealing, tb.view().Phase)
	tb.ignores(vote)
}

func TestALargeBoardClosesItsGapsWithTheFewestMoves(t *testing.T) {
	extra := cards("1GOO 2GOS 2PFD")
	tb := start(t, "", 1, slices.Concat(rows, extra)...)
	tb.do(0, engine.DoNoSet)
	race := tb.Race()
	tb.claim(0, engine.Won, rows[3:6]...)
	assert.Equal(t, slices.Concat(rows[:3], extra, rows[6:]), tb.view().Board)
	assert.Equal(t, 66, tb.view().Deck)
	assert.Equal(t, race+1, tb.Race())

	tb = start(t, "", 1, slices.Concat(rows[:10], extra[:2], rows[10:], extra[2:])...)
	tb.do(0, engine.DoNoSet)
	tb.claim(0, engine.Won, rows[9:]...)
	assert.Equal(t, slices.Concat(rows[:9], extra[2:], extra[:2]), tb.view().Board)
}

func TestAwayAndIdlePlayersDoNotBlockTheVote(t *testing.T) {
	tb := start(t, "", 3, rows...)
	tb.Wait(20 * second)
	tb.act(1, engine.Action{Verb: engine.DoChat, Text: "hm"})
	tb.do(0, engine.DoNoSet)
	tb.Mark(2, game.Away)
	tb.Wait(time.Minute - ms)
	assert.Len(t, tb.board(), 12)
	tb.Wait(ms)
	assert.Len(t, tb.board(), 15)
	assert.True(t, tb.seat(1).Idle)
	assert.True(t, tb.quiet())
}

func TestAutoDeal(t *testing.T) {
	tb := start(t, "", 2, setFree...)
	tb.Wait(10*second - ms)
	assert.Len(t, tb.board(), 12)
	tb.Wait(ms)
	assert.Len(t, tb.board(), 15)
	tb.Wait(time.Hour)
	assert.Len(t, tb.board(), 21)
	assert.True(t, tb.quiet())

	assert.Len(t, start(t, "auto-deal=0s", 2, setFree...).board(), 21)
	assert.True(t, start(t, "auto-deal=off", 2, setFree...).quiet())
	assert.True(t, start(t, "", 2, rows...).quiet())
}

func TestTheRoundEndsWhenAllAgreeOnAnEmptyDeck(t *testing.T) {
	tb := start(t, "", 2)
	tb.playUntil(1, func(v engine.View) bool { return v.Deck == 0 })
	missed := tb.view().Claims()
	require.NotEmpty(t, missed)
	tb.all(engine.DoNoSet)
	result := tb.view().Result
	assert.Equal(t, []int{1}, result.Winners)
	assert.Equal(t, missed, result.Missed)
	assert.False(t, result.Early)
	assert.Equal(t, 1, tb.Finished())
	assert.True(t, tb.quiet())
}

func TestTheDealPassesLeft(t *testing.T) {
	dealers := func(tb table) (order []int) {
		for v := tb.view(); !over(v); v = tb.view() {
			order = append(order, v.Dealer)
			tb.playUntil(0, func(next engine.View) bool { return over(next) || next.Round > v.Round })
		}
		return order
	}
	tb := start(t, "deck=mini rounds=4", 3)
	assert.Equal(t, []int{0, 1, 2, 0}, dealers(tb))
	assert.Greater(t, tb.scores()[0], 27, "scores add up over the rounds")

	tb = start(t, "deck=mini rounds=each", 3)
	assert.Equal(t, 3, tb.view().Rounds)
	tb.Mark(1, game.Left)
	tb.Join("p3")
	assert.Equal(t, []int{0, 2, 3}, dealers(tb))
}

func TestTheResult(t *testing.T) {
	tb := start(t, "", 3, rows...)
	for i, wait := range []time.Duration{5 * second, 2 * second, 3 * second, 9 * second} {
		tb.Wait(wait)
		tb.claim(i/2, engine.Won, rows[3*i:3*i+3]...)
	}
	tb.do(0, engine.DoEnd)
	tb.do(1, engine.DoEnd)
	assert.Equal(t, &engine.Result{
		Early: true, Took: 19 * second,
		Fastest: []time.Duration{2 * second, 3 * second, 0}, Median: []time.Duration{3500 * ms, 6 * second, 0},
		Race: []engine.Point{
			{At: 5 * second, Score: 1}, {At: 7 * second, Score: 2}, {At: 10 * second, Seat: 1, Score: 1}, {At: 19 * second, Seat: 1, Score: 2},
		},
		FastestSet: &engine.Feat{Rival: engine.NoSeat, Cards: rows[3:6], Time: 2 * second},
	}, tb.view().Result)
}

func TestARequestOutlivesItsGame(t *testing.T) {
	tb := start(t, "", 1, rows...)
	tb.Slow = true
	tb.claim(0, engine.Won, rows[:3]...)
	want, _ := tb.Want()
	tb.do(0, engine.DoEnd)
	tb.do(0, engine.DoRematch)
	still, _ := tb.Want()
	require.Equal(t, want, still)
	tb.Answer()
	assert.Empty(t, tb.board())
	next, _ := tb.Want()
	assert.Equal(t, 2, next.Deck)
	assert.Len(t, next.Draws, 12)
}

func TestImpossibleFacesEndTheRound(t *testing.T) {
	for _, faces := range [][]int{nil, {70, 71}, {70, 70, 71}, {70, 71, 81}, {70, 71, game.Hidden}, {70, 71, int(rows[5])}} {
		tb := start(t, "", 1, rows...)
		tb.Slow = true
		tb.claim(0, engine.Won, rows[:3]...)
		tb.Deal(faces, 0)
		assert.True(t, over(tb.view()), faces)
	}
}

func TestAPeerMovesOnlyItsOwnSeats(t *testing.T) {
	tb := start(t, "", 2, rows...)
	mv := tb.later(0, 0, engine.DoClaim, noSet...)
	for _, peer := range []int{1, 2, -1} {
		mv.Peer = peer
		tb.ignores(mv)
	}
	mv.Peer = 0
	tb.Mark(0, game.Out)
	tb.ignores(mv)
}
