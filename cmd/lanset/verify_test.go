package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/driver"
	"lanset/consensus/sim"
	"lanset/consensus/table"
	"lanset/engine"
)

// miniGame is a short transcript.
func miniGame(t *testing.T, mode engine.Mode, peers int) []byte {
	t.Helper()
	rules := engine.DefaultRules()
	rules.Mode, rules.Mini = mode, true
	transcript, err := sim.Sample(1, peers, rules)
	require.NoError(t, err)
	return transcript
}

func transcriptFile(t *testing.T, transcript []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "game.lanset")
	require.NoError(t, os.WriteFile(path, transcript, 0o600))
	return path
}

func lastView(t *testing.T, transcript []byte) (view engine.View) {
	t.Helper()
	_, err := table.Replay(transcript, func(f table.Frame) { view = f.Match.View(engine.NoSeat, nil) })
	require.NoError(t, err)
	return view
}

func TestVerifyPrintsTheScoresOfASoundGame(t *testing.T) {
	for _, mode := range []engine.Mode{engine.Classic, engine.Tactical} {
		transcript := miniGame(t, mode, 3)
		got := runLanset(t, "", "verify", transcriptFile(t, transcript))
		require.Equal(t, exitDone, got.code, got.stderr)
		assert.True(t, strings.HasPrefix(got.stdout, "sound: "), got.stdout)
		view := lastView(t, transcript)
		require.Len(t, view.Seats, 3)
		for _, seat := range view.Seats {
			assert.Contains(t, got.stdout, fmt.Sprintf(" %d  %s", seat.Score, seat.Name))
		}
		assert.Contains(t, got.stdout, view.Seats[view.Result.Winners[0]].Name+" (winner)")
	}
}

func TestVerifyFailsOnAnyChangedByteOrCut(t *testing.T) {
	transcript := miniGame(t, engine.Classic, 2)
	path := transcriptFile(t, transcript)
	// In this process, since there are hundreds of cases.
	mustFail := func(damaged []byte, what string, at int) {
		require.NoError(t, os.WriteFile(path, damaged, 0o600))
		var out, complaint bytes.Buffer
		require.Equal(t, exitFailed, run(t.Context(), []string{"verify", path}, io.MultiReader(), &out, &complaint), "%s %d", what, at)
		require.NotContains(t, out.String(), "sound", "%s %d", what, at)
		require.Equal(t, 1, strings.Count(complaint.String(), "\n"), complaint.String())
	}
	// Package consensus tries every byte. Here: the head, the seal, and a sample between.
	for at := range transcript {
		if at%41 != 0 && at > 64 && (at < len(transcript)-160 || testing.Short()) {
			continue
		}
		changed := slices.Clone(transcript)
		changed[at] ^= 1 << (at % 8)
		mustFail(changed, "changed byte", at)
		mustFail(transcript[:at], "cut at", at)
	}
	mustFail(append(slices.Clone(transcript), 0), "byte added at", len(transcript))
}

// abandonedGame is the transcript of a player who chats, and leaves after the first deal.
func abandonedGame(t *testing.T, text string) string {
	t.Helper()
	journal, err := os.Create(filepath.Join(t.TempDir(), "journal"))
	require.NoError(t, err)
	defer journal.Close()
	peer, err := table.Game(table.Options{Rules: engine.DefaultRules()}).Open(driver.Config{Name: text, Disk: journal}, text)
	require.NoError(t, err)

	var now time.Duration
	until := func(done func(table.Snapshot) bool) {
		for limit := now + time.Minute; !done(peer.Snapshot(now)); now += 10 * time.Millisecond {
			require.Less(t, now, limit)
			peer.Flush(now)
		}
	}
	until(func(s table.Snapshot) bool { return s.Ready })
	peer.Do(now, table.Intent{Action: &engine.Action{Verb: engine.DoChat, Text: text}})
	peer.Do(now, table.Intent{Action: &engine.Action{Verb: engine.DoStart}})
	until(func(s table.Snapshot) bool { return s.View.Phase == engine.Playing })
	peer.Leave(now)
	until(func(s table.Snapshot) bool { return s.Link.Gone })

	var transcript bytes.Buffer
	require.NoError(t, peer.Transcript(&transcript, time.Now()))
	return transcriptFile(t, transcript.Bytes())
}

func TestVerifyNeverCallsAnUnfinishedGameSound(t *testing.T) {
	got := runLanset(t, "", "verify", abandonedGame(t, "p1\x1b[2J"))
	got.failsWith(t, exitFailed, "is unfinished")
	assert.True(t, strings.HasPrefix(got.stdout, "unfinished: "), got.stdout)
	assert.NotContains(t, got.stdout, "sound")
	assert.NotContains(t, got.stdout, "\x1b")
}

func TestVerifyWithoutATranscript(t *testing.T) {
	dir := t.TempDir()
	runLanset(t, "", "verify").failsWith(t, exitUsage, "name one transcript")
	runLanset(t, "", "verify", filepath.Join(dir, "none")).failsWith(t, exitFailed, "cannot read the transcript")
	runLanset(t, "", "verify", dir).failsWith(t, exitFailed, "cannot read the transcript")
	runLanset(t, "", "verify", transcriptFile(t, []byte("a shopping list"))).failsWith(t, exitFailed, "fails the check")
}

func TestVerifyCallsAnotherGamesFileNoFault(t *testing.T) {
	got := runLanset(t, "", "verify", "--json", "../../p2p/node/testdata/v2/pig.lanset")
	assert.Equal(t, exitFailed, got.code)
	assert.Contains(t, got.stdout, `"verdict":"other-game"`)
	assert.Contains(t, got.stderr, "that game's own verify")
}
