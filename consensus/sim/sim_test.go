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
	w.game = &setGame{w: w, rules: rules}
	require.NoError(t, w.seat(peers))
	return w
}

func (n *node) snapshot() table.Snapshot { return n.program.(*setPlayer).snapshot() }
func (n *node) act(action engine.Action) { n.program.(*setPlayer).act(action) }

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

// Each of these once failed.
func TestSeedsThatFoundBugs(t *testing.T) {
	for _, cfg := range []Config{
		{Seed: 6399, Peers: 5},  // the victim of a backdated move could not propose, and left
		{Seed: 6539, Peers: 5},  // a race that one peer first saw after a long closing
		{Seed: 6669, Peers: 3},  // a spectator accused a backdater, and panicked
		{Seed: 6163, Peers: 5},  // the clock of a race that ended in a cut was set back
		{Seed: 11658, Peers: 4}, // a player came back to a hand under a key that another had made alone
		{Seed: 13206, Peers: 4}, // a member left during the shuffle, and handed nothing over
		{Seed: 14017, Peers: 3}, // a long closing that spanned the end of the storm
	} {
		_, err := Run(cfg)
		assert.NoError(t, err, "seed %d", cfg.Seed)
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
