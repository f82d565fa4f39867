package engine_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/bot"
	"lanset/engine/game"
)

func TestDeath(t *testing.T) {
	tb := die(t, "")
	assert.Equal(t, []int{0, 0, 0}, tb.scores(), "the dead lose their sets")
	assert.Empty(t, tb.seat(1).Pile)
	assert.Equal(t, []int{0}, tb.view().Result.Winners, "and share no win")

	tb = die(t, "v1")
	assert.Equal(t, []int{0, 1, 0}, tb.scores())
	assert.Equal(t, []int{1}, tb.view().Result.Winners, "in version 1, sets already won count")
}

// die has seat 2 die, and then seat 1, which leads.
func die(t *testing.T, flags string) table {
	tb := turns(t, flags)
	tb.claim(1, engine.Won, oldSet...)
	tb.discardAny(1)
	tb.claim(2, engine.Wrong, mistaken...)
	assert.True(t, tb.seat(2).Dead)
	assert.Empty(t, tb.seat(2).Hand)
	assert.Equal(t, 0, tb.view().Turn)
	tb.Wait(second)
	tb.refuses("out of this round", 2, engine.DoCall)
	tb.discardAny(0)
	tb.do(1, engine.DoCall)
	tb.Wait(4 * second) // ambiguity
	return tb
}

func TestACardOnItsWayToTheDeadLeavesPlay(t *testing.T) {
	tb := turns(t, "")
	tb.Slow = true
	tb.discardAny(1)
	tb.claim(2, engine.Wrong, mistaken...)
	tb.Answer()
	assert.Empty(t, tb.seat(2).Hand)
	assert.Equal(t, 81-12-12-2, tb.view().Deck)
}

func TestTheDeadPlayTheNextRound(t *testing.T) {
	tb := turns(t, "rounds=2")
	tb.claim(1, engine.Wrong, mistaken...)
	tb.claim(2, engine.Wrong, mistaken...)
	assert.Equal(t, 2, tb.view().Round)
	assert.Len(t, tb.seat(1).Hand, 4)
	assert.False(t, tb.seat(1).Dead)
}

func TestForfeit(t *testing.T) {
	tb := turns(t, "penalty=forfeit")
	for _, size := range []int{3, 2, 1, 0, 0} {
		tb.claim(1, engine.Wrong, mistaken...)
		tb.Wait(second)
		assert.Equal(t, 1, tb.seat(1).Forfeits)
		tb.refuses("forfeit", 1, engine.DoClaim, oldSet...)
		lay := len(tb.board())
		tb.discardAny(1)
		assert.Len(t, tb.board(), lay+1)
		assert.Equal(t, 1, tb.view().Turn, "a forfeit is not the turn's discard")
		if tb.can(1, engine.DoPass) {
			tb.do(1, engine.DoPass)
		} else {
			tb.discardAny(1)
		}
		assert.Len(t, tb.seat(1).Hand, size)
		tb.discardAny(2)
		tb.discardAny(0)
		assert.Len(t, tb.seat(1).Hand, size+1)
	}
}

func TestARefillAfterAForfeitIsOneShort(t *testing.T) {
	tb := turns(t, "penalty=forfeit")
	tb.claim(1, engine.Wrong, mistaken...)
	tb.discardAny(1)
	tb.Wait(second)
	tb.claim(1, engine.Won, cards("1GFS 2GFS 3GFS")...)
	assert.Len(t, tb.seat(1).Hand, 4)
}

func TestAnUnpaidForfeitIsTaken(t *testing.T) {
	tb := tactical(t, "penalty=forfeit pace=1m")
	tb.claim(0, engine.Wrong, hands[0][1:]...)
	assert.True(t, tb.can(0, engine.DoDiscard))
	tb.Wait(30*second - ms)
	assert.Empty(t, tb.board())
	tb.Wait(ms)
	assert.Equal(t, hands[0][3:], tb.board())
	assert.Equal(t, hands[0][:3], tb.seat(0).Hand)
	assert.Zero(t, tb.seat(0).Forfeits)
}

func TestTakingAForfeitOpensOnlyThatCard(t *testing.T) {
	tb := turns(t, "penalty=forfeit snatch=true")
	tb.discardAny(1)
	tb.claim(2, engine.Wrong, mistaken...)
	tb.Slow = true
	tb.Wait(time.Minute) // its turn's card is asked for, and then the forfeit falls due
	tb.Slow = false
	tb.Join()
	assert.Equal(t, hidden(4), tb.view().Seats[2].Hand)
	assert.Len(t, tb.board(), 14)
}

