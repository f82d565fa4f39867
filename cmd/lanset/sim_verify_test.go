package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"lanset/consensus/sim"
	"lanset/engine"
)

// The two games share their opener's key and rules, and so their ID.
func TestVerifyShowsATableThatItsOpenerPlayedAgain(t *testing.T) {
	rules := engine.DefaultRules()
	rules.Mini, rules.Players = true, 2
	args := []string{"verify"}
	for _, peers := range []int{2, 3} {
		transcript, err := sim.Sample(1, peers, rules)
		require.NoError(t, err)
		args = append(args, transcriptFile(t, transcript))
	}
	runLanset(t, "", args...).failsWith(t, exitFailed, "they part at step")
}
