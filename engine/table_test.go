package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
)

var addBot = engine.Action{Verb: engine.DoAddBot, Level: engine.Easy}

func TestSeatLimits(t *testing.T) {
	for flags, limit := range map[string]int{"": 32, "mode=tactical": 8, "mode=tactical deck=mini": 4} {
		tb := lobby(t, flags, limit-1)
		assert.Equal(t, 1, tb.Room())
		require.NoError(t, tb.Players().Refusal(engine.NoSeat))
		tb.Join("last", "too many")
		assert.Len(t, tb.view().Seats, limit)
		assert.Empty(t, tb.Seats(limit))
		assert.ErrorContains(t, tb.Players().Refusal(engine.NoSeat), "the table is full")
		assert.ErrorContains(t, tb.Do(0, addBot), "the table is full")
		tb.Mark(1, game.Away)
		assert.Empty(t, tb.Seats(limit))
		tb.Mark(1, game.Left)
		assert.Equal(t, []int{limit}, tb.Seats(limit), "a seat that was left does not count")
	}
}

func TestAnOldTablesSeatsThatWereLeftAreBounded(t *testing.T) {
	tb := lobby(t, "v2", 0)
	for peer := 0; tb.Room() > 0; peer++ {
		tb.Join(fmt.Sprint("p", peer))
		tb.Mark(peer, game.Left)
	}
	assert.ErrorContains(t, tb.Players().Refusal(engine.NoSeat), "too many have sat here")
}

func TestTacticalDealsInNoMoreThanItsDeckServes(t *testing.T) {
	tb := lobby(t, "mode=tactical deck=mini", 4)
	tb.Mark(0, game.Left)
	tb.Join("p4")
	tb.Mark(0, game.Present)
	tb.do(0, engine.DoStart)
	assert.Equal(t, 11, tb.view().Deck)
	assert.True(t, tb.seat(4).Dead)
}

func TestStarting(t *testing.T) {
	tb := lobby(t, "players=3", 2)
	assert.Equal(t, engine.Lobby, tb.view().Phase)
	assert.True(t, tb.quiet())
	tb.act(1, addBot)
	assert.Equal(t, engine.Playing, tb.view().Phase)
	tb.refuses("under way", 0, engine.DoStart)

	tb = lobby(t, "mode=tactical", 1)
	tb.refuses("two players", 0, engine.DoStart)
	tb.Join("p1")
	tb.do(1, engine.DoStart)
	assert.ErrorContains(t, tb.Players().Refusal(engine.NoSeat), "under way")
	tb.Join("latecomer")
	assert.Empty(t, tb.Seats(2))
	tb.all(engine.DoEnd)
	assert.Equal(t, []int{2}, tb.Seats(2), "seated for the next game")
	assert.Len(t, tb.view().Result.Median, 3)
	assert.NotContains(t, tb.view().Result.Winners, 2)
}

func TestLatecomersPlayAndLeaversKeepTheirScore(t *testing.T) {
	tb := start(t, "time-limit=1m", 1, rows...)
	tb.Join("p1")
	tb.act(1, addBot)
	tb.claim(1, engine.Won, rows[:3]...)
	for _, status := range []game.Status{game.Away, game.Left, game.Present, game.Out} {
		tb.Mark(1, status)
		assert.Equal(t, status, tb.seat(1).Status)
		assert.Equal(t, status, tb.seat(2).Status, "a bot goes with its host")
		assert.Equal(t, status == game.Present, tb.can(1, engine.DoClaim))
		assert.Equal(t, []int{0, 1, 0}, tb.scores())
	}
	tb.Mark(1, game.Present)
	assert.Equal(t, game.Out, tb.seat(1).Status)
	tb.claim(0, engine.Won, rows[3:6]...)
	tb.Wait(time.Minute)
	assert.Equal(t, []int{0}, tb.view().Result.Winners, "a player who is out cannot win")
}

