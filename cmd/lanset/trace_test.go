package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/sim"
	"lanset/consensus/table"
	"lanset/engine"
)

// tracedStep is what the tests read of a line of trace --json.
type tracedStep struct {
	Step, Epoch, Peer, Race int
	TickUS                  int64 `json:"tick_us"`
	Kind, Do, Text          string
	Cause                   *int
	Cards                   []string
	Verdicts                []struct {
		Player, Result string
		Cards          []string
		LostTo         *int  `json:"lost_to"`
		MarginUS       int64 `json:"margin_us"`
	}
	Roster []struct{ Name string }
	State  *tracedState
}

type tracedState struct {
	Way   string
	Pack  engine.Deck
	Deck  int
	Board []string
}

// racedTranscript is the first simulated game in which races were lost by a margin.
// Which seed that is changes with the bots and the protocol.
func racedTranscript(t *testing.T) []byte {
	t.Helper()
	for seed := range uint64(50) {
		report, err := sim.Run(sim.Config{Seed: seed, Peers: 4, Mode: engine.Classic})
		require.NoError(t, err)
		margins := 0
		summary, err := table.Replay(report.Transcript, func(f table.Frame) {
			if slices.ContainsFunc(f.News, func(n engine.News) bool { return n.Margin >= time.Millisecond }) {
				margins++
			}
		})
		if err == nil && summary.Finished == 1 && margins > 1 {
			return report.Transcript
		}
	}
	require.FailNow(t, "no simulated game had races")
	return nil
}

func racedGame(t *testing.T) (path string, steps []tracedStep) {
	t.Helper()
	path = transcriptFile(t, racedTranscript(t))
	return path, traced(t, path)
}

func traced(t *testing.T, path string) (steps []tracedStep) {
	t.Helper()
	got := runLanset(t, "", "trace", "--json", path)
	require.Equal(t, exitDone, got.code, got.stderr)
	for line := range strings.Lines(got.stdout) {
		var step tracedStep
		require.NoError(t, json.Unmarshal([]byte(line), &step))
		steps = append(steps, step)
	}
	return steps
}

func TestTraceJSON(t *testing.T) {
	path, steps := racedGame(t)
	earlier, count, won := map[int]tracedStep{}, map[string]int{}, map[string]int{}
	for _, step := range steps {
		count[step.Kind]++
		if step.Cause != nil {
			count["arrow"]++
			require.Contains(t, earlier, *step.Cause, "a cause comes before its effect")
			assert.NotEqual(t, step.Peer, earlier[*step.Cause].Peer)
		}
		for _, verdict := range step.Verdicts {
			switch verdict.Result {
			case "won":
				won[verdict.Player]++
			case "wrong", "timeout":
				won[verdict.Player]--
			}
			if verdict.MarginUS > 0 {
				count["margin"]++
				assert.InDelta(t, step.TickUS-earlier[*verdict.LostTo].TickUS, verdict.MarginUS, 1, "step %d", step.Step)
			}
		}
		earlier[step.Step] = step
	}
	for _, kind := range []string{"epoch", "commit", "reveal", "move", "arrow", "margin"} {
		assert.Positive(t, count[kind], kind)
	}
	transcript, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, seat := range lastView(t, transcript).Seats {
		assert.Equal(t, seat.Score, won[seat.Name], seat.Name)
	}
	assert.NoFileExists(t, strings.TrimSuffix(path, ".lanset")+".html")
}

func TestTraceRefusesAFaultAndSparesTheTranscript(t *testing.T) {
	transcript := miniGame(t, engine.Classic, 2)
	path := transcriptFile(t, transcript)
	runLanset(t, "", "trace", path, "--output", path).failsWith(t, exitUsage, "would replace the transcript")
	assert.Equal(t, exitDone, runLanset(t, "", "verify", path).code)

	transcript[len(transcript)/2] ^= 1
	path = transcriptFile(t, transcript)
	runLanset(t, "", "trace", path).failsWith(t, exitFailed, "cannot trace")
	assert.NoFileExists(t, strings.TrimSuffix(path, ".lanset")+".html")
}
