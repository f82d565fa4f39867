package sim

import (
	"fmt"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
)

// The checks, by the names that a failure gives.
const (
	agreement  = "agreement"  // every honest peer has the same state at the same step
	invariant  = "invariant"  // the game's own check, such as that no card is lost
	survival   = "survival"   // no honest peer stops, or fails to resume
	liveness   = "liveness"   // the game ends once the faults are healed
	transcript = "transcript" // it verifies, and replays to the same hashes
	fairness   = "fairness"   // moves become final in the order of their reaction times
	dealing    = "dealing"    // nobody gets a new roll unnamed
	secrecy    = "secrecy"    // a hand can be read by its owner, and by no other peer alone
	authorship = "authorship" // nobody moves for another
	blame      = "blame"      // an honest peer is named only for what happened to it
	ending     = "ending"     // a round is cut short only when its key holders are gone
)

// failure is a check that a game did not pass.
type failure struct {
	check string
	at    time.Duration
	error
}

func (f failure) Error() string {
	return fmt.Sprintf("check %q, at %v: %v", f.check, f.at.Round(time.Millisecond), f.error)
}

func (f failure) Unwrap() error { return f.error }

// checker holds each final step to the protocol's promises.
type checker struct {
	w         *world
	hashes    map[stepOf][32]byte
	tables    map[consensus.ID]*history
	known     map[[32]byte]bool // by hash alone: one who reads of a split may give a step the new table's ID
	before    [32]byte          // the hash of the step before, at the peer that takes one
	movedAt   time.Duration     // when a game last got anywhere
	awayMarks int               // how often a present peer was called away

	// These, if set, are called when the first honest peer reaches a step. audit is the game's own check.
	audit  func(game.Machine) error
	onStep func(consensus.Step)
}

type stepOf struct {
	table  consensus.ID
	number int
}

// check holds every step of every honest peer against the first to reach it.
func (c *checker) check(who string, step consensus.Step, machine game.Machine) {
	w, key := c.w, stepOf{step.Table, step.Number}
	if hash, seen := c.hashes[key]; seen && hash != step.Hash {
		w.fail(agreement, "%s has another state at step %d (%s, epoch %d)", who, step.Number, step.Label, step.Epoch)
		return
	}
	if c.hashes[key] = step.Hash; c.known[step.Hash] {
		if h := c.tables[step.Table]; h != nil && step.Number == h.last.Number+1 {
			c.checkPromises(step, machine) // both halves of a split have this step
		}
		return
	}
	c.known[step.Hash] = true
	if c.audit != nil {
		if err := c.audit(machine); err != nil {
			w.fail(invariant, "step %d: %w", step.Number, err)
		}
	}
	if step.Peer < 0 {
		w.say(fmt.Sprintf("epoch %d of table %x begins at step %d: %s",
			step.Epoch, step.Table[:2], step.Number, roster(step.Peers)))
	}
	for _, note := range step.Notes {
		w.say(step.Peers[note.Peer].Name + " " + note.Text)
	}
	c.checkPromises(step, machine)
	if c.onStep != nil {
		c.onStep(step)
	}
}

func roster(peers []consensus.PeerInfo) string {
	var names []string
	for _, p := range peers {
		names = append(names, p.Name+" "+p.Status.String())
	}
	return strings.Join(names, ", ")
}

// describe says where each node stands, for a failure's report.
func (w *world) describe() string {
	var lines []string
	for _, n := range w.nodes {
		if n.program == nil {
			lines = append(lines, "  "+n.name+" is down")
			continue
		}
		s := n.program.Info()
		lines = append(lines, fmt.Sprintf("  %s: table %x, epoch %d, step %d, frozen %t, waiting for %v, unfinal %v; %s",
			n.name, s.ID[:2], s.Epoch, s.Step, s.Frozen, s.Waiting, s.Unfinal, roster(s.Peers)))
	}
	return strings.Join(lines, "\n")
}
