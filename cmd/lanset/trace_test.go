package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/sim"
	"lanset/engine"
)

// tracedStep is what the tests read of a line of trace --json.
type tracedStep struct {
	Step, Epoch, Peer, Race int
	TickUS                  int64 `json:"tick_us"`
	Kind, Do                string
	Cause                   *int
	Cards                   []string
	Verdicts                []struct {
		Player, Result string
		LostTo         *int  `json:"lost_to"`
		MarginUS       int64 `json:"margin_us"`
	}
	State *struct{ Board []string }
}

// racedGame is a transcript in which some races were lost.
func racedGame(t *testing.T) (path string, steps []tracedStep) {
	t.Helper()
	transcript, err := sim.Sample(1, 4, engine.DefaultRules())
	require.NoError(t, err)
	path = transcriptFile(t, transcript)
	got := runLanset(t, "", "trace", "--json", path)
	require.Equal(t, exitDone, got.code, got.stderr)
	for line := range strings.Lines(got.stdout) {
		var step tracedStep
		require.NoError(t, json.Unmarshal([]byte(line), &step))
		steps = append(steps, step)
	}
	return path, steps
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
