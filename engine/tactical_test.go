package engine_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// The deck of most Tactical tests: three hands, the startup's twelve cards, and draws.
var (
	hands = [][]engine.Card{
		cards("1RFO 2RFO 3RFO 1GOD"), // holds a set
		cards("1GFS 2GFS 3PSO 2POD"), // 3PSO completes a set on the board
		cards("3GFO 3GSS 3GOD 1PFD"), // holds a set that differs in two features
	}
	startup  = cards("3GFS 1PSO 2PSO 1RSS 2RSS 3RSS 1ROO 2GOO 2RFD 3RSD 1PFS 3POS")
	draws    = cards("2GSD 1GSO 2ROS 3PFO 1POO")
	mistaken = cards("1PSO 2PSO 3GFS")
	oldSet   = cards("1RSS 2RSS 3RSS")
	gifted   = cards("1PSO 2PSO 3PSO")
)

func tactical(t *testing.T, flags string) table {
	t.Helper()
	return start(t, "mode=tactical "+flags, 3, slices.Concat(slices.Concat(hands...), startup, draws)...)
}

// turns lets the startup pass unclaimed. Seat 1 is then on turn, and has drawn.
func turns(t *testing.T, flags string) table {
	t.Helper()
	tb := tactical(t, flags)
	tb.Wait(13 * 3 * second)
	require.Equal(t, 1, tb.view().Turn)
	tb.TakeNews()
	return tb
}

func (tb table) discardAny(seat int) {
	tb.t.Helper()
	hand := tb.seat(seat).Hand
	tb.do(seat, engine.DoDiscard, hand[len(hand)-1])
}

func hidden(n int) []engine.Card { return slices.Repeat([]engine.Card{engine.NoCard}, n) }

func TestHandsAreDealtInPrivate(t *testing.T) {
	tb := lobby(t, "mode=tactical", 2, slices.Concat(hands...)...)
	tb.act(1, addBot)
	tb.Slow = true
	tb.do(0, engine.DoStart)
	want, _ := tb.Want()
	assert.True(t, want.Sealed)
	for i, d := range want.Draws {
		assert.Equal(t, game.Draw{Position: i, Holder: min(i/4, 1)}, d)
	}
	tb.Answer()
	for viewer := engine.NoSeat; viewer < 3; viewer++ {
		for i, s := range tb.See(viewer).Seats {
			if i == viewer {
				assert.Equal(t, hands[i], s.Hand)
			} else {
				assert.Equal(t, hidden(4), s.Hand, "seat %d, as %d sees it", i, viewer)
			}
		}
	}
	assert.Equal(t, hidden(4), tb.View(0, nil).Seats[0].Hand, "a face may not have arrived yet")
	tb.refuses("nor in your hand", 1, engine.DoClaim, hands[2][:3]...)
}

func TestTheStartupTurnsUpTwelveCardsAtItsPace(t *testing.T) {
	tb := tactical(t, "pace=2s")
	for i := range 13 {
		tb.Wait(2*second - ms)
		require.True(t, tb.view().Startup)
		require.Equal(t, startup[:i], append([]engine.Card{}, tb.board()...))
		tb.Wait(ms)
	}
	v := tb.See(1)
	assert.False(t, v.Startup)
	assert.Equal(t, 1, v.Turn, "left of the dealer")
	assert.Equal(t, append(slices.Clone(hands[1]), draws[0]), v.Seats[1].Hand)
	assert.Zero(t, v.TurnUntil)
}

