package engine_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/bot"
	"lanset/engine/game"
	"lanset/engine/seats"
)

func on(verb engine.Verb) engine.Action { return engine.Action{Verb: verb, On: true} }

func ended(t *testing.T, players int) table {
	tb := start(t, "deck=mini", players)
	tb.playUntil(0, over)
	return tb
}

func TestTheNextGameWaitsForMost(t *testing.T) {
	tb := ended(t, 3)
	tb.do(0, engine.DoRematch)
	tb.Wait(30 * second)
	assert.Equal(t, []int{1, 2}, tb.view().Votes[0].WaitsFor)
	tb.do(1, engine.DoRematch)
	assert.Equal(t, tb.Now+10*second, tb.view().RematchAt)
	tb.Wait(10 * second)
	assert.Equal(t, 2, tb.view().Game)

	tb = ended(t, 3)
	tb.do(0, engine.DoRematch)
	tb.Wait(time.Minute)
	assert.Equal(t, 2, tb.view().Game, "those who never answer hold nobody up for good")
}

func TestNoGameStartsOverALesson(t *testing.T) {
	for name, release := range map[string]func(table){
		"it ends":      func(tb table) { tb.do(2, engine.DoBusy) },
		"they go":      func(tb table) { tb.Mark(2, game.Away) },
		"they sit out": func(tb table) { tb.act(2, on(engine.DoSitOut)) },
		"five minutes": func(tb table) { tb.Wait(3 * time.Minute) },
	} {
		for verb, tb := range map[engine.Verb]table{engine.DoStart: lobby(t, "", 3), engine.DoRematch: ended(t, 3)} {
			phase := tb.view().Phase
			tb.act(2, on(engine.DoBusy))
			tb.do(0, verb)
			tb.do(1, verb)
			tb.Wait(2 * time.Minute)
			require.Equal(t, phase, tb.view().Phase)
			assert.Equal(t, []int{2}, tb.view().Votes[0].WaitsFor)
			release(tb)
			tb.Wait(10 * second)
			assert.Equal(t, engine.Playing, tb.view().Phase, "%s, %s", verb, name)
		}
	}
}

func TestNinePeopleCanPlayTactical(t *testing.T) {
	tb := lobby(t, "", 9)
	assert.ErrorContains(t, tb.Do(0, change("mode=tactical")), "sit out")
	tb.act(8, on(engine.DoSitOut))
	tb.act(0, change("mode=tactical"))
	tb.refuses("full", 8, engine.DoSitOut)
	tb.do(0, engine.DoStart)
	s := tb.seat(8)
	assert.False(t, s.Played || s.Dead || len(s.Hand) > 0)
	assert.ErrorContains(t, tb.See(8).Refusal(engine.DoClaim), "sitting")
	assert.Len(t, tb.seat(7).Hand, 4)
}

func TestNoVoteWaitsForOneWhoSitsOut(t *testing.T) {
	tb := lobby(t, "", 2, rows...)
	tb.act(1, on(engine.DoSitOut))
	tb.do(0, engine.DoStart)
	tb.refuses("sitting", 1, engine.DoClaim, rows[:3]...)
	tb.do(0, engine.DoNoSet)
	assert.Len(t, tb.board(), 15)
}

func TestTheEveningCountsByPlacingAndKeepsARemovedBot(t *testing.T) {
	tb := lobby(t, "", 2)
	tb.act(0, addBot)
	tb.do(0, engine.DoStart)
	takeAll := func(first, second int) {
		for v := tb.view(); !over(v); v = tb.view() {
			if claims := v.Claims(); len(claims) == 0 {
				tb.Wait(10 * time.Second)
			} else if v.Seats[second].Score == 0 {
				tb.do(second, engine.DoClaim, claims[0]...)
			} else {
				tb.do(first, engine.DoClaim, claims[0]...)
			}
		}
	}
	takeAll(2, 1)
	points := tb.seat(2).Points
	tb.act(0, engine.Action{Verb: engine.DoRemoveBot, Target: 2})
	tb.act(0, change("deck=mini"))
	tb.all(engine.DoRematch)
	takeAll(1, 0)
	tb.act(0, engine.Action{Verb: engine.DoAddBot, Level: engine.Hard})

	v := tb.view()
	var rows []string
	for _, s := range v.Standings {
		rows = append(rows, fmt.Sprintf("%d %s seat %d stars %d games %d", s.Place, s.Name, s.Seat, s.Stars, s.Games))
	}
	bot := string(addBot.Level) + " bot"
	assert.Equal(t, []string{"1 p1 seat 1 stars 4 games 2", "2 " + bot + " seat -1 stars 3 games 1", "3 p0 seat 0 stars 2 games 2"}, rows)
	assert.Equal(t, points, v.Standings[1].Points)
	require.Len(t, v.Awards, 2)
	assert.ElementsMatch(t, []string{bot, "p0"}, []string{v.Awards[0].Name, v.Awards[1].Name})
}

