package engine_test

import (
	"crypto/sha256"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/bot"
	"lanset/engine/game"
	"lanset/engine/seats"
)

func rename(name string) engine.Action { return engine.Action{Verb: engine.DoRename, Text: name} }

func change(flags string) engine.Action {
	a := engine.Action{Verb: engine.DoRules, Rules: map[string]string{}}
	for flag := range strings.FieldsSeq(flags) {
		name, value, _ := strings.Cut(flag, "=")
		a.Rules[name] = value
	}
	return a
}

// event returns the first such news since the news was last taken.
func (tb table) event(e engine.Event) engine.News {
	tb.t.Helper()
	news := tb.TakeNews()
	i := slices.IndexFunc(news, func(n engine.News) bool { return n.Event == e })
	require.NotEqual(tb.t, -1, i, "no news of %s", e)
	return news[i]
}

func TestRenaming(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.claim(0, engine.Won, rows[:3]...)
	tb.act(0, rename(" p\u202e7 "))
	n := tb.event(engine.Renamed)
	assert.Equal(t, []string{"p0 is now called p7.", "You are now called p7.", "p0"}, []string{n.Text, n.ToSeat, n.Why})
	assert.Equal(t, 1, tb.seat(0).Score)
	for name, want := range map[string]string{"P1": "another player", "\u200d": "visible", strings.Repeat("p", 25): "too long", "p7": "already"} {
		assert.ErrorContains(t, tb.Do(0, rename(name)), want)
	}
	for _, name := range []string{"P7", "a", "b", "c"} {
		tb.act(0, rename(name))
	}
	assert.ErrorContains(t, tb.Do(0, rename("d")), "wait a second")
}

func TestNewsIsAlsoWordedForItsOwnPlayer(t *testing.T) {
	tb := lobby(t, "", 2, rows...)
	tb.do(0, engine.DoStart)
	tb.do(0, engine.DoCall)
	tb.do(1, engine.DoCall)
	tb.do(0, engine.DoClaim, noSet...)
	tb.do(1, engine.DoEnd)
	tb.act(1, engine.Action{Verb: engine.DoChat, Text: "p1 is here"})
	tb.act(1, engine.Action{Verb: engine.DoHandicap, Target: 1, Delay: second})
	var got []string
	for _, n := range tb.TakeNews() {
		got = append(got, n.ToSeat)
	}
	assert.Equal(t, []string{
		"You joined.", "You joined.", "", "You call Set!", "You were 0 ms behind p0.", "You were wrong: two are red, one is green.",
		"You vote to end the game.", "", "Your claims now wait 1s.",
	}, got)
}

func TestAnEveningOfThreeModes(t *testing.T) {
	tb := lobby(t, "players=5", 2)
	tb.act(1, addBot)
	tb.act(0, change("deck=mini players=3"))
	require.Equal(t, engine.Playing, tb.view().Phase, "the table is full under the new rules")
	assert.ErrorContains(t, tb.Do(0, change("mode=chain")), "between games")
	points, wins := make([]int, 3), make([]int, 3)
	for _, next := range []string{"mode=tactical pace=200ms deck=four-mini", "mode=ghost deck=mega", ""} {
		require.NoError(t, tb.Run(bot.New(engine.Instant, 1), bot.New(engine.Instant, 2), bot.New(engine.Instant, 3)))
		played := tb.view()
		for i, s := range played.Seats {
			points[i] += s.Score
			if slices.Contains(played.Result.Winners, i) {
				wins[i]++
			}
			assert.Equal(t, []int{played.Game, points[i], wins[i]}, []int{s.Games, s.Points, s.Wins})
		}
		tb.act(1, change(next))
		assert.Equal(t, played.Rules, tb.view().Rules, "the results keep their rules")
		assert.Equal(t, played.Result, tb.view().Result)
		want := tb.view().Next
		tb.all(engine.DoRematch)
		assert.Equal(t, want, tb.view().Rules)
	}
	v := tb.view()
	assert.NotContains(t, v.Rules.Flags(), "pace")
	assert.Equal(t, 3*second, v.Rules.Pace)
	require.Len(t, v.Games, 3)
	assert.Equal(t, []string{"Classic, mini deck", "Tactical, four-mini deck", "GhostSet, mega deck"}, []string{v.Games[0].Way, v.Games[1].Way, v.Games[2].Way})
}