func TestTheFastestClaimEndsTheStartup(t *testing.T) {
	for _, slow := range []bool{false, true} {
		tb := tactical(t, "")
		tb.Wait(9 * second)
		tb.Slow = slow
		losers := []game.Move{
			tb.later(20*ms, 0, engine.DoClaim, hands[0][:3]...),
			tb.later(30*ms, 2, engine.DoClaim, hands[2][:3]...), // it is next on turn
			tb.later(40*ms, 2, engine.DoClaim, hands[2][1:]...),
			tb.later(50*ms, 0, engine.DoCall),
		}
		tb.claim(1, engine.Won, cards("1GFS 2GFS 3GFS")...)
		for _, mv := range losers {
			tb.Play(mv)
			n := tb.verdict()
			assert.Equal(t, []any{engine.Late, 1, mv.At - tb.Now}, []any{n.Kind, n.Rival, n.Margin})
		}
		tb.Slow = false
		tb.Join()
		tb.claim(0, engine.Late, hands[0][:3]...) // prepared before its screen caught up
		assert.Equal(t, []int{0, 1, 0}, tb.scores())
		assert.Len(t, tb.seat(1).Hand, 4)
		assert.Equal(t, 2, tb.view().Turn, "left of the winner")
		assert.False(t, tb.seat(2).Dead)
	}
}

func TestATurn(t *testing.T) {
	tb := turns(t, "")
	assert.Subset(t, tb.See(1).Can, []engine.Verb{engine.DoCall, engine.DoClaim, engine.DoDiscard})
	assert.False(t, tb.can(0, engine.DoClaim) || tb.can(0, engine.DoDiscard) || tb.can(1, engine.DoPass))
	assert.Empty(t, tb.See(0).Claims())
	tb.refuses("p1's turn", 0, engine.DoDiscard, hands[0][0])
	tb.refuses("empty hand", 1, engine.DoPass)
	tb.refuses("no vote", 1, engine.DoNoSet)
	tb.refuses("not in your hand", 1, engine.DoDiscard, hands[0][0])

	tb.claim(1, engine.Won, cards("1GFS 2GFS 3GFS")...)
	assert.Len(t, tb.seat(1).Hand, 5)
	assert.True(t, tb.view().Took)
	assert.False(t, tb.can(1, engine.DoClaim))
	race := tb.Race()
	tb.Slow = true
	tb.do(1, engine.DoDiscard, draws[0])
	assert.Equal(t, race+1, tb.Race())
	assert.Equal(t, append(draws[:1:1], startup[1:]...), tb.view().Board, "no other card moves")
	tb.refuses("wait for your card", 2, engine.DoDiscard, hands[2][0])
	tb.Answer()
	assert.Equal(t, []int{4, 4, 5}, []int{len(tb.seat(0).Hand), len(tb.seat(1).Hand), len(tb.seat(2).Hand)})
	tb.refuses("p2's turn", 0, engine.DoClaim, hands[0][:3]...)
	tb.claim(2, engine.Won, oldSet...)
	tb.refuses("now discard", 2, engine.DoClaim, hands[2][:3]...)
}

func TestAHandCardNeedsItsProof(t *testing.T) {
	tb := turns(t, "")
	for _, honest := range []game.Move{
		tb.later(0, 1, engine.DoDiscard, hands[1][0]), tb.later(0, 1, engine.DoClaim, gifted...),
	} {
		require.Len(t, honest.Opened, 1)
		proof := honest.Opened[0]
		for _, opened := range [][]game.Opening{
			nil, {{Position: 0, Face: proof.Face}}, {{Position: 80, Face: proof.Face}},
			{{Position: proof.Position, Face: 80}}, {{Position: proof.Position, Face: -1}},
		} {
			forged := honest
			forged.Opened = opened
			tb.ignores(forged)
		}
	}
}

// drain plays discards until the deck and every hand are empty.
func (tb table) drain() {
	tb.t.Helper()
	for v := tb.view(); slices.ContainsFunc(v.Seats, func(s engine.Seat) bool { return len(s.Hand) > 0 }); v = tb.view() {
		if tb.can(v.Turn, engine.DoPass) {
			tb.do(v.Turn, engine.DoPass)
		} else {
			tb.discardAny(v.Turn)
		}
	}
}

