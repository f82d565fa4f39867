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

func handicapped(t *testing.T, flags string, stack ...engine.Card) table {
	tb := start(t, flags, 2, stack...)
	tb.act(0, engine.Action{Verb: engine.DoHandicap, Delay: 2 * second})
	tb.Wait(500 * ms)
	return tb
}

func TestADelayIsACountdownAndNoPartOfTheReaction(t *testing.T) {
	tb := handicapped(t, "", rows...)
	tb.TakeNews()
	tb.do(0, engine.DoClaim, rows[:3]...)
	assert.Empty(t, heard(tb.TakeNews(), 1))
	assert.Equal(t, 2500*ms, tb.See(1).Seats[0].DelayedUntil)
	assert.Equal(t, rows[:3], tb.See(0).Delayed.Cards)
	assert.Nil(t, tb.See(1).Delayed)
	tb.claim(0, engine.Late, rows[3:6]...)
	tb.Wait(1999 * ms)
	assert.Equal(t, []int{0, 0}, tb.scores())
	tb.Wait(ms)
	assert.Equal(t, 500*ms, tb.verdict().Reaction)
	assert.Equal(t, []int{1, 0}, tb.scores())
}

func TestADelayEndsAtOnceIfTheCardsGo(t *testing.T) {
	for _, verb := range []engine.Verb{engine.DoClaim, engine.DoCall} {
		tb := handicapped(t, "", rows...)
		tb.do(0, verb, rows[:3]...)
		tb.do(1, engine.DoClaim, rows[:3]...)
		n := tb.verdict()
		assert.Equal(t, []any{engine.Late, 0}, []any{n.Kind, n.Seat})
		assert.Zero(t, tb.seat(0).DelayedUntil)
		tb.Wait(10 * second)
		assert.Equal(t, []int{0, 1}, tb.scores())
	}
}

func TestADelayedClaimOutlivesAnotherSetAndAPause(t *testing.T) {
	tb := handicapped(t, "", rows...)
	tb.do(0, engine.DoClaim, rows[:3]...)
	tb.claim(1, engine.Won, rows[3:6]...)
	tb.all(engine.DoPause)
	tb.Wait(time.Minute)
	tb.all(engine.DoPause)
	tb.Wait(2 * second)
	n := tb.verdict()
	assert.Equal(t, []any{engine.Won, 500 * ms}, []any{n.Kind, n.Reaction})
}

func TestNeitherCardsNorARosterEndADelayBeforeAFasterRivalsClaim(t *testing.T) {
	for _, roster := range []bool{false, true} {
		tb := handicapped(t, "", rows...)
		slow := tb.later(ms, 0, engine.DoClaim, rows[:3]...)
		fast := tb.later(second, 1, engine.DoClaim, rows[:3]...)
		tb.Slow = true
		tb.do(1, engine.DoClaim, rows[3:6]...)
		tb.Now += 3 * second // a change of epoch holds both claims up
		tb.Join()
		tb.Play(slow)
		if roster {
			tb.Join()
		} else {
			require.True(t, tb.Answer())
		}
		tb.Play(fast)
		assert.Equal(t, []int{0, 2}, tb.scores(), "roster: %t", roster)
	}
}

func TestADelayedCallServesForItsClaim(t *testing.T) {
	tb := handicapped(t, "", rows...)
	tb.do(0, engine.DoCall)
	assert.Equal(t, engine.NoSeat, tb.view().Caller)
	tb.Wait(3 * second)
	assert.Equal(t, 1500*ms, tb.claim(0, engine.Won, rows[:3]...).Reaction)
}

func TestADelayedClaimFromAHandCounts(t *testing.T) {
	tb := handicapped(t, "mode=tactical", slices.Concat(hands...)...)
	tb.do(0, engine.DoClaim, hands[0][:3]...)
	assert.Equal(t, hidden(4), tb.view().Seats[0].Hand)
	tb.Wait(2 * second)
	assert.Equal(t, []int{1, 0}, tb.scores())
}

func TestEvenDelaysThoseAheadOfTheMedian(t *testing.T) {
	tb := start(t, "even=true", 3, rows...)
	delays := func() []time.Duration { return []time.Duration{tb.seat(0).Delay, tb.seat(1).Delay, tb.seat(2).Delay} }
	tb.claim(0, engine.Won, rows[:3]...)
	assert.Equal(t, []time.Duration{2 * second, 0, 0}, delays())
	tb.do(0, engine.DoClaim, rows[3:6]...)
	tb.Wait(2 * second)
	assert.Equal(t, []time.Duration{4 * second, 0, 0}, delays())
	tb.Mark(2, game.Left)
	assert.Equal(t, []time.Duration{2 * second, 0, 0}, delays())
}

func TestARunawayIsNoticed(t *testing.T) {
	tb := start(t, "", 3)
	tb.playUntil(0, over)
	assert.True(t, tb.view().Result.Runaway)
	tb.all(engine.DoRematch)
	tb.playUntil(0, func(v engine.View) bool { return v.Seats[0].Score == 12 })
	tb.playUntil(1, over)
	assert.False(t, tb.view().Result.Runaway)
}

func (tb table) teams() (teams []int) {
	for _, s := range tb.view().Seats {
		teams = append(teams, s.Team)
	}
	return teams
}

func TestTeamsWinTogetherAndAreBalancedByTheEvening(t *testing.T) {
	tb := start(t, "teams=2", 4)
	require.Equal(t, []int{1, 2, 1, 2}, tb.teams())
	tb.playUntil(1, func(v engine.View) bool { return v.Seats[1].Score == 3 })
	tb.playUntil(2, over)
	v := tb.view()
	assert.Equal(t, []int{0, 2}, v.Result.Winners)
	assert.Equal(t, engine.Team{Number: 2, Score: 3, Place: 2, Seats: []int{1, 3}}, v.Teams[1])
	tb.all(engine.DoRematch)
	assert.NotEqual(t, tb.teams()[0], tb.teams()[2], "the winners are parted")
}