func TestChangingTheRules(t *testing.T) {
	tb := start(t, "", 5)
	tb.Slow = true
	tb.act(0, engine.Play(engine.DoClaim, tb.view().Claims()[0]...))
	asked, _ := tb.Want()
	for seat := range 3 {
		tb.do(seat, engine.DoEnd)
	}
	for flags, want := range map[string]string{
		"mode=tactical deck=mini": "seats 4 players, and this table has 5", "speed=1": `unknown rule "speed"`,
		"pace=soon": "pace must be", "mode=ultra deck=four": "no such card",
	} {
		assert.ErrorContains(t, tb.Do(0, change(flags)), want)
	}
	tb.do(2, engine.DoRematch)
	both := []game.Move{}
	for seat, flags := range []string{"mode=tactical snatch=true", "no-chat=true deck=four-mini"} {
		mv, err := tb.Move(seat, change(flags))
		require.NoError(t, err)
		both = append(both, mv)
	}
	tb.Play(both[0])
	assert.Equal(t, "p0 changed the rules. Next: Tactical, snatch.", tb.event(engine.RulesChanged).Text)
	tb.Play(both[1])
	assert.Equal(t, rules("mode=tactical snatch=true no-chat=true deck=four-mini"), tb.view().Next, "two changes at once both count")
	assert.False(t, tb.seat(2).Ready || tb.can(0, engine.DoChat))

	tb.all(engine.DoRematch)
	still, _ := tb.Want()
	assert.Equal(t, asked, still, "a request outlasts its rules")
}

func TestATableOfVersion1RefusesWhatIsNew(t *testing.T) {
	old, now := lobby(t, "v1", 1), lobby(t, "", 1)
	for _, a := range []engine.Action{rename("p9"), change("mode=chain"), {Verb: engine.DoGuests, On: true}} {
		assert.ErrorContains(t, old.Do(0, a), "has no such move")
		mv, err := now.Move(0, a)
		require.NoError(t, err)
		old.ignores(mv)
	}
}

func TestAVoteForARematchCanBeTakenBack(t *testing.T) {
	tb := start(t, "", 2)
	tb.all(engine.DoEnd)
	tb.refuses("not said", 0, engine.DoUnready)
	tb.do(0, engine.DoRematch)
	assert.True(t, tb.seat(0).Ready)
	tb.do(0, engine.DoUnready)
	assert.False(t, tb.seat(0).Ready)
	tb.Wait(time.Minute)
	assert.True(t, over(tb.view()))
}

func TestTheCountdownAndTheStandings(t *testing.T) {
	tb := start(t, "countdown=3s rounds=2 deck=mini", 2)
	for round := 1; round <= 2; round++ {
		v := tb.view()
		_, wanted := tb.Want()
		assert.Equal(t, tb.Now+3*second, v.DealAt)
		assert.True(t, v.Phase == engine.Dealing && !wanted && len(v.Board) == 0)
		tb.Wait(3*second - ms)
		assert.False(t, tb.can(0, engine.DoClaim))
		tb.Wait(ms)
		require.Equal(t, engine.Playing, tb.view().Phase)
		assert.Zero(t, tb.view().DealAt)
		before := tb.seat(1).Score
		tb.playUntil(1, func(v engine.View) bool { return v.Round > round || over(v) })
		assert.Equal(t, tb.seat(1).Score-before, tb.seat(1).LastRound)
	}
	assert.Regexp(t, `^After round 1: p1 \d, p0 0\.$`, tb.event(engine.RoundOver).Text)
}