func TestTheEndByPassing(t *testing.T) {
	tb := turns(t, "")
	tb.drain()
	assert.Len(t, tb.board(), 81)
	tb.refuses("no card to discard", tb.view().Turn, engine.DoDiscard, 0)
	tb.do(tb.view().Turn, engine.DoPass)
	tb.do(tb.view().Turn, engine.DoPass)
	taker := tb.view().Turn
	tb.claim(taker, engine.Won, oldSet...) // which ends the turn, and the run of passes
	for range 3 {
		require.False(t, over(tb.view()))
		tb.do(tb.view().Turn, engine.DoPass)
	}
	assert.Equal(t, []int{taker}, tb.view().Result.Winners)
	assert.Equal(t, engine.NoSeat, tb.view().Turn)
}

func TestTheEndWithNoSetLeft(t *testing.T) {
	for _, flags := range []string{"", "rounds=2"} {
		tb := turns(t, flags)
		tb.drain()
		var last []engine.Card
		var turn int
		for v := tb.view(); !over(v) && v.Round == 1; v = tb.view() {
			last, turn, tb.Slow = v.Claims()[0], v.Turn, true
			tb.claim(turn, engine.Won, last...)
		}
		assert.Empty(t, tb.view().Claims())
		tb.claim((turn+1)%3, engine.Late, last...)
	}
}

func TestAnAwayPlayersTurnIsSkipped(t *testing.T) {
	tb := turns(t, "")
	tb.Mark(1, game.Away)
	tb.Wait(4*second - ms)
	tb.Mark(1, game.Present)
	assert.Zero(t, tb.view().TurnUntil)
	tb.Mark(1, game.Away)
	assert.Equal(t, tb.Now+4*second, tb.view().TurnUntil)
	tb.Wait(4 * second)
	assert.Equal(t, 2, tb.view().Turn)
	assert.Equal(t, hands[1], tb.seat(1).Hand)
	assert.Contains(t, tb.board(), draws[0], "the card that it drew")
}

func TestAPlayerWithNobodyToPlayOnWithWaitsLonger(t *testing.T) {
	tb := turns(t, "")
	tb.Mark(1, game.Away)
	tb.Mark(2, game.Away)
	assert.Equal(t, tb.Now+30*second, tb.view().TurnUntil)
	tb.Wait(10 * second)
	tb.Mark(2, game.Present)
	assert.Equal(t, 2, tb.view().Turn)
}

func TestACardDealtWhileItsHolderWasAwayIsDueAgain(t *testing.T) {
	tb := turns(t, "")
	tb.Mark(2, game.Away)
	tb.Slow = true
	tb.discardAny(1)
	missed, _ := tb.Want()
	require.Len(t, missed.Draws, 1)
	tb.Answer()
	_, due := tb.Want()
	require.False(t, due)

	tb.Mark(2, game.Present)
	again, _ := tb.Want()
	assert.Equal(t, []game.Draw{{Position: missed.Draws[0].Position, Holder: 2}}, again.Draws)
	tb.Answer()
	assert.False(t, tb.Answer(), "once is enough")
	assert.Len(t, tb.seat(2).Hand, 5)
}

func TestTurnTime(t *testing.T) {
	tb := turns(t, "turn-time=5s")
	claim := tb.later(5*second, 1, engine.DoClaim, gifted...)
	discard := tb.later(5*second, 1, engine.DoDiscard, hands[1][0])
	tb.Wait(5*second - ms)
	assert.Equal(t, 1, tb.view().Turn)
	tb.Play(claim)
	assert.Equal(t, engine.Late, tb.verdict().Kind)
	tb.ignores(discard)
	assert.Equal(t, 2, tb.view().Turn)

	tb.Wait(4 * second)
	tb.do(2, engine.DoCall)
	tb.Wait(3 * second)
	tb.claim(2, engine.Won, oldSet...) // a call outlasts the turn
	tb.Wait(time.Hour)
	assert.True(t, over(tb.view()), "a deserted game plays itself out")
	assert.True(t, tb.quiet())
}