func TestExpose(t *testing.T) {
	tb := turns(t, "penalty=expose")
	hand := tb.seat(1).Hand
	tb.Slow = true
	tb.claim(1, engine.Wrong, mistaken...)
	want, _ := tb.Want()
	assert.Equal(t, game.Draw{Position: 4, Holder: game.Everyone}, want.Draws[0])
	tb.do(1, engine.DoDiscard, hand[0]) // before the table has opened it
	tb.Slow = false
	tb.Join()
	assert.True(t, tb.view().Seats[1].Exposed)
	assert.Equal(t, hand[1:], tb.view().Seats[1].Hand)
	tb.discardAny(2)
	tb.discardAny(0)
	assert.Equal(t, append(hand[1:], draws[3]), tb.view().Seats[1].Hand, "later draws too")
	assert.Empty(t, tb.later(0, 1, engine.DoDiscard, draws[3]).Opened)
	assert.Equal(t, hidden(4), tb.view().Seats[0].Hand)
	tb.Wait(second)
	tb.claim(1, engine.Wrong, mistaken...)
	assert.Equal(t, 1, tb.seat(1).Forfeits)
}

func TestOpenHands(t *testing.T) {
	tb := turns(t, "hands=open penalty=expose")
	assert.Equal(t, hands[0], tb.view().Seats[0].Hand)
	tb.refuses("nor in your hand", 1, engine.DoClaim, hands[0][:3]...)
	tb.claim(1, engine.Wrong, mistaken...)
	assert.Equal(t, 1, tb.seat(1).Forfeits)
	tb.discardAny(1)
	tb.Slow = true
	tb.discardAny(1)
	want, _ := tb.Want()
	assert.Equal(t, game.Request{Deck: 1, Size: 81, Draws: []game.Draw{{Position: 25, Holder: game.Everyone}}}, want)
}

func TestSnatch(t *testing.T) {
	for snatcher := range 3 {
		tb := turns(t, "snatch=true")
		tb.do(1, engine.DoDiscard, gifted[2])
		assert.True(t, tb.view().Beat)
		assert.Len(t, tb.seat(2).Hand, 4)
		assert.Contains(t, tb.See(snatcher).Claims(), gifted)
		assert.NotContains(t, tb.See(snatcher).Claims(), oldSet)
		loser := tb.later(3*ms, (snatcher+1)%3, engine.DoClaim, gifted...)
		tb.claim(snatcher, engine.Late, oldSet...)
		tb.claim(snatcher, engine.Won, gifted...)
		tb.Play(loser)
		assert.Equal(t, 3*ms, tb.verdict().Margin)
		tb.Wait(1500 * ms)
		assert.Equal(t, 2, tb.view().Turn)
		tb.claim(2, engine.Won, oldSet...)
	}
}

func TestASetStaysFreeUntilTheNextDiscard(t *testing.T) {
	gift := func() table {
		tb := turns(t, "snatch=true")
		tb.do(1, engine.DoDiscard, gifted[2])
		tb.Wait(time.Minute)
		return tb
	}
	tb := gift()
	tb.do(0, engine.DoCall)
	tb.refuses("holds the board", 2, engine.DoDiscard, hands[2][0])
	tb.claim(0, engine.Won, gifted...)

	tb = gift()
	tb.claim(2, engine.Won, gifted...)
	assert.False(t, tb.view().Took, "a snatch is not the turn's set")

	tb = gift()
	tardy := []game.Move{
		tb.later(0, 0, engine.DoClaim, gifted...), tb.later(0, 1, engine.DoClaim, mistaken...), tb.later(0, 1, engine.DoCall),
	}
	tb.discardAny(2)
	for _, mv := range tardy {
		tb.Play(mv)
		assert.Equal(t, engine.Late, tb.verdict().Kind)
	}
	tb.claim(1, engine.Wrong, mistaken...)

	tb = turns(t, "")
	tb.do(1, engine.DoDiscard, gifted[2])
	tb.refuses("p2's turn", 0, engine.DoClaim, gifted...)
}

func TestAFreeSetIsNeverAnnounced(t *testing.T) {
	var seen [][]any
	for _, card := range []engine.Card{gifted[2], hands[1][3]} {
		tb := turns(t, "snatch=true fines=gift")
		tb.do(1, engine.DoDiscard, card)
		require.Equal(t, card == gifted[2], len(tb.See(0).Claims()) > 0)
		at, _ := tb.Deadline()
		seen = append(seen, []any{tb.See(0).Can, at, len(tb.TakeNews()), tb.seat(1).Fines, tb.Race()})
	}
	assert.Equal(t, seen[0], seen[1])
}

func TestWinnings(t *testing.T) {
	for winnings, want := range map[string][3]bool{"own": {true, false, false}, "open": {true, true, true}, "closed": {}} {
		tb := turns(t, "winnings="+winnings)
		tb.claim(1, engine.Won, oldSet...)
		for i, viewer := range []int{1, 0, engine.NoSeat} {
			pile := tb.See(viewer).Seats[1].Pile
			if want[i] {
				assert.Equal(t, [][]engine.Card{oldSet}, pile, winnings)
			} else {
				assert.Empty(t, pile, winnings)
			}
		}
	}
}

