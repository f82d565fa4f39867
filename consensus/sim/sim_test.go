package sim

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
)

// seatSet seats players that a test plays, for a long game of Classic.
func seatSet(t testing.TB, peers int) *world {
	w := newWorld(1, nil)
	rules := engine.DefaultRules()
	rules.Players, rules.AutoDeal, rules.Rounds = peers, 0, 100
	w.playSet(rules, "")
	require.NoError(t, w.seat(peers))
	return w
}

func (n *node) act(action engine.Action) { n.set().act(action) }

func (n *node) snapshot() table.Snapshot { return n.set().snapshot() }

// With -coverpkg, this shows how much of the program the evenings run.
func TestSixtyEvenings(t *testing.T) {
	evenings := uint64(60)
	if testing.Short() {
		evenings = 6
	}
	for seed := range evenings {
		_, err := Run(Config{Seed: seed + 1})
		assert.NoError(t, err, "seed %d", seed+1)
	}
}

func TestEveryModeEndsUnderFaults(t *testing.T) {
	for _, mode := range []engine.Mode{engine.Classic, engine.Tactical, engine.Chain, engine.Ultra, engine.Puzzle, engine.Party} {
		report, err := Run(Config{Seed: 7, Peers: 3, Mode: mode, Short: true})
		require.NoError(t, err, mode)
		assert.NotEmpty(t, report.Ways, mode)
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	play := func(seed uint64) string {
		var log bytes.Buffer
		report, err := Run(Config{Seed: seed, Peers: 3, Log: &log})
		require.NoError(t, err)
		return fmt.Sprint(log.String(), report)
	}
	assert.Equal(t, play(11), play(11))
	assert.NotEqual(t, play(11), play(12))
}

func BenchmarkSimulatorSpeed(b *testing.B) {
	var played float64
	for seed := uint64(0); b.Loop(); seed++ {
		report, err := Run(Config{Seed: seed, Peers: 4, Mode: engine.Classic, Calm: true})
		require.NoError(b, err)
		played += report.Elapsed.Seconds()
	}
	b.ReportMetric(played/b.Elapsed().Seconds(), "×real-time")
}
