package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

// verified is a line of verify --json. It repeats the documented names on purpose.
type verified struct {
	Verdict, File, ID, Hash, Keeper string
	Steps                           int
	Players                         []struct {
		Name, Key string
		Score     int
	}
	Parts struct {
		From string
		Step int
	}
}

func verifyJSON(t *testing.T, paths ...string) (results []verified, got outcome) {
	t.Helper()
	got = runLanset(t, "", append([]string{"verify", "--json"}, paths...)...)
	for text := range strings.Lines(got.stdout) {
		var result verified
		require.NoError(t, json.Unmarshal([]byte(text), &result))
		results = append(results, result)
	}
	require.Len(t, results, len(paths), got.stderr)
	return results, got
}

func TestVerifyTellsAnEndingWrittenAloneFromTheTables(t *testing.T) {
	t.Parallel()
	g := newParty(t, 3, "--no-mdns")
	g.p[2].score()
	g.p[2].kill()
	g.p[0].sees("p2", "away")
	g.p[0].playOut()
	finish(t, g.p[0], g.p[1])

	alone := g.at[2].start("resume")
	alone.until("a pause", func(s line) bool { return len(s.Waiting) > 0 })
	alone.send(`{"do":"carry-on"}`)
	alone.inPhase("playing")
	alone.playOut()
	first, second, own := g.p[0].nth("saved", 0).Path, g.p[1].nth("saved", 0).Path, alone.nth("saved", 0).Path

	results, got := verifyJSON(t, first, second)
	require.Equal(t, exitDone, got.code, got.stderr)
	for i, result := range results {
		last := g.p[i].latest()
		assert.Equal(t, "sound", result.Verdict)
		assert.Equal(t, last.Hash, result.Hash)
		assert.Equal(t, last.ID, result.ID)
		require.Len(t, result.Players, 3)
		for _, p := range result.Players {
			assert.Equal(t, last.seat(p.Name).Score, p.Score)
			assert.Equal(t, p.Name == last.You, p.Key == result.Keeper)
		}
	}

	got = runLanset(t, "", "verify", own)
	assert.Equal(t, exitDone, got.code, got.stderr)
	assert.True(t, strings.HasPrefix(got.stdout, "split: "), got.stdout)

	results, got = verifyJSON(t, first, own)
	assert.Equal(t, first, results[1].Parts.From)
	assert.Positive(t, results[1].Parts.Step)
	got.failsWith(t, exitFailed, fmt.Sprint("they part at step ", results[1].Parts.Step))
}

func TestVerifyGivesEachFileItsVerdict(t *testing.T) {
	sound, other := transcriptFile(t, miniGame(t, engine.Classic, 2)), abandonedGame(t, "p1")
	results, got := verifyJSON(t, sound, filepath.Join(t.TempDir(), "none"), other)
	got.failsWith(t, exitFailed, "cannot read the transcript")
	assert.Equal(t, []string{"sound", "fault", "unfinished"}, []string{results[0].Verdict, results[1].Verdict, results[2].Verdict})
	assert.Empty(t, results[2].Parts, "another table")
	assert.Equal(t, strings.Count(runLanset(t, "", "trace", "--json", sound).stdout, "\n"), results[0].Steps)
}

func TestHugeTranscriptIsRefused(t *testing.T) {
	path := transcriptFile(t, nil)
	require.NoError(t, os.Truncate(path, 4<<30))
	for _, command := range []string{"verify", "replay", "trace"} {
		runLanset(t, "", command, path).failsWith(t, exitFailed, "the limit is 256 MiB")
	}
}