func TestNames(t *testing.T) {
	tb := lobby(t, "", 0)
	long := strings.Repeat("x", 40)
	tb.Join("north", "NORTH", "north (2)", "nor\u200dth", "", "\x1b\u202e", long, long, "\u00e9", "e\u0301")
	var names []string
	for _, s := range tb.view().Seats {
		names = append(names, s.Name)
	}
	assert.Equal(t, []string{
		"north", "NORTH (2)", "north (2) (2)", "nor\u200dth (3)", "player", "player (2)",
		long[:24], long[:20] + " (2)", "\u00e9", "\u00e9 (2)",
	}, names)
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"  a \t\r\n b\u2028c ":        "a b c",
		"\x1b[31mred\x07\x00\u009b":   "[31mred",
		"a\u202eb\u2066c\u200f\ufeff": "abc",
		"bad\xff\xfebytes":            "badbytes",
		"123456789 x":                 "123456789",
		"12345678901":                 "1234567890",
	} {
		assert.Equal(t, want, seats.Clean(text, 10), "%q", text)
	}
	for _, text := range []string{"北京", "مرحبا", "नमस्ते", "می\u200cخواهم", "👩\u200d👩\u200d👧", "❤\ufe0f", "🇫🇮", "[red]x"} {
		assert.Equal(t, text, seats.Clean(text, seats.MaxName))
	}
}

func TestBots(t *testing.T) {
	tb := lobby(t, "", 2)
	tb.act(1, addBot)
	tb.act(1, addBot)
	assert.Equal(t, []int{1, 2, 3}, tb.Seats(1))
	assert.Equal(t, "easy bot (2)", tb.seat(3).Name)
	assert.ErrorContains(t, tb.Do(0, engine.Action{Verb: engine.DoAddBot, Level: "godlike"}), "easy, normal, hard or instant")
	assert.ErrorContains(t, tb.Do(0, engine.Action{Verb: engine.DoRemoveBot, Target: 1}), "not one of the table's bots")
	tb.refuses("only plays cards", 2, engine.DoStart)
	for range 300 {
		tb.act(0, engine.Action{Verb: engine.DoRemoveBot, Target: 2})
		require.True(t, tb.view().Seats[2].Removed)
		require.Equal(t, []int{1, 3}, tb.Seats(1))
		tb.act(0, engine.Action{Verb: engine.DoAddBot, Level: engine.Hard})
	}
	assert.Len(t, tb.view().Seats, 4)
	assert.Equal(t, []int{0, 2}, tb.Seats(0))
	tb.do(0, engine.DoStart)
	assert.ErrorContains(t, tb.Do(0, engine.Action{Verb: engine.DoRemoveBot, Target: 2}), "between games")
}

func TestBotsBlockOnlyTheNoSetVote(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.act(0, addBot)
	tb.act(1, engine.Action{Verb: engine.DoAutoplay, Level: engine.Hard})
	assert.Equal(t, engine.Hard, tb.seat(1).Bot)
	assert.False(t, tb.seat(1).Hosted)
	tb.do(0, engine.DoNoSet)
	assert.Len(t, tb.board(), 12)
	tb.do(0, engine.DoHint)
	assert.Len(t, tb.view().Hint, 1)
	tb.do(0, engine.DoPause)
	assert.Equal(t, engine.Paused, tb.view().Phase)
	tb.do(0, engine.DoEnd)
	assert.True(t, over(tb.view()))
	tb.do(0, engine.DoRematch)
	assert.Equal(t, 2, tb.view().Game)
}

func TestHandicapAndNote(t *testing.T) {
	tb := lobby(t, "", 2, rows...)
	handicap := engine.Action{Verb: engine.DoHandicap, Target: 1, Delay: 2 * second}
	tb.act(0, handicap)
	tb.act(1, engine.Action{Verb: engine.DoNote, Text: "loss\n20%"})
	tb.do(0, engine.DoStart)
	assert.Equal(t, 2*second, tb.view().Seats[1].Handicap)
	assert.Equal(t, "loss 20%", tb.view().Seats[1].Note)
	assert.ErrorContains(t, tb.Do(0, handicap), "only change your own")
	for _, handicap.Delay = range []time.Duration{-1, 30*time.Second + 1} {
		assert.ErrorContains(t, tb.Do(1, handicap), "from 0s to 30s")
	}
}