func TestAChosenTeamStays(t *testing.T) {
	tb := lobby(t, "teams=2", 3)
	tb.act(0, engine.Action{Verb: engine.DoTeam, Target: 1, Team: 1})
	assert.ErrorContains(t, tb.Do(0, engine.Action{Verb: engine.DoTeam, Team: 3}), "from 1 to 2")
	tb.do(0, engine.DoStart)
	tb.Join("p3")
	assert.Equal(t, []int{1, 1, 1, 2}, tb.teams())
	assert.ErrorContains(t, tb.Do(0, engine.Action{Verb: engine.DoTeam, Team: 2}), "between games")
}

func TestASmallTeamIsNoWorseOffAtAParty(t *testing.T) {
	tb := start(t, "mode=party teams=2", 3)
	for seat := range 3 {
		tb.claim(seat, engine.Won, tb.view().Claims()[0]...)
	}
	assert.Equal(t, []engine.Team{{1, 20, 1, []int{0, 2}}, {2, 20, 1, []int{1}}}, tb.view().Teams)
}

func TestATimeLimitEndsAWholeGame(t *testing.T) {
	tb := start(t, "time-limit=1m countdown=3s rounds=3", 2, rows...)
	tb.Wait(3 * second)
	tb.claim(0, engine.Won, rows[:3]...)
	tb.all(engine.DoPause)
	tb.Wait(20 * second)
	tb.all(engine.DoPause)
	assert.Equal(t, 83*second, tb.view().EndAt)
	tb.Wait(time.Minute)
	r := tb.view().Result
	require.NotNil(t, r)
	assert.Equal(t, []any{[]int{0}, time.Minute}, []any{r.Winners, r.Took})
	assert.True(t, r.TimeUp && r.Counts && !r.Early && !r.Record)
}

func TestAGentleSeatsSlipsAndHintsAreItsOwn(t *testing.T) {
	tb := lobby(t, "", 2, rows...)
	tb.act(0, engine.Action{Verb: engine.DoGentle, Target: 1, On: true})
	tb.do(0, engine.DoStart)
	tb.TakeNews()
	tb.do(1, engine.DoClaim, noSet...)
	tb.do(1, engine.DoHint)
	news := tb.TakeNews()
	assert.Empty(t, heard(news, 0))
	assert.Equal(t, []string{"wrong3", "noticehinted1"}, heard(news, 1))
	assert.Equal(t, rows[:1], tb.See(1).Hint)
	assert.Empty(t, tb.See(0).Hint)
	tb.do(1, engine.DoCall)
	tb.Wait(5 * second)
	assert.Equal(t, []int{0, 0}, tb.scores())

	tb.playUntil(1, over)
	assert.Equal(t, []int{1}, tb.view().Result.Winners)
	assert.True(t, tb.See(0).Result.Record)
	assert.False(t, tb.See(1).Result.Record)
}

func TestOneWhoIsPutOutSharesNothingWithTheTeam(t *testing.T) {
	tb := start(t, "teams=2", 3)
	tb.Mark(2, game.Out)
	tb.playUntil(0, over)
	v := tb.view()
	assert.Equal(t, []int{0}, v.Result.Winners)
	assert.Equal(t, []any{"p2", 1, 3}, []any{v.Standings[2].Name, v.Standings[2].Stars, v.Seats[2].Place})
}

// A late move of the race before pushes the clock past the stamps of the moves that follow it.
func TestTimesRunFromTheirOwnStampWhenTheClockIsAhead(t *testing.T) {
	for rivalAt, want := range map[time.Duration][]int{399 * ms: {0, 1}, 401 * ms: {1, 0}, 0: {1, 0}} {
		tb := start(t, "mode=puzzle", 2, richest...)
		sets := tb.view().Claims()
		tb.act(0, engine.Action{Verb: engine.DoHandicap, Delay: 300 * ms})
		delayed, rival := tb.later(100*ms, 0, engine.DoClaim, sets[0]...), tb.later(rivalAt, 1, engine.DoClaim, sets[0]...)
		tb.Now = 700 * ms
		tb.Play(game.Move{At: tb.Now})
		if tb.Play(delayed); rivalAt != 0 {
			tb.Play(rival)
		}
		tb.Wait(200 * ms)
		assert.Equal(t, want, tb.scores(), rivalAt)
		reaction := tb.claim(1, engine.Won, sets[1]...).Reaction
		assert.InDelta(t, 200*ms, reaction, 1, "the next race opened at 700 ms")
	}
}

func TestATrueSetThatAPauseCrossesMakesItsCallFree(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.do(0, engine.DoCall)
	tb.all(engine.DoPause)
	tb.claim(0, engine.Late, rows[:3]...)
	tb.all(engine.DoPause)
	tb.Wait(5 * second)
	tb.claim(0, engine.Won, rows[:3]...)
	assert.Equal(t, 1, tb.View(0, nil).Seats[0].Score)
}

func TestADelayedCallIsNoPartOfAReactionAfterAPause(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.act(0, engine.Action{Verb: engine.DoHandicap, Delay: 2 * second})
	tb.do(0, engine.DoCall)
	tb.Wait(2 * second)
	tb.all(engine.DoPause)
	tb.all(engine.DoPause)
	tb.Wait(870 * ms)
	assert.Equal(t, 870*ms, tb.claim(0, engine.Won, rows[:3]...).Reaction)
}
