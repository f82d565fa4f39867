package main

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"lanset/consensus/sim"
	"lanset/engine/game"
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

func TestABlockedGameGoesToTheLowestHandAndNotToALeaver(t *testing.T) {
	e := crazy.New().(*eights)
	e.Roster(make([]game.Peer, 3), 0)
	e.Apply(game.Move{Body: []byte("start")})
	e.Deal(slices.Repeat([]int{game.Hidden}, 15), 0)
	e.Deal([]int{0}, 0)
	e.Roster([]game.Peer{{Status: game.Left}, {Name: "p2"}, {Name: "p3"}}, 0)
	e.passes = 2
	e.Apply(game.Move{At: time.Minute})
	// The cards turn up in the order in which they were dealt, so p2's and p3's alternate.
	// p2 has an eight, two kings, a ten and a two: 82. p3 has three aces, a three and a queen: 16.
	e.Deal([]int{28, 1, 48, 2, 49, 3, 36, 8, 4, 44}, 0)
	if got := e.View(-1, nil).Text; got != "p3 wins, and scores 66." {
		t.Error(got)
	}
}
