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

func (n *node) snapshot() table.Snapshot { return n.set().snapshot() }

func TestGamesWithFaultsAgreeAndEnd(t *testing.T) {
	games := uint64(40)
	if testing.Short() {
		games = 4
	}
	for seed := range games {
		_, err := Run(Config{Seed: seed, Peers: 1 + int(seed%6)})
		require.NoError(t, err, "seed %d", seed)
	}
}

func TestEveryModeEndsUnderFaults(t *testing.T) {
	for _, mode := range []engine.Mode{engine.Classic, engine.Tactical, engine.Chain, engine.Ultra, engine.Puzzle} {
		report, err := Run(Config{Seed: 7, Peers: 3, Mode: mode})
		require.NoError(t, err, mode)
		assert.NotEmpty(t, report.Ways, mode)
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	play := func(seed uint64) string {
		var log bytes.Buffer
		report, err := Run(Config{Seed: seed, Peers: 4, Log: &log})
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