func TestLeavers(t *testing.T) {
	tb := turns(t, "")
	tb.Mark(1, game.Left)
	assert.Equal(t, 2, tb.view().Turn)
	tb.discardAny(2)
	tb.Mark(1, game.Present)
	tb.discardAny(0)
	assert.Equal(t, append(slices.Clone(hands[1]), draws[0]), tb.seat(1).Hand, "it had drawn already")
	tb.claim(1, engine.Won, oldSet...)
	tb.Mark(2, game.Out)
	assert.Empty(t, tb.seat(2).Hand)
	tb.Mark(0, game.Left)
	tb.Wait(8 * second)
	assert.Equal(t, []int{1}, tb.view().Result.Winners)
	tb.refuses("two players", 1, engine.DoRematch)
}

func TestALostDeckEndsTheRoundAsItStands(t *testing.T) {
	tb := turns(t, "rounds=2")
	tb.Slow = true
	tb.claim(1, engine.Won, gifted...)
	tb.Abandon(tb.Now)
	want, _ := tb.Want()
	assert.Equal(t, []int{2, 2, 1}, []int{want.Deck, tb.view().Round, tb.view().Dealer})
	tb.Abandon(tb.Now)
	assert.Equal(t, []int{1}, tb.view().Result.Winners)
}

func TestATacticalHintIsPrivate(t *testing.T) {
	tb := tactical(t, "practice=true")
	tb.do(0, engine.DoHint)
	assert.Equal(t, hands[0][:1], tb.See(0).Hint)
	assert.Empty(t, tb.See(1).Hint)
	assert.Empty(t, tb.view().Hint)
}

func TestAPauseHidesHandsAndStopsTheTurn(t *testing.T) {
	tb := turns(t, "turn-time=5s")
	tb.do(0, engine.DoPause)
	tb.do(2, engine.DoPause)
	assert.Equal(t, hidden(5), tb.seat(1).Hand)
	tb.Wait(time.Hour)
	tb.do(0, engine.DoPause)
	tb.do(2, engine.DoPause)
	assert.Equal(t, tb.Now+5*second, tb.view().TurnUntil)
}

func TestAHandFollowsItsSeatToAnotherPeer(t *testing.T) {
	key, lock := secret(1)
	_, next := secret(2)
	tb := lobby(t, "mode=tactical", 3)
	tb.seatGuest(0, "guest", lock)
	tb.do(0, engine.DoStart)
	hand := tb.seat(3).Hand
	require.Len(t, lying(hand), 4)
	tb.says(1, seats.Move{Verb: seats.Take, By: tb.seat(3).ID, Secret: key, Lock: next})
	require.Equal(t, 1, tb.seat(3).Peer)
	assert.Equal(t, hand, tb.seat(3).Hand)
	assert.Equal(t, hidden(4), tb.View(3, tb.Peek(0)).Seats[3].Hand, "the old peer has it no more")
	tb.Wait(13 * 3 * second)
	for range 3 {
		tb.discardAny(tb.view().Turn)
	}
	assert.Equal(t, 0, tb.view().Turn)
}

func TestATrueSetThatIsNotFreeCostsACallerNothing(t *testing.T) {
	tb := turns(t, "snatch=true")
	tb.do(1, engine.DoDiscard, gifted[2])
	tb.do(0, engine.DoCall)
	tb.claim(0, engine.Late, hands[0][:3]...)
	tb.Wait(5 * second)
	assert.False(t, tb.seat(0).Dead)
	assert.Equal(t, hidden(4), tb.view().Seats[0].Hand)
}

func TestTacticalHasNoFastestSetAndItsChartRunsToTheEnd(t *testing.T) {
	tb := tactical(t, "")
	tb.Wait(second)
	tb.claim(0, engine.Won, hands[0][:3]...)
	tb.Wait(20 * second)
	tb.do(0, engine.DoEnd)
	tb.do(1, engine.DoEnd)
	r := tb.view().Result
	assert.Nil(t, r.FastestSet)
	assert.Zero(t, r.Fastest[0])
	assert.Equal(t, []engine.Point{{At: second, Score: 1}, {At: 21 * second, Score: 1}}, r.Race)
}
