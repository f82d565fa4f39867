package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
)

// everyWay is a transcript of one table that plays a little of each way to play in
// turn. Its player has a lab fault on, which puts a note beside their seat.
func everyWay(t *testing.T) string {
	t.Helper()
	journal, err := os.Create(filepath.Join(t.TempDir(), "journal"))
	require.NoError(t, err)
	defer journal.Close()
	peer, err := table.Game(table.Options{Rules: engine.DefaultRules()}).Open(driver.Config{Name: "p1", Disk: journal}, "evening")
	require.NoError(t, err)

	var now time.Duration
	until := func(done func(table.Snapshot) bool) {
		t.Helper()
		for limit := now + time.Minute; !done(peer.Snapshot(now)); now += 10 * time.Millisecond {
			require.Less(t, now, limit, "%+v", peer.Snapshot(now).View)
			peer.Flush(now)
			peer.Shown(now, peer.Snapshot(now).View.Race)
		}
	}
	play := func(action engine.Action) {
		before := peer.Snapshot(now).Link.Step
		peer.Do(now, table.Intent{Action: &action})
		until(func(s table.Snapshot) bool { return s.Link.Step > before && len(s.Pending) == 0 })
	}
	until(func(s table.Snapshot) bool { return s.Ready })
	peer.Do(now, table.Intent{Lab: &driver.Faults{Loss: 20}})
	play(engine.Action{Verb: engine.DoAddBot, Level: engine.Easy})
	begin := engine.DoStart
	for game, way := range slices.Backward(engine.Ways()) {
		play(engine.Action{Verb: engine.DoRules, Rules: way.Changes()})
		play(engine.Action{Verb: begin})
		until(func(s table.Snapshot) bool { return s.View.Phase == engine.Playing })
		if way.Mode != engine.Tactical {
			until(func(s table.Snapshot) bool { return len(s.View.Claims()) > 0 })
			play(engine.Play(engine.DoClaim, peer.Snapshot(now).View.Claims()[0]...))
		}
		play(engine.Action{Verb: engine.DoEnd})
		until(func(s table.Snapshot) bool { return s.Link.Sealed == len(engine.Ways())-game })
		begin = engine.DoRematch
	}
	var transcript bytes.Buffer
	require.NoError(t, peer.Transcript(&transcript, time.Now()))
	return transcriptFile(t, transcript.Bytes())
}

func TestTraceFollowsTheRulesFromGameToGame(t *testing.T) {
	dealt, won := map[string]bool{}, map[string]bool{}
	var state tracedState
	for _, step := range traced(t, everyWay(t)) {
		if step.State != nil {
			state = *step.State
		}
		for _, card := range slices.Concat(state.Board, step.Cards) {
			if card != "" {
				_, err := state.Pack.Parse(card)
				require.NoError(t, err, state.Way)
			}
		}
		dealt[state.Way] = dealt[state.Way] || state.Deck > 0
		for _, verdict := range step.Verdicts {
			assert.ElementsMatch(t, step.Cards, verdict.Cards, state.Way)
			assert.Equal(t, "won", verdict.Result, "%+v", step)
			won[state.Way] = len(verdict.Cards) >= 3
		}
	}
	for _, way := range engine.Ways() {
		assert.True(t, dealt[way.Name], way.Name)
		assert.Equal(t, way.Mode != engine.Tactical, won[way.Name], way.Name)
	}
}

func TestTraceGivesTheTextOfANote(t *testing.T) {
	steps := traced(t, everyWay(t))
	note := slices.IndexFunc(steps, func(s tracedStep) bool { return s.Do == "note" })
	require.NotEqual(t, -1, note)
	assert.Contains(t, steps[note].Text, "20%")
}