func TestAnIdlePlayerIsWarnedThenSkippedThenSkippedAtOnce(t *testing.T) {
	tb := turns(t, "")
	tb.Wait(45*second - ms)
	assert.Zero(t, tb.view().TurnUntil)
	tb.Wait(ms)
	assert.Contains(t, tb.event(engine.IdleWarning).ToSeat, "Your turn will be skipped in 15s")
	assert.Equal(t, tb.Now+15*second, tb.view().TurnUntil)
	tb.do(1, engine.DoHere)
	assert.False(t, tb.seat(1).Warned || tb.can(1, engine.DoHere))
	tb.Wait(time.Minute - ms)
	assert.True(t, tb.seat(1).Warned)
	tb.Wait(ms)
	assert.True(t, tb.seat(1).Skipped)

	tb.discardAny(2)
	tb.discardAny(0)
	assert.Equal(t, 2, tb.view().Turn)
	assert.Len(t, tb.seat(1).Hand, 4)
	tb.act(1, engine.Action{Verb: engine.DoChat, Text: "back"})
	tb.discardAny(2)
	tb.discardAny(0)
	assert.Equal(t, 1, tb.view().Turn)

	tb.Wait(time.Hour)
	require.True(t, over(tb.view()))
	assert.Empty(t, tb.view().Result.Winners, "a deserted game has no winner")
	old := turns(t, "v1")
	assert.True(t, old.quiet())
}

func TestTheIdleHoldUpNoVoteForLongerThanTheIdleTime(t *testing.T) {
	for verb, passed := range map[engine.Verb]func(engine.View) bool{
		engine.DoNoSet: func(v engine.View) bool { return len(v.Board) == 15 },
		engine.DoHint:  func(v engine.View) bool { return v.Hinted },
		engine.DoPause: func(v engine.View) bool { return v.Phase == engine.Paused },
		engine.DoEnd:   over,
		engine.DoKick:  func(v engine.View) bool { return v.Seats[3].Status == game.Out },
	} {
		tb := start(t, "idle-time=5s", 4, rows...)
		tb.act(0, engine.Action{Verb: verb, Target: 3})
		tb.act(1, engine.Action{Verb: verb, Target: 3})
		tb.Wait(5*second - ms)
		assert.False(t, passed(tb.view()), verb)
		tb.Wait(ms)
		assert.True(t, passed(tb.view()), verb)
	}
}

func TestAMachineThatIsGoneIsWaitedForOnce(t *testing.T) {
	tb := turns(t, "")
	tb.Mark(1, game.Away)
	tb.Wait(4 * second)
	tb.discardAny(2)
	tb.discardAny(0)
	assert.Equal(t, 2, tb.view().Turn)
}

func TestAPlayerWhoLeftMayReturnToTactical(t *testing.T) {
	tb := turns(t, "")
	tb.claim(1, engine.Won, oldSet...)
	tb.discardAny(1)
	was := tb.seat(1)
	tb.Mark(1, game.Left)
	assert.ErrorIs(t, tb.Players().Refusal(engine.NoSeat), engine.ErrUnderWay)
	assert.Equal(t, []bool{true, false}, []bool{tb.MayReturn(1), tb.MayReturn(3)})
	tb.Mark(1, game.Present)
	assert.Equal(t, was, tb.seat(1))

	tb.Mark(2, game.Left)
	tb.Mark(1, game.Left)
	tb.Wait(8 * second)
	assert.Equal(t, []int{0}, tb.view().Result.Winners, "leaving is no way to end the game while ahead")
}

func TestTheLastRivalIsWaitedForAfterAQuit(t *testing.T) {
	tb := start(t, "mode=tactical", 2, slices.Concat(hands...)...)
	tb.claim(0, engine.Won, hands[0][:3]...)
	tb.discardAny(1)
	tb.TakeNews()
	was := tb.view()
	tb.Mark(1, game.Left)
	assert.Contains(t, tb.TakeNews()[1].Text, "ends in 8s unless")
	assert.Equal(t, tb.Now+8*second, tb.view().HeldUntil)
	tb.refuses("may come back", 0, engine.DoDiscard, tb.seat(0).Hand[0])
	tb.Wait(8*second - ms)
	tb.Mark(1, game.Present)
	assert.Equal(t, was.Seats, tb.view().Seats)
	assert.Equal(t, was.Turn, tb.view().Turn)

	tb.Mark(0, game.Left)
	tb.Wait(8 * second)
	assert.Equal(t, []int{1}, tb.view().Result.Winners)
}

