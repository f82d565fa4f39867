package main

import (
	"fmt"
	"testing"

	"lanset/consensus/sim"
)

// Check is called by the simulator after every step.
func (e *eights) Check() error {
	cards := e.deck.Left() + min(1, len(e.deck.Discards()))
	for player := range e.Players {
		cards += len(e.deck.Hand(player, nil))
	}
	if e.Started && cards != 52 {
		return fmt.Errorf("there are %d cards", cards)
	}
	return nil
}

// The simulator loses packets, splits the network and crashes peers. It fails unless
// all of them agree at every step, and the game ends once the faults are healed.
func TestEightsSurvivesFaults(t *testing.T) {
	faults := 0
	for seed := range uint64(4) {
		report, err := crazy.Simulate(sim.Config{Seed: seed})
		if faults += len(report.Faults); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
	if faults == 0 {
		t.Error("no fault struck")
	}
}