func TestAMoveThatServedAHandicapStillLostItsRace(t *testing.T) {
	for _, mode := range []string{"mode=classic", "mode=chain"} {
		tb := start(t, mode, 2, rows...)
		mv := tb.later(2*second, 1, engine.DoCall)
		if mode == "mode=chain" {
			mv = tb.later(2*second, 1, engine.DoClaim, rows[3:6]...)
		}
		tb.Wait(second)
		tb.claim(0, engine.Won, rows[:3]...)
		mv.Race = tb.Race() // it is sent only now
		tb.Play(mv)
		n := tb.verdict()
		assert.Equal(t, []any{engine.Late, second, 2 * second}, []any{n.Kind, n.Margin, n.Reaction}, mode)
	}
}

func TestChat(t *testing.T) {
	tb := start(t, "", 2, rows...)
	say := func(text string) error { return tb.Do(0, engine.Action{Verb: engine.DoChat, Text: text}) }
	require.NoError(t, say("hi\x1b there"))
	assert.Equal(t, []engine.News{{Kind: engine.Chat, Name: "p0", Text: "hi there", Rival: engine.NoSeat}}, tb.TakeNews())
	assert.ErrorContains(t, say(" \n"), "nothing to say")
	assert.ErrorContains(t, say(strings.Repeat("x", engine.MaxChat)+" y"), "too long")
	flood, err := tb.Move(0, engine.Action{Verb: engine.DoChat, Text: "again"})
	require.NoError(t, err)
	for range 4 {
		require.NoError(t, say(strings.Repeat("😀", engine.MaxChat)))
	}
	assert.Len(t, tb.TakeNews(), 4)
	assert.ErrorContains(t, say("sixth"), "too many")
	tb.ignores(flood)
	tb.Wait(second)
	assert.True(t, tb.quiet())
	require.NoError(t, say("sixth"))

	tb = lobby(t, "no-chat=true", 1)
	assert.ErrorContains(t, say("hi"), "chat is off")
	tb.ignores(flood)
}

func TestNewsIsBounded(t *testing.T) {
	tb := lobby(t, "", 1)
	for range 3000 {
		tb.do(0, engine.DoHandicap)
	}
	assert.Len(t, tb.TakeNews(), 1024)
	assert.Empty(t, tb.TakeNews())
}

func TestHints(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.do(0, engine.DoHint)
	assert.False(t, tb.view().Hinted)
	tb.do(1, engine.DoHint)
	assert.Equal(t, rows[:1], tb.view().Hint)
	stale := tb.later(0, 1, engine.DoHint)
	tb.all(engine.DoHint)
	tb.all(engine.DoHint)
	assert.Equal(t, rows[:3], tb.view().Hint)
	tb.refuses("whole set", 0, engine.DoHint)
	tb.claim(0, engine.Won, rows[:3]...)
	tb.ignores(stale)
	assert.Empty(t, tb.view().Hint)
	assert.True(t, tb.view().Hinted)

	tb = start(t, "practice=true", 2, setFree...)
	tb.do(0, engine.DoHint)
	assert.Equal(t, "Hint: there is no set here.", tb.TakeNews()[0].Text)
}

func TestAPauseHidesTheCardsAndStopsTheTimers(t *testing.T) {
	tb := start(t, "", 3, rows...)
	tb.do(2, engine.DoCall)
	tb.Wait(3 * second)
	surplus := tb.later(0, 2, engine.DoPause)
	tb.do(0, engine.DoPause)
	assert.Equal(t, engine.Playing, tb.view().Phase)
	tb.do(1, engine.DoPause)
	tb.ignores(surplus)
	v := tb.view()
	assert.Equal(t, engine.Paused, v.Phase)
	assert.Len(t, v.Board, 12)
	assert.Empty(t, tb.board())
	assert.True(t, tb.quiet())

	tb.Wait(time.Hour)
	tb.claim(2, engine.Late, rows[:3]...)
	assert.Equal(t, 3*second, tb.view().PausedAt-tb.view().Began)
	tb.do(0, engine.DoPause)
	tb.do(1, engine.DoPause)
	assert.Equal(t, rows, tb.board())
	assert.Equal(t, v.Race+1, tb.Race())
	assert.Equal(t, tb.Now+second, tb.view().CallUntil)
	assert.False(t, tb.seat(2).Idle)
}

