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
	for seed := range uint64(4) {
		if report, err := pigs.Simulate(sim.Config{Seed: seed}); err != nil || len(report.Faults) == 0 {
			t.Errorf("seed %d, with faults %v: %v", seed, report.Faults, err)
		}
	}
}