func TestAChangeThatChangesNothingIsAnswered(t *testing.T) {
	tb := lobby(t, "", 2)
	tb.act(0, change("pace=1s snatch=true"))
	assert.Equal(t, "The rules stay as they were: Classic ignores snatch and pace.", tb.event(engine.RulesKept).Text)
	tb.act(0, change("mode=classic"))
	assert.Equal(t, "The rules stay as they were.", tb.event(engine.RulesKept).Text)
}

func TestNoVoteOutwaitsTheIdleTime(t *testing.T) {
	tb := start(t, "idle-time=2s players=0", 2)
	tb.all(engine.DoPause)
	tb.do(0, engine.DoPause)
	tb.Wait(2 * second)
	assert.Equal(t, engine.Playing, tb.view().Phase)
	tb.all(engine.DoEnd)
	tb.do(0, engine.DoRematch)
	tb.Wait(2 * second)
	assert.Equal(t, 2, tb.view().Game)
}

func TestPlayersIsDroppedOnlyForAModeThatItRulesOut(t *testing.T) {
	tb := lobby(t, "players=1", 2)
	tb.all(engine.DoEnd)
	tb.act(0, change("mode=chain"))
	assert.Equal(t, 1, tb.view().Next.Players)
	tb.act(0, change("mode=tactical"))
	assert.Zero(t, tb.view().Next.Players)
}

func TestTheDeadLoseOnlyThatRound(t *testing.T) {
	tb := start(t, "mode=tactical rounds=2 hands=open", 2, slices.Concat(hands...)...)
	for round := range 2 {
		tb.claim(0, engine.Won, hands[0][:3]...)
		tb.discardAny(1)
		if round == 0 {
			tb.discardAny(0)
		}
		tb.do(tb.view().Turn, engine.DoCall)
		tb.Wait(4 * second)
	}
	assert.Equal(t, "You are out of the round, at a cost of 1 set.", tb.event(engine.Died).ToSeat)
	assert.Equal(t, []int{1, 0}, tb.scores())
	assert.Equal(t, []int{1}, tb.view().Result.Winners, "p0 has more, but is dead")
}

func TestTheClosestFinish(t *testing.T) {
	tb := start(t, "", 2, rows...)
	for i, margin := range []time.Duration{80 * ms, 30 * ms, 50 * ms} {
		set := rows[3*i : 3*i+3]
		won, lost := tb.later(second, i%2, engine.DoClaim, set...), tb.later(second+margin, 1-i%2, engine.DoClaim, set...)
		guess := tb.later(second+ms, 1-i%2, engine.DoClaim, set[0], set[1], rows[11])
		tb.Now += 2 * second
		for _, mv := range []game.Move{won, guess, lost} {
			tb.Play(mv)
		}
	}
	tb.all(engine.DoEnd)
	assert.Equal(t, &engine.Feat{Seat: 1, Rival: 0, Cards: rows[3:6], Time: 30 * ms}, tb.view().Result.Closest)
}

func TestALongRaceIsThinnedButEndsOnTheScores(t *testing.T) {
	tb := start(t, "rounds=30", 2)
	tb.act(1, engine.Play(engine.DoClaim, tb.view().Claims()[0]...))
	tb.playUntil(0, over)
	race := tb.view().Result.Race
	require.Greater(t, tb.seat(0).Score, 512)
	assert.LessOrEqual(t, len(race), 512)
	assert.Equal(t, []engine.Point{{Seat: 1, Score: 1}, {Score: tb.seat(0).Score}}, []engine.Point{race[0], race[len(race)-1]})
}

