package main

import (
	"errors"
	"testing"

	"lanset/consensus/sim"
)

// Check is called by the simulator after every step.
func (p *pig) Check() error {
	if p.Over != (p.scores[p.Turn] >= goal) {
		return errors.New("the game must end at the goal, and only there")
	}
	return nil
}

// The simulator loses packets, splits the network and crashes peers. It fails unless
// all of them agree at every step, and the game ends once the faults are healed.
func TestPigSurvivesFaults(t *testing.T) {
	faults := 0
	for seed := range uint64(4) {
		report, err := pigs.Simulate(sim.Config{Seed: seed})
		if faults += len(report.Faults); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
	if faults == 0 {
		t.Error("no fault struck")
	}
}
