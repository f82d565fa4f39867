package sim

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
)

// tactical starts a round between bots, and runs until the hands are dealt.
func tactical(t *testing.T, peers int) *world {
	w := newWorld(1, nil)
	rules := engine.DefaultRules()
	rules.Mode, rules.Players, rules.Rounds, rules.Pace, rules.Penalty = engine.Tactical, peers, 1, time.Second, "forfeit"
	w.playSet(rules, engine.Hard)
	require.NoError(t, w.seat(peers))
	w.within(t, time.Minute, "the hands are dealt", func() bool { return w.nodes[0].snapshot().View.Phase == engine.Playing })
	return w
}

// within looks ten times a simulated second.
func (w *world) within(t *testing.T, limit time.Duration, what string, done func() bool) {
	t.Helper()
	for end := w.now + limit; !done(); {
		require.NoError(t, w.failure)
		require.Less(t, w.now, end, "waiting until %s\n%s", what, w.describe())
		w.runUntil(w.now+100*time.Millisecond, func() bool { return false })
	}
}

func (w *world) quit(t *testing.T, n *node) {
	n.leave()
	w.within(t, 5*time.Second, "it has left", func() bool { return n.program.Info().Gone })
	n.gone, n.program = true, nil
}

// playsOut requires the round to reach its end, and never to wait 5 s for cards or for
// a player who is not there.
func playsOut(t *testing.T, w *world) {
	stayer, playing := w.nodes[0], w.now
	w.within(t, time.Hour, "the game ends", func() bool {
		v := stayer.snapshot().View
		if v.Phase == engine.Playing && (v.Startup || v.Seats[v.Turn].Status == game.Present) {
			playing = w.now
		}
		require.Less(t, w.now-playing, 5*time.Second, v.Phase)
		return v.Phase == engine.Over
	})
	assert.False(t, tells(stayer.snapshot().News, engine.Abandoned))
	assert.False(t, stayer.snapshot().View.Result.Early)
}

func TestTacticalForFourPlaysOnWhenOneDiesAndOneQuits(t *testing.T) {
	for _, deadFor := range []time.Duration{2 * time.Second, time.Millisecond, 0} {
		w := tactical(t, 4)
		if deadFor > 0 {
			w.nodes[2].kill()
			w.runUntil(w.now+deadFor, func() bool { return false })
		}
		w.quit(t, w.nodes[3])
		w.nodes[2].kill()
		playsOut(t, w)
	}
}

func TestTwoFinishATacticalRoundThatThreeLeave(t *testing.T) {
	w := tactical(t, 5)
	for _, n := range w.nodes[2:] {
		w.quit(t, n)
	}
	playsOut(t, w)
}

func TestATableThatLacksKeyHoldersNamesThemAndOffersAWayOn(t *testing.T) {
	for _, way := range []string{"wait", "carry on", "end here"} {
		w := tactical(t, 5)
		w.nodes[3].kill()
		w.nodes[4].kill()
		w.runUntil(w.now+2*time.Second, func() bool { return false })
		w.quit(t, w.nodes[2])
		stayer := w.nodes[0]
		w.within(t, time.Minute, "cards are due", func() bool { return stayer.snapshot().View.Phase != engine.Playing })
		w.within(t, 5*time.Second, "it pauses", func() bool { return stayer.snapshot().Link.NeedsKey && w.nodes[1].snapshot().Link.NeedsKey })
		link := stayer.snapshot().Link
		needed := w.byKey[link.Peers[link.Waiting[0]].Key]
		require.Contains(t, w.nodes[3:], needed)
		assert.Equal(t, engine.Paused, stayer.snapshot().View.Phase)

		want := engine.Over
		switch way {
		case "wait":
			needed.restart()
			want = engine.Playing
		case "carry on":
			stayer.controls.carryOn()
			w.nodes[1].controls.carryOn()
		default:
			stayer.set().do(table.Intent{EndHere: true})
		}
		w.within(t, 5*time.Second, way, func() bool { return stayer.snapshot().View.Phase == want })
		assert.Equal(t, way != "wait", tells(stayer.snapshot().News, engine.Abandoned), way)
		assert.Equal(t, way != "end here", stayer.snapshot().Link.ID == link.ID, "only one that goes on alone splits the table")
	}
}

func TestAWithheldShuffleCostsOnlyItsAuthor(t *testing.T) {
	w := newWorld(1, nil)
	rules := engine.DefaultRules()
	rules.Mode, rules.Players, rules.Mini = engine.Tactical, 3, true
	w.playSet(rules, "")
	w.storm.quiet, w.storm.until = true, time.Minute
	require.NoError(t, w.seat(3))
	w.runUntil(time.Second, func() bool { return w.stayers() == 3 })
	w.corrupt(w.nodes[0], trick{event: withhold("shuffle")})
	honest := w.nodes[1]
	var notes []string
	w.checks.onStep = func(step consensus.Step) {
		for _, note := range step.Notes {
			notes = append(notes, step.Peers[note.Peer].Name+" "+note.Text)
		}
	}
	w.within(t, 20*time.Second, "the hands are dealt", func() bool { return honest.snapshot().View.Phase == engine.Playing })
	require.NotEmpty(t, notes)
	assert.Contains(t, notes[0], "p1 kept the table waiting")
}

func TestATacticalGameUnderFaultsHasSetsInIt(t *testing.T) {
	report, err := Run(Config{Seed: 8, Peers: 3, Mode: engine.Tactical})
	require.NoError(t, err)
	won := false
	_, err = table.Replay(report.Transcript, func(frame table.Frame) {
		won = won || slices.ContainsFunc(frame.News, func(news engine.News) bool { return news.Kind == engine.Won })
	})
	require.NoError(t, err)
	assert.True(t, won)
}