func TestOneWhoIsAwayForAWholeGameHasNoPartInIt(t *testing.T) {
	tb := lobby(t, "deck=mini", 3)
	tb.Mark(2, game.Away)
	tb.do(0, engine.DoStart)
	tb.playUntil(0, over)
	assert.False(t, tb.seat(2).Played)
	assert.Len(t, tb.view().Standings, 2)
}

func lockOf(n int) []byte {
	sum := sha256.Sum256(fmt.Append(nil, n))
	return sum[:]
}

// visitors has some guests sit down and leave, one after another.
func (tb table) visitors(count int) {
	for range count {
		n := int(tb.Now) // so that each has a name and a lock of their own
		tb.Now++
		tb.says(0, seats.Move{Verb: seats.Sit, Name: fmt.Sprint("g", n), Lock: lockOf(n)})
		tb.says(0, seats.Move{Verb: seats.Report, By: tb.Players().Locked([32]byte(lockOf(n))).ID, Status: game.Left})
	}
}

func TestLeaversTakeNoSeatAndKeepTheirTotals(t *testing.T) {
	key, lock := secret(1)
	tb := lobby(t, "deck=mini", 2)
	tb.seatGuest(0, "guest", lock)
	tb.do(0, engine.DoStart)
	tb.playUntil(2, over)
	guest := tb.seat(2)
	tb.report(2, game.Left)
	tb.visitors(20)
	assert.Equal(t, "guest", tb.seat(2).Name, "while the results are on show")
	tb.all(engine.DoRematch)
	tb.visitors(300)
	assert.Less(t, len(tb.view().Seats), 12)
	assert.NotEqual(t, "guest", tb.seat(2).Name)

	tb.says(1, seats.Move{Verb: seats.Take, By: guest.ID, Secret: key, Lock: lockOf(-1)})
	back := tb.seat(tb.view().Standings[0].Seat)
	assert.Equal(t, []any{"guest", guest.Points, 1}, []any{back.Name, back.Points, back.Wins})
}

func TestALockThatIsInUseOpensNoSecondSeat(t *testing.T) {
	own, ownLock := secret(1)
	_, othersLock := secret(2)
	tb := lobby(t, "", 3)
	tb.seatGuest(2, "decoy", ownLock)
	tb.seatGuest(0, "guest", othersLock)
	tb.says(2, seats.Move{Verb: seats.Take, By: tb.seat(3).ID, Secret: own, Lock: othersLock})
	assert.Equal(t, "guest", tb.Players().Locked([32]byte(othersLock)).Name)
	assert.Equal(t, "decoy", tb.Players().Locked([32]byte(ownLock)).Name)
}

func TestGuestsPlayOnOnceTheyHaveVotedOutTheOnlyLaptopsPlayer(t *testing.T) {
	tb := lobby(t, "", 1, rows...)
	tb.seatGuest(0, "g1", lockOf(1))
	tb.seatGuest(0, "g2", lockOf(2))
	tb.do(0, engine.DoStart)
	tb.do(1, engine.DoKick)
	tb.do(2, engine.DoKick)
	assert.Equal(t, game.Out, tb.seat(0).Status)
	assert.Empty(t, tb.Expelled())
	tb.claim(1, engine.Won, rows[:3]...)
}