func TestOnePlayerCanEndAPauseInTheEnd(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.all(engine.DoPause)
	tb.do(0, engine.DoPause)
	assert.Equal(t, 30*second, tb.view().ResumeAt)
	tb.Wait(30*second - ms)
	assert.Equal(t, engine.Paused, tb.view().Phase)
	tb.Wait(ms)
	assert.Equal(t, engine.Playing, tb.view().Phase)
}

func TestAVoteToEndLapsesUnlessTheRestAreSilent(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.Wait(time.Hour)
	tb.do(0, engine.DoEnd)
	tb.Wait(30 * second)
	tb.claim(1, engine.Won, rows[:3]...)
	tb.Wait(30 * second)
	assert.Empty(t, tb.seat(0).Votes)
	tb.do(0, engine.DoEnd)
	tb.Wait(time.Minute - ms)
	assert.False(t, over(tb.view()))
	tb.Wait(ms)
	assert.True(t, tb.view().Result.Early)
}

func TestAGameEndedBeforeAnySetHasNoWinner(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.all(engine.DoEnd)
	assert.Empty(t, tb.view().Result.Winners)
	assert.Zero(t, tb.seat(0).Wins)
}

func TestKick(t *testing.T) {
	tb := start(t, "", 4, rows...)
	tb.act(3, addBot)
	kick := engine.Action{Verb: engine.DoKick, Target: 3}
	assert.ErrorContains(t, tb.Do(3, kick), "yourself")
	assert.ErrorContains(t, tb.Do(0, engine.Action{Verb: engine.DoKick, Target: 4}), "removed instead")
	tb.act(0, kick)
	assert.ErrorContains(t, tb.Do(0, kick), "already")
	tb.act(1, kick)
	assert.Equal(t, 2, tb.seat(3).KickVotes)
	tb.Wait(time.Minute - ms)
	tb.do(2, engine.DoHint) // so is not idle
	tb.Wait(ms)
	assert.Empty(t, tb.Expelled(), "half is not enough")
	assert.Zero(t, tb.seat(3).KickVotes)
	for seat := range 3 {
		tb.act(seat, kick)
	}
	assert.Equal(t, []int{3}, tb.Expelled())
	assert.Equal(t, game.Out, tb.seat(4).Status)
	tb.refuses("out of this table", 3, engine.DoCall)
}

func TestRematchKeepsATally(t *testing.T) {
	tb := start(t, "deck=mini", 2)
	tb.refuses("under way", 0, engine.DoRematch)
	tb.playUntil(1, over)
	tb.all(engine.DoRematch)
	v := tb.view()
	assert.Equal(t, []int{2, 1, 1}, []int{v.Game, v.Round, v.Dealer})
	assert.Equal(t, []int{0, 0}, tb.scores())
	assert.Nil(t, v.Result)
	tb.playUntil(1, over)
	tb.do(0, engine.DoRematch)
	assert.Equal(t, time.Minute, tb.view().RematchAt)
	tb.Wait(time.Minute - ms)
	assert.True(t, over(tb.view()))
	tb.Wait(ms)
	assert.Equal(t, 3, tb.view().Game)
	assert.Equal(t, []int{0, 2}, []int{tb.seat(0).Wins, tb.seat(1).Wins})
	assert.Equal(t, 2, tb.Finished())
}

func TestAViewCountsAVoteAsTheRulesDo(t *testing.T) {
	tb := start(t, "auto-deal=off", 2)
	tb.Wait(2 * time.Minute)
	tb.do(0, engine.DoEnd)
	tb.act(0, engine.Action{Verb: engine.DoKick, Target: 1})
	assert.True(t, tb.seat(1).Idle)
	assert.Equal(t, []engine.Vote{
		{Verb: engine.DoEnd, Target: engine.NoSeat, For: 1, Voters: 2, Need: 2, WaitsFor: []int{1}},
		{Verb: engine.DoKick, Target: 1, For: 1, Voters: 2, Need: 2},
	}, tb.view().Votes)
}
