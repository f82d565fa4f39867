// Package sim plays whole games on the production consensus and engine, with a
// simulated clock, network and disk. Everything follows from a seed, so a
// failure replays exactly.
//
// A game has two halves. While faults strike, only safety is checked: every peer
// must have the same state at the same step, with every card in one place. Then
// all is healed, and the game must end.
package sim

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"lanset/consensus/table"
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
}

// Report describes a game that went as it should.
type Report struct {
	Mode    engine.Mode
	Elapsed time.Duration // simulated
	Steps   int
	Epochs  int
	Packets int
	Faults  map[string]int // how often each kind struck
	// Transcript is the game as one of its honest peers saved it.
	Transcript []byte
}

// Run plays one game. An error says which promise was broken.
func Run(cfg Config) (Report, error) {
	if cfg.Peers < 1 || cfg.Peers > MaxPeers {
		return Report{}, fmt.Errorf("a table has 1 to %d peers, not %d", MaxPeers, cfg.Peers)
	}
	w := newWorld(cfg.Seed, cfg.Log)
	rules := drawRules(w.random, cfg)
	if cfg.Calm {
		return w.play(cfg.Peers, rules, engine.Normal, 0)
	}
	w.weather()
	level := engine.Instant
	if w.chance(0.1) {
		level = engine.Hard
	}
	return w.play(cfg.Peers, rules, level, w.between(3*time.Second, 20*time.Second))
}

// Sample plays a game between bots with no faults, and returns its transcript.
func Sample(seed uint64, peers int, rules engine.Rules) ([]byte, error) {
	report, err := newWorld(seed, nil).play(peers, rules, engine.Hard, 0)
	return report.Transcript, err
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func drawRules(random *rand.Rand, cfg Config) engine.Rules {
	rules := engine.DefaultRules()
	if rules.Mode = cfg.Mode; cfg.Mode == "" {
		rules.Mode = engine.Classic
		if random.IntN(4) == 0 {
			rules.Mode = pick(random, engine.Chain, engine.Ultra, engine.Puzzle, engine.Tactical)
		}
		if rules.Mode == engine.Tactical && cfg.Peers > 8 {
			rules.Mode = engine.Classic
		}
	}
	if cfg.Calm {
		return rules
	}
	rules.Mini = random.IntN(3) > 0
	if rules.Mini {
		rules.Rounds = 1 + random.IntN(2)
	}
	rules.AutoDeal = pick(random, 0, time.Second, rules.AutoDeal)
	if rules.Mode == engine.Tactical {
		rules.Mini = rules.Mini && cfg.Peers <= 4
		rules.Pace = time.Second
		rules.Penalty = pick(random, "death", "forfeit", "expose")
		rules.Snatch, rules.OpenHands = random.IntN(3) == 0, random.IntN(4) == 0
		rules.Rounds = 1
	}
	return rules
}

// endWithin is how long a healed table may take to finish. Slow players need a
// good part of it; a table that is stuck needs for ever.
const endWithin = 2 * time.Hour

// play seats the peers, lets faults strike for a while, and runs to the end.
func (w *world) play(peers int, rules engine.Rules, level engine.Level, storm time.Duration) (Report, error) {
	w.level, w.expected = level, peers
	if err := w.seat(peers, rules); err != nil {
		return Report{}, err
	}
	if storm > 0 {
		w.storm(storm)
	}
	w.supervise()
	w.runUntil(storm+endWithin, func() bool { return w.finished })
	switch {
	case w.failure != nil:
		return Report{}, w.failure
	case !w.finished:
		return Report{}, fmt.Errorf("stuck: the game had not ended %v after all faults were healed\n%s", endWithin, w.describe())
	}
	return w.report(rules)
}

func (w *world) report(rules engine.Rules) (Report, error) {
	report := Report{Mode: rules.Mode, Elapsed: w.now, Packets: w.packets, Faults: w.faults}
	for _, n := range w.nodes {
		if !n.counts() {
			continue
		}
		var transcript bytes.Buffer
		if err := n.table.Transcript(&transcript, time.Unix(0, 0)); err != nil {
			return report, fmt.Errorf("%s cannot save its transcript: %w", n.name, err)
		}
		summary, err := table.Replay(transcript.Bytes(), func(frame table.Frame) { w.check("the transcript", frame) })
		if err = errors.Join(err, w.failure); err != nil {
			return report, fmt.Errorf("the transcript of %s does not verify: %w", n.name, err)
		}
		report.Steps, report.Epochs, report.Transcript = summary.Steps, summary.Epochs, transcript.Bytes()
		break
	}
	return report, nil
}