func TestAClassesTableIsItsTeachers(t *testing.T) {
	order := func(a engine.Action) engine.Action {
		a.Teacher = true
		return a
	}
	assert.Error(t, start(t, "", 2).Do(0, order(on(engine.DoEnd))), "at any other table")

	tb := lobby(t, "class mode=tactical", 1, slices.Concat(hands...)...)
	for _, a := range []engine.Action{addBot, addBot, {Verb: engine.DoStart}, {Verb: engine.DoStart}} {
		tb.act(engine.NoSeat, order(a))
	}
	require.Len(t, tb.view().Seats, 2, "an order that is done already does nothing")
	for _, verb := range []engine.Verb{engine.DoEnd, engine.DoPause, engine.DoHandicap, engine.DoKick, engine.DoGentle} {
		tb.refuses("teacher", 0, verb)
		assert.False(t, tb.can(0, verb))
	}
	tb.act(engine.NoSeat, order(on(engine.DoPause)))
	tb.Wait(time.Hour)
	assert.True(t, tb.view().Phase == engine.Paused && tb.view().ByTeacher)
	tb.act(0, order(engine.Action{Verb: engine.DoPause}))
	tb.claim(0, engine.Won, hands[0][:3]...)
	tb.act(0, order(engine.Action{Verb: engine.DoEnd}))
	assert.Equal(t, []int{0}, tb.view().Result.Winners)

	tb.act(engine.NoSeat, order(engine.Action{Verb: engine.DoUpgrade}))
	assert.True(t, tb.can(0, engine.DoRules), "the class is dismissed")

	lone := lobby(t, "class", 1)
	lone.act(engine.NoSeat, order(addBot))
	lone.act(engine.NoSeat, order(addBot))
	assert.Len(t, lone.view().Seats, 2, "a pupil who is alone gets one bot in any mode")

	deserted := lobby(t, "class", 2)
	deserted.Mark(1, game.Away)
	deserted.act(engine.NoSeat, order(addBot))
	assert.Len(t, deserted.view().Seats, 3, "and so does one whose partner is away")
}

func TestAnOldTableMovesUpInMidGame(t *testing.T) {
	for _, version := range []string{"v1", "v2"} {
		tb := tactical(t, version)
		tb.claim(0, engine.Won, hands[0][:3]...)
		before := tb.See(0)
		require.NotZero(t, before.Rules.Version)
		due := engine.Action{Verb: engine.DoUpgrade}
		tb.act(engine.NoSeat, due)
		after := tb.See(0)
		assert.Zero(t, after.Rules.Version)
		assert.Equal(t, before.Seats, after.Seats)
		assert.Equal(t, before.Board, after.Board)
		assert.Error(t, tb.Do(0, due))
		require.NoError(t, tb.Run(bot.New(engine.Instant, 1), bot.New(engine.Instant, 2), bot.New(engine.Instant, 3)))
	}
}

// BenchmarkClaimAfterLeavers times a claim with its deal, a view and a hash.
func BenchmarkClaimAfterLeavers(b *testing.B) {
	for _, leavers := range []int{0, 200} {
		b.Run(fmt.Sprint(leavers), func(b *testing.B) {
			pt, err := newNetwork(rules("rounds=1000 auto-deal=0s players=4"), 1)
			require.NoError(b, err)
			pt.Join("a", "b", "c", "d")
			require.NoError(b, pt.Do(0, on(engine.DoGuests)))
			table{network: pt}.visitors(leavers)
			for b.Loop() {
				if v := pt.See(0); over(v) || pt.Do(0, engine.Play(engine.DoClaim, v.Claims()[0]...)) != nil {
					b.Fatal("pass -benchtime=10000x: the game has ended")
				}
				pt.Hash()
				pt.TakeNews()
			}
		})
	}
}

func TestOnlyAnOldTableCanBecomeAClasses(t *testing.T) {
	seize := engine.Action{Verb: engine.DoUpgrade, Teacher: true, On: true}
	assert.Error(t, start(t, "", 2).Do(engine.NoSeat, seize))

	resumed := start(t, "v2", 2)
	resumed.do(engine.NoSeat, engine.DoUpgrade)
	resumed.act(engine.NoSeat, seize)
	assert.True(t, resumed.view().Rules.Class)
}