func TestALostSoloGameSaysSoAndSetsNoRecord(t *testing.T) {
	for mistakes, lost := range map[int]bool{0: false, 6: true} {
		tb := start(t, "solo forgiving", 1, rows...)
		for range mistakes {
			tb.claim(0, engine.Wrong, noSet...)
			tb.Wait(second)
		}
		tb.playUntil(0, over)
		assert.Equal(t, []bool{lost, !lost}, []bool{tb.view().Result.Lost, tb.view().Result.Record})
		assert.Equal(t, lost, strings.Contains(tb.event(engine.GameOver).Text, "lost"))
	}
}

// secret returns a guest's nth secret, and what commits to it.
func secret(n byte) (secret, commit []byte) {
	secret = slices.Repeat([]byte{n}, 32)
	sum := sha256.Sum256(secret)
	return secret, sum[:]
}

func TestAGuestsSeatFollowsItsSecret(t *testing.T) {
	first, firstCommit := secret(1)
	_, nextCommit := secret(2)
	add := seats.Move{Verb: seats.Sit, Name: "p0", Lock: firstCommit}
	tb := lobby(t, "players=4", 3, rows...)
	tb.refusesSaying("does not let guests in", 0, add)
	tb.act(1, engine.Action{Verb: engine.DoGuests, On: true})
	tb.refusesSaying("SHA-256", 0, seats.Move{Verb: seats.Sit, Lock: []byte("short")})
	tb.says(0, add)
	tb.refusesSaying("new secret", 1, add)
	assert.Equal(t, []int{0, 3}, tb.Seats(0))
	assert.Equal(t, "p0 (2)", tb.seat(3).Name)
	tb.claim(3, engine.Won, rows[:3]...)

	tb.Mark(0, game.Left)
	assert.Equal(t, game.Away, tb.seat(3).Status)
	move := seats.Move{Verb: seats.Take, By: tb.seat(3).ID, Secret: first, Lock: nextCommit}
	tb.says(1, move)
	s := tb.seat(3)
	assert.True(t, s.Guest && s.Peer == 1 && s.Status == game.Present && s.Score == 1)
	tb.refusesSaying("not the secret", 2, move) // a shown secret is worthless

	away := seats.Move{Verb: seats.Report, By: s.ID, Status: game.Away}
	tb.refusesSaying("its own guest", 2, away)
	assert.ErrorContains(t, tb.Do(3, engine.Action{Verb: engine.DoHandicap, Target: 1}), "your own handicap")
	tb.says(1, away)
	tb.refuses("not back", 3, engine.DoCall)

	tb.act(1, engine.Action{Verb: engine.DoKick, Target: 3})
	tb.act(2, engine.Action{Verb: engine.DoKick, Target: 3})
	assert.Equal(t, game.Out, tb.seat(3).Status)
	assert.Empty(t, tb.Expelled(), "its peer stays")
	away.Status = game.Present
	tb.refusesSaying("out of this table", 1, away)
}

func TestAPeerSaysWhereItServes(t *testing.T) {
	tb := lobby(t, "", 1)
	for _, bad := range []string{"page.example:80", "[fe80::1%x]:80", "10.0.0.5"} {
		tb.refusesSaying("an address", 0, seats.Move{Verb: seats.Serve, Name: bad})
	}
	tb.says(0, seats.Move{Verb: seats.Serve, Name: "10.0.0.5:7380"})
	assert.Equal(t, "10.0.0.5:7380", tb.Players().Peers[0].Serves)
}

func TestOnlyInVersion2DoesASeatSpeakForItsGuests(t *testing.T) {
	serve := engine.Action{Verb: "serve", Text: "10.0.0.5:7380"}
	assert.NoError(t, lobby(t, "v2", 1).Do(0, serve))
	for _, version := range []string{"v1", "v3"} {
		assert.ErrorContains(t, lobby(t, version, 1).Do(0, serve), "no such move")
	}
}
