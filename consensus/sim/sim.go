// Package sim plays whole games on the production consensus, with a simulated
// clock, network and disk. Everything follows from a seed, so a failure replays
// exactly.
//
// A game has two halves. While faults strike, only safety is checked: every peer
// must have the same state at the same step. Then all is healed, and the game
// must end.
//
// The world (world.go, node.go, network.go, disk.go, faults.go, supervisor.go), its
// checks (check.go, promises.go) and its changed program (forger.go, tricks.go) know
// no game. evening.go puts Set and its people into it, game.go any other game, and
// script.go plays a scenario file. races.go compares ways to order a race, and
// recording.go keeps a run's messages for drawing.
package sim

import (
	"bytes"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"lanset/consensus"
	"lanset/consensus/internal/list"
	"lanset/engine"
	"lanset/engine/game"
)

// MaxPeers is the largest Config.Peers.
const MaxPeers = engine.MaxSeats

// Config describes one run.
type Config struct {
	Seed uint64
	// Peers is how many machines begin. If it is 0 the seed picks: mostly 1 to 5.
	Peers int
	// Mode is the game to play. If it is empty the seed picks. The seed always picks
	// the variants.
	Mode engine.Mode
	// Short plays one game with no guests, in place of an evening.
	Short bool
	// Calm plays one game with no faults, between bots that take a human's time.
	Calm bool
	// Log, if set, is told each fault, each change of epoch and the game's news.
	Log io.Writer
	// Record, if set, is filled with the messages of the run.
	Record *Recording
}

// Report describes a run, as far as it got.
type Report struct {
	// Ways names each game of Set that was played, as in engine.Ways.
	Ways []string
	// Trick is what the changed program did, if there was one.
	Trick   string
	Elapsed time.Duration // simulated
	Steps   int           // as a trace counts them, with step 0
	Epochs  int
	Packets int
	Faults  map[string]int // how often each kind struck
	// Transcript is the table's, as one of its honest peers saved it.
	Transcript []byte
}

// endWithin is how long a healed table may take to finish. Slow players need a
// good part of it; a table that is stuck needs for ever.
const endWithin = 2 * time.Hour

// play seats the peers, lets faults strike for a while, and runs to the end.
func (w *world) play(cfg Config, people supervisor) (report Report, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = failure{survival, w.now, fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
		}
	}()
	if cfg.Peers < 1 || cfg.Peers > MaxPeers {
		return report, fmt.Errorf("a table has 1 to %d peers, not %d", MaxPeers, cfg.Peers)
	}
	if cfg.Record != nil {
		narrate(w, cfg.Record)
	}
	if err := w.seat(cfg.Peers); err != nil {
		return report, err
	}
	if w.storm.quiet = cfg.Calm; !cfg.Calm {
		if people.gathers {
			w.runUntil(time.Minute, func() bool { return w.stayers() == cfg.Peers })
		}
		w.storm.begin(w.between(2*time.Second, pick(w, 4*time.Second, 4*time.Second, 12*time.Second)))
	}
	people.w = w
	people.run()
	w.runUntil(w.storm.until+endWithin, func() bool { return people.finished })
	if !people.finished {
		w.fail(liveness, "the game had not ended %v after all faults were healed\n%s", endWithin, w.describe())
	}
	report = Report{Elapsed: w.now, Steps: len(w.checks.known), Packets: w.net.packets, Faults: w.storm.struck}
	if w.storm.cheat != nil {
		report.Trick = w.storm.trick
	}
	if n := list.Find(w.nodes, (*node).counts); n != nil && w.failure == nil {
		w.verify(n, &report)
	}
	if w.failure != nil {
		w.narrator.note("FAILED: " + w.failure.Error())
	}
	return report, w.failure
}

// verify plays a node's transcript, and puts it in the report.
func (w *world) verify(n *node, report *Report) {
	var saved bytes.Buffer
	var summary consensus.Summary
	err := n.program.Transcript(&saved, time.Unix(0, 0))
	if err == nil {
		summary, err = w.replay(saved.Bytes(), func(step consensus.Step, _ game.Machine) {
			if !w.checks.known[step.Hash] {
				w.fail(transcript, "that of %s has a state at step %d that no peer had", n.name, step.Number)
			}
		})
	}
	if ended := n.program.Info().Sealed; err != nil {
		w.fail(transcript, "that of %s does not verify: %w", n.name, err)
	} else if summary.Finished < ended {
		w.fail(transcript, "that of %s proves %d of its %d games", n.name, summary.Finished, ended)
	}
	report.Steps, report.Epochs, report.Transcript = summary.Steps+1, summary.Epochs+1, saved.Bytes()
}
