// Package sim plays whole games on the production consensus, with a simulated
// clock, network and disk. Everything follows from a seed, so a failure replays
// exactly.
//
// A game has two halves. While faults strike, only safety is checked: every peer
// must have the same state at the same step. Then all is healed, and the game
// must end.
//
// The world (world.go, node.go, network.go, disk.go, faults.go and people.go), its
// checks (check.go, promises.go) and its changed program (forger.go, tricks.go) know
// no game. set.go puts Set into it, game.go any other game, and script.go plays a
// scenario file. races.go compares ways to order a race, and recording.go keeps a
// run's messages for drawing.
package sim

import (
	"bytes"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"lanset/consensus"
	"lanset/engine"
)

// MaxPeers is the largest Config.Peers.
const MaxPeers = engine.MaxSeats

// Config describes one game.
type Config struct {
	Seed  uint64
	Peers int
	// Mode is the game to play. If it is empty the seed picks one. The seed
	// always picks the variants.
	Mode engine.Mode
	// Calm leaves out the faults, and the players take a human's time.
	Calm bool
	// Log, if set, is told each fault and each change of epoch.
	Log io.Writer
	// Record, if set, is filled with the messages of the run.
	Record *Recording
}

// Report describes a game that went as it should.
type Report struct {
	Mode engine.Mode
	Way  string // its name in engine.Ways
	// Natural means that every round was played to its last card.
	Natural bool
	// Trick is what the game's changed program did, if it had one.
	Trick   string
	Elapsed time.Duration // simulated
	Steps   int
	Epochs  int
	Packets int
	Faults  map[string]int // how often each kind struck
	// Transcript is the game as one of its honest peers saved it.
	Transcript []byte
}

// endWithin is how long a healed table may take to finish. Slow players need a
// good part of it; a table that is stuck needs for ever.
const endWithin = 2 * time.Hour

// play seats the peers, lets faults strike for a while, and runs to the end.
func (w *world) play(cfg Config) (_ Report, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = failure{survival, w.now, fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
		}
	}()
	if cfg.Peers < 1 || cfg.Peers > MaxPeers {
		return Report{}, fmt.Errorf("a table has 1 to %d peers, not %d", MaxPeers, cfg.Peers)
	}
	w.record(cfg.Record)
	if err := w.seat(cfg.Peers); err != nil {
		return Report{}, err
	}
	if !cfg.Calm {
		w.storm(w.between(3*time.Second, 20*time.Second))
	}
	w.supervise()
	w.runUntil(w.calmAt+endWithin, func() bool { return w.finished })
	if !w.finished {
		w.fail(liveness, "the game had not ended %v after all faults were healed\n%s", endWithin, w.describe())
	}
	if w.failure != nil {
		w.recorder.note("FAILED: " + w.failure.Error())
		return Report{}, w.failure
	}
	report := w.report()
	return report, w.failure
}

// report verifies the transcript of the first peer that saw the game out.
func (w *world) report() Report {
	report := Report{Trick: w.trick, Elapsed: w.now, Packets: w.packets, Faults: w.faults}
	for _, n := range w.nodes {
		if !n.counts() {
			continue
		}
		var saved bytes.Buffer
		var summary consensus.Summary
		err := n.program.Transcript(&saved, time.Unix(0, 0))
		if err == nil {
			summary, err = w.game.verify(saved.Bytes())
		}
		if err != nil {
			w.fail(transcript, "that of %s does not verify: %w", n.name, err)
		}
		report.Steps, report.Epochs, report.Transcript = summary.Steps, summary.Epochs, saved.Bytes()
		break
	}
	return report
}
