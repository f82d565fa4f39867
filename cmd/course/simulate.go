package main

import (
	"fmt"
	"os"

	"lanset/consensus/sim"
	"lanset/engine"
)

const (
	passed = "every game passed"
	// So many games are played at each size of table.
	calmGames, faultyGames = 5, 40
	drawnLines             = 30
)

// simulate plays at tables of two to five. Of the games that fail at the smallest
// such table, it draws the one with the fewest steps.
func simulate(calm bool, picture string) error {
	games := uint64(faultyGames)
	if calm {
		games = calmGames
	}
	for peers := 2; peers <= 5; peers++ {
		var smallest sim.Config
		var failure error
		fewest := 0
		for seed := range games {
			cfg := sim.Config{Seed: seed + 1, Peers: peers, Mode: engine.Classic, Calm: calm, Short: true}
			if report, err := sim.Run(cfg); err != nil && (failure == nil || report.Steps < fewest) {
				smallest, failure, fewest = cfg, err, report.Steps
			}
		}
		if failure == nil {
			continue
		}
		smallest.Record = &sim.Recording{Last: drawnLines}
		_, _ = sim.Run(smallest) // it fails again, in the same way
		if err := os.WriteFile(picture, smallest.Record.SVG(), 0o644); err != nil {
			picture = "no file: " + err.Error()
		}
		return fmt.Errorf("seed %d with %d peers: %w\nits last moments are drawn in %s", smallest.Seed, peers, failure,
			picture)
	}
	fmt.Println(passed)
	return nil
}