func TestOneFeatureSets(t *testing.T) {
	tb := tactical(t, "sets=one-feature")
	assert.Empty(t, tb.See(2).Claims())
	assert.Contains(t, tb.claim(2, engine.Wrong, hands[2][:3]...).Why, "differ in 2 features")
	tb.claim(0, engine.Won, hands[0][:3]...)
}

func TestTheMiniDeckRunsOutInAStartupOfFour(t *testing.T) {
	tb := start(t, "mode=tactical deck=mini", 4)
	tb.Wait(time.Minute)
	assert.Len(t, tb.board(), 11)
	assert.Len(t, tb.seat(1).Hand, 4)
	tb.claim(1, engine.Won, tb.See(1).Claims()[0]...)
}

func TestFines(t *testing.T) {
	// One script earns every fine, and each table counts only its own.
	for fines, want := range map[string][]int{
		"off": {0, 0, 0}, "think": {0, 2, 0}, "miss": {0, 1, 0}, "make": {0, 0, 1},
		"harsh": {3, 0, 0}, "gift": {0, 1, 0}, "all": {3, 4, 1},
	} {
		tb := turns(t, "penalty=expose fines="+fines)
		tb.Wait(29 * second)
		tb.do(1, engine.DoDiscard, gifted[2])
		require.NoError(t, tb.Do(2, engine.Action{Verb: engine.DoClaim, Cards: gifted}))
		tb.do(2, engine.DoDiscard, draws[1])
		require.NoError(t, tb.Do(0, engine.Action{Verb: engine.DoClaim, Cards: noSet}))
		assert.Equal(t, want, []int{tb.seat(0).Fines, tb.seat(1).Fines, tb.seat(2).Fines}, fines)
		assert.Equal(t, []int{0, 0, 1}, tb.scores())
		assert.Equal(t, fines != "off", slices.ContainsFunc(tb.TakeNews(), func(n engine.News) bool { return n.Kind == engine.Fined }))
	}
}

func TestAGiftIsFinedOnlyOnceItIsNoLongerFree(t *testing.T) {
	tb := turns(t, "fines=gift")
	tb.do(1, engine.DoDiscard, gifted[2])
	tb.Wait(50 * second)
	assert.Zero(t, tb.seat(1).Fines)
	tb.discardAny(2)
	assert.Equal(t, 1, tb.seat(1).Fines)

	tb = turns(t, "fines=gift")
	tb.do(1, engine.DoDiscard, gifted[2])
	tb.do(0, engine.DoEnd)
	tb.do(1, engine.DoEnd)
	assert.Equal(t, 1, tb.seat(1).Fines, "the end of the game does not let it off")
}

func TestThinkFinesFallQuietButKeepCounting(t *testing.T) {
	tb := turns(t, "fines=think v1") // version 2 skips an idle player
	tb.Wait(time.Hour)
	assert.True(t, tb.quiet())
	tb.discardAny(1)
	assert.Equal(t, 360, tb.seat(1).Fines)
}

// blunderer is a bot whose every third claim is a false one, where it can be.
type blunderer struct {
	*bot.Bot
	claims int
}

func (b *blunderer) Think(v engine.View, now time.Duration) (*engine.Action, time.Duration) {
	a, wake := b.Bot.Think(v, now)
	if board := lying(v.Board); a != nil && a.Verb == engine.DoClaim && len(board) >= 3 {
		if b.claims++; b.claims%3 == 0 && engine.DefaultRules().Why(board[:3]) != "" {
			a.Cards = board[:3]
		}
	}
	return a, wake
}

func TestVariantsCombine(t *testing.T) {
	switches := []string{"deck=mini", "snatch=true", "hands=open", "sets=one-feature", "fines=all turn-time=9s"}
	for _, penalty := range []string{"death", "forfeit", "expose"} {
		wrong := 0
		for bits := range 1 << len(switches) {
			flags := fmt.Sprintf("mode=tactical penalty=%s winnings=%s", penalty, []string{"own", "open", "closed"}[bits%3])
			for i, flag := range switches {
				if bits&(1<<i) != 0 {
					flags += " " + flag
				}
			}
			tb := start(t, flags+" rounds=2", 2+bits%3)
			players := []thinker{&blunderer{Bot: bot.New(engine.Instant, 0)}}
			for range 1 + bits%3 {
				players = append(players, bot.New(engine.Instant, 1))
			}
			require.NoError(t, tb.Run(players...), flags)
			require.False(t, tb.view().Result.Early, flags)
			won, before := make([]int, len(players)), make([]int, len(players))
			for _, n := range tb.TakeNews() {
				switch {
				case n.Event == engine.RoundOver:
					copy(before, won)
				case n.Event == engine.Died:
					won[n.Seat] = before[n.Seat]
				case n.Kind == engine.Won:
					won[n.Seat]++
				case n.Kind == engine.Wrong:
					wrong++
				}
			}
			require.Equal(t, won, tb.scores(), flags)
		}
		assert.Greater(t, wrong, 20, penalty)
	}
}
