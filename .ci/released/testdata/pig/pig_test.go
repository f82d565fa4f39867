package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/sim"
	"lanset/engine/game"
	"lanset/ui/trace"
)

// The simulator loses packets, splits the network and crashes peers. It fails unless
// all of them agree at every step, and the game ends once the faults are healed.
func TestPigSurvivesFaults(t *testing.T) {
	robots := sim.Game{
		New: pigs.Factory(),
		Play: func(turn sim.Turn) ([]byte, []int) {
			if advice := turn.Machine.(*pig).view(turn.Self, turn.Peek).advice; advice != "" {
				return []byte(advice), nil
			}
			return nil, nil
		},
		Check: func(m game.Machine) error {
			if p := m.(*pig); (p.won == 1) != (p.scores[p.turn] >= goal) {
				return errors.New("the game must end at the goal, and only there")
			}
			return nil
		},
	}
	for seed := range uint64(4) {
		report, err := sim.RunGame(sim.Config{Seed: seed, Peers: 3}, robots)
		require.NoError(t, err, "seed %d", seed)
		assert.NotEmpty(t, report.Faults)

		path := filepath.Join(t.TempDir(), "pig.lanset")
		require.NoError(t, os.WriteFile(path, report.Transcript, 0o600))
		_, end, err := pigs.Verify(path)
		require.NoError(t, err)
		assert.Contains(t, end.text, "wins")

		steps, err := trace.ReadGame(report.Transcript, pigs.Factory())
		require.NoError(t, err)
		var lines strings.Builder
		require.NoError(t, steps.WriteJSON(&lines))
		assert.Contains(t, lines.String(), `"do":"roll"`)
	}
}
