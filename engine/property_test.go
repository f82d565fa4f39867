package engine_test

import (
	"crypto/sha256"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lanset/engine"
	"lanset/engine/bot"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// chaos makes one random thing happen to a table at each step: good moves, bad
// moves, moves that arrive late, slow deals, and players who come and go.
type chaos struct {
	*network
	t       require.TestingT
	pick    func(n int) int
	delayed []game.Move
}

func oneOf[T any](c *chaos, values ...T) T { return values[c.pick(len(values))] }

var chaosModes = []string{
	"mode=classic", "mode=chain", "mode=ultra", "mode=puzzle", "solo", "sprint mode=chain", "daily=2026-12-25",
	"mode=tactical penalty=death", "mode=tactical penalty=forfeit", "mode=tactical penalty=expose",
	"mode=memory", "mode=shuffle board=9", "mode=ghost", "mode=ultra-chain", "mode=ultra-puzzle", "deck=mega", "mode=chain deck=four-mini",
	"mode=tactical deck=four-mini", "v1 mode=tactical", "mode=party boards=2", "mode=party board=9 teams=2", "even=true teams=2 time-limit=3m",
}

func newChaos(t require.TestingT, mode string, pick func(int) int) *chaos {
	c := &chaos{t: t, pick: pick}
	for _, flag := range []string{
		"snatch=true", "hands=open", "sets=one-feature", "fines=all", "turn-time=5s", "pace=0s", "practice=true",
		oneOf(c, "auto-deal=0s", "auto-deal=off"), "deck=mini", "countdown=2s", "idle-time=4s", oneOf(c, "rounds=2", "rounds=each"),
	} {
		if pick(2) == 1 && (flag != "deck=mini" || !strings.Contains(mode, "deck=")) && rules(mode+" "+flag).Check() == nil {
			mode += " " + flag
		}
	}
	var err error
	c.network, err = newNetwork(rules(mode), uint64(pick(1000)))
	require.NoError(t, err)
	c.Slow = true
	c.Join("a", "b", "c")
	return c
}

var everyVerb = []engine.Verb{
	engine.DoStart, engine.DoCall, engine.DoClaim, engine.DoNoSet, engine.DoDiscard, engine.DoPass, engine.DoChat,
	engine.DoHint, engine.DoPause, engine.DoEnd, engine.DoKick, engine.DoRematch, engine.DoAddBot,
	engine.DoRemoveBot, engine.DoHandicap, engine.DoNote, engine.DoAutoplay,
	engine.DoRename, engine.DoRules, engine.DoUnready, engine.DoHere, engine.DoGuests,
	engine.DoTeam, engine.DoGentle, engine.DoSitOut, engine.DoBusy, engine.DoLapse,
}

func (c *chaos) anyAction(v engine.View) engine.Action {
	a := engine.Action{
		Verb: oneOf(c, everyVerb...), Target: c.pick(len(v.Seats)+2) - 1, Text: "x",
		Level: oneOf(c, engine.Easy, ""), Delay: second, Team: c.pick(4),
	}
	if c.pick(3) == 1 {
		a.Verb = engine.DoClaim
	}
	a.Rules, a.On = oneOf(c, engine.Ways()...).Changes(), !v.Guests
	near := slices.Concat(v.Board, v.Chain, v.Seats[v.You].Hand, []engine.Card{engine.Card(c.pick(800))})
	for range v.Pick {
		a.Cards = append(a.Cards, oneOf(c, near...))
	}
	if a.Verb == engine.DoDiscard {
		a.Cards = a.Cards[:1]
	}
	return a
}

func (c *chaos) goodAction(v engine.View) engine.Action {
	if a, _ := bot.New(engine.Instant, uint64(c.pick(9))).Think(v, c.Now); a != nil {
		return *a
	}
	if v.Phase == engine.Paused {
		return engine.Action{Verb: engine.DoPause}
	}
	return engine.Action{Verb: oneOf(c, engine.DoStart, engine.DoRematch, engine.DoRules), Rules: oneOf(c, engine.Ways()...).Changes()}
}

func (c *chaos) step() {
	want, wanted := c.Want()
	race := c.Race()
	v := c.See(c.pick(len(c.See(0).Seats)))
	switch n := c.pick(100); {
	case n < 30:
		c.try(v, c.goodAction(v))
	case n < 60:
		c.Answer()
		wanted = false
	case n < 72:
		c.try(v, c.anyAction(v))
	case n < 79:
		if mv, err := c.Move(v.You, oneOf(c, c.goodAction, c.anyAction)(v)); err == nil {
			c.delayed = append(c.delayed, mv)
		}
	case n < 85 && len(c.delayed) > 0:
		c.Play(c.delayed[0])
		c.delayed = c.delayed[1:]
		c.Wait(0) // its stamp is old, so a timer that it set may be due
	case n < 95:
		c.Wait(oneOf(c, 10*ms, second, 3*second, 31*second))
	case n < 98:
		c.Mark(c.pick(len(c.Peers)), oneOf(c, game.Present, game.Present, game.Present, game.Away, game.Away, game.Left))
	case n == 98:
		c.Join("a")
	case c.pick(4) > 0:
		c.visit(v)
	default:
		c.Abandon(c.Now)
		wanted = false
	}
	if still, _ := c.Want(); wanted {
		require.Equal(c.t, want, still, "a request stays until it is answered")
	}
	require.GreaterOrEqual(c.t, c.Race(), race)
	c.check()
}

// visit has guests come, go, move and ask for each other's seats.
func (c *chaos) visit(v engine.View) {
	_ = c.Do(v.You, engine.Action{Verb: engine.DoGuests, On: true})
	for range 12 {
		shown, _ := secret(byte(c.pick(30)))
		_, lock := secret(byte(c.pick(30)))
		player := oneOf(c, c.Players().Seats...)
		if locked := c.Players().Locked(sha256.Sum256(shown)); locked != nil {
			player = locked
		}
		said := seats.Move{
			Verb: oneOf(c, seats.Sit, seats.Take, seats.Report, seats.Report, seats.Vouch), By: player.ID,
			Name: oneOf(c, v.Seats...).Name, On: c.pick(3) == 0, Secret: shown, Lock: lock,
			Status: oneOf(c, game.Present, game.Away, game.Left, game.Left),
		}
		peer := oneOf(c, player.Peer.Number, player.Peer.Number, v.Seats[v.You].Peer)
		c.Play(game.Move{Peer: peer, Body: said.Encode(), Race: c.Race(), At: c.Now})
	}
}

// try plays an action at once, and holds the engine to what the view promised.
func (c *chaos) try(v engine.View, a engine.Action) {
	c.Play(game.Move{At: c.Now})
	_ = c.Do(v.You, engine.Action{Verb: engine.DoLapse, On: true})
	v = c.See(v.You)
	c.TakeNews()
	before, offered := c.Hash(), slices.Contains(v.Can, a.Verb)
	err := c.Do(v.You, a)
	news := c.TakeNews()
	valid := slices.ContainsFunc(v.Claims(), func(claim []engine.Card) bool { return slices.Equal(claim, a.Cards) })
	switch {
	case a.Verb == engine.DoClaim && offered && valid && v.Phase == engine.Playing:
		require.NoError(c.t, err)
		if v.Seats[v.You].Delay > 0 && v.Rules.Version == 0 && v.Caller != v.You {
			require.Equal(c.t, engine.Delayed, news[0].Event, news[0].Text)
		} else {
			require.Equal(c.t, engine.Won, news[0].Kind, news[0].Text)
		}
	case err != nil:
		require.Equal(c.t, before, c.Hash())
		plain := []engine.Verb{engine.DoStart, engine.DoCall, engine.DoNoSet, engine.DoPass, engine.DoHint, engine.DoPause, engine.DoEnd, engine.DoRematch}
		require.False(c.t, offered && slices.Contains(plain, a.Verb), "%s was offered: %v", a.Verb, err)
	case a.Verb.Automatic() || a.Verb == engine.DoBusy:
	case !offered:
		require.Equal(c.t, engine.Late, news[0].Kind, "%s was not offered", a.Verb)
		require.Equal(c.t, v.Seats[v.You].Score, c.See(v.You).Seats[v.You].Score)
		require.Equal(c.t, v.Seats[v.You].Dead, c.See(v.You).Seats[v.You].Dead)
	case a.Verb != engine.DoRules && a.Verb != engine.DoGuests:
		require.NotEmpty(c.t, news, "Apply dropped a %s that Prepare took", a.Verb)
	}
}

func (c *chaos) check() {
	require.NoError(c.t, c.Audit())
	if at, ok := c.Deadline(); ok {
		require.Greater(c.t, at, c.Now)
	}
	if want, ok := c.Want(); ok {
		asked := map[int]bool{}
		for _, d := range want.Draws {
			require.True(c.t, d.Position < want.Size && !asked[d.Position] && (want.Sealed || d.Holder == game.Everyone))
			asked[d.Position] = true
		}
	}
	v := c.View(engine.NoSeat, nil)
	for _, s := range v.Seats {
		require.LessOrEqual(c.t, len(s.Hand), 5)
		// One card can be open because the table is about to take it.
		require.True(c.t, s.Exposed || len(lying(s.Hand)) <= 1, "a spectator sees %v", s.Hand)
	}
	require.True(c.t, v.Rules.Mode == engine.Tactical || len(v.Board) <= 21 || v.Rules.Deck == engine.MegaDeck && len(v.Board) <= 46)
}

// finish demands that the game ends once deals are answered, with bots for those
// who are there and nobody for those who are not.
func (c *chaos) finish() {
	c.Slow = false
	c.Join()
	first := slices.IndexFunc(c.See(0).Seats, func(s engine.Seat) bool { return !s.Hosted && !s.Guest && s.Status != game.Out })
	if first < 0 {
		return // every laptop's seat has gone to a guest
	}
	c.Mark(c.See(0).Seats[first].Peer, game.Present)
	c.Wait(2 * time.Minute)
	if c.See(0).Phase == engine.Paused {
		require.NoError(c.t, c.Do(first, engine.Action{Verb: engine.DoPause}))
		c.Wait(time.Minute)
	}
	if v := c.See(0); v.Phase == engine.Playing {
		var players []thinker
		for range v.Seats {
			players = append(players, bot.New(engine.Instant, 1))
		}
		require.NoError(c.t, c.Run(players...))
	}
	c.Wait(time.Hour)
	_, due := c.Deadline()
	require.False(c.t, due, "an idle table is quiet")
}

func TestAnythingCanHappen(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" { // -rapid.seed tries others
		require.NoError(t, seed.Set("1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		// Drawn numbers lean to the small, so they only seed the dice. A failure
		// shrinks to the fewest steps.
		dice := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		c := newChaos(t, rapid.SampledFrom(chaosModes).Draw(t, "mode"), dice.IntN)
		for range 100*rapid.IntRange(0, 12).Draw(t, "hundreds of steps") + rapid.IntRange(0, 99).Draw(t, "steps") {
			c.step()
		}
		c.finish()
	})
}

func FuzzApply(f *testing.F) {
	f.Add(uint8(0), uint8(30), []byte("\xa3\x01\x01\x02\x65claim\x03\x43\x00\x1b\x36"), 1, 1, int64(0), 0, 0)
	f.Add(uint8(8), uint8(200), []byte("\xa2\x02\x67discard\x03\x41\x07"), 0, -5, int64(math.MaxInt64), 1, 7)
	f.Add(uint8(9), uint8(90), []byte("\xa1\x02\x64call"), 0, math.MaxInt32, int64(math.MinInt64), -1, 99)
	f.Add(uint8(1), uint8(9), []byte("\xa2\x02\x64kick\x04\x01"), 0, 0, int64(second), 0, 0)
	f.Fuzz(func(t *testing.T, mode, steps uint8, body []byte, peer, race int, at int64, position, face int) {
		c := newChaos(t, chaosModes[int(mode)%len(chaosModes)], rand.New(rand.NewPCG(uint64(mode), 0)).IntN)
		for range steps {
			c.step()
		}
		// The match learns the time only from moves, and this one may be stamped in the past.
		c.Apply(game.Move{At: c.Now})
		mv := game.Move{Peer: peer, Body: body, Race: race, At: time.Duration(at), Opened: []game.Opening{{Position: position, Face: face}}}
		for range 3 {
			c.Apply(mv)
			c.Answer()
			c.check()
		}
		c.Deal([]int{face, position, race}, mv.At)
		c.check()
	})
}
