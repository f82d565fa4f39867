package sim

import (
	"slices"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
)

// Sample plays a game between bots with no faults, and returns its transcript.
func Sample(seed uint64, peers int, rules engine.Rules) ([]byte, error) {
	report, err := playBots(newWorld(seed, nil), Config{Peers: peers, Calm: true}, rules, engine.Hard)
	return report.Transcript, err
}

func playBots(w *world, cfg Config, rules engine.Rules, level engine.Level) (Report, error) {
	e := newEvening(w, cfg, rules)
	e.level = level
	return e.play()
}

// setGame installs Set.
type setGame struct {
	w        *world
	rules    engine.Rules
	level    engine.Level // if set, bots play the peers' own seats
	cutShort bool         // a round was abandoned
	// These are told of each step of an honest peer, and of each change on any screen.
	onFrame  func(*node, table.Frame)
	onChange func(*node, table.Snapshot)
}

// setPlayer is one peer at a table of Set.
type setPlayer = peer[engine.View, engine.Action, engine.News]

func (s *setGame) on(n *node) installer {
	onFrame := func(frame table.Frame) {
		if n.forger == nil && s.w.checks.isNew(frame.Step) {
			s.checkEnding(frame)
		}
		if s.onFrame != nil && n.forger == nil {
			s.onFrame(n, frame)
		}
	}
	return &installation[engine.View, engine.Action, engine.News]{
		w: s.w, game: table.Game(table.Options{Rules: s.rules, Bot: s.level, OnFrame: onFrame}), onChange: s.onChange,
		idle: func(*setPlayer) *engine.Action { return &engine.Action{Verb: engine.DoChat, Text: "hello"} },
	}
}

func (s *setGame) open(n *node) (program, error)   { return s.on(n).open(n) }
func (s *setGame) resume(n *node) (program, error) { return s.on(n).resume(n) }

func (s *setGame) join(n *node, id consensus.ID, via consensus.Key, watch bool) (program, error) {
	return s.on(n).join(n, id, via, watch)
}

func (s *setGame) audit(machine game.Machine) error { return machine.(*engine.Match).Audit() }

func (s *setGame) verify(transcript []byte) (consensus.Summary, error) {
	return table.Replay(transcript, func(frame table.Frame) {
		s.w.checks.check("the transcript", frame.Step, frame.Match)
	})
}

// checkEnding takes a step's news. A deck is lost only with the holders of its key.
func (s *setGame) checkEnding(frame table.Frame) {
	if !slices.ContainsFunc(frame.News, func(news engine.News) bool { return news.Event == engine.Abandoned }) {
		return
	}
	s.cutShort = true
	peers, makers := frame.Step.Peers, s.w.checks.history(frame.Step.Table).keyMakers
	staying := slices.DeleteFunc(slices.Clone(makers), func(peer int) bool { return !peers[peer].Voter })
	if len(staying) > 1 && (s.w.storm.quiet || 2*len(staying) > len(makers)) {
		s.w.fail(ending, "the round was abandoned, though %d of its %d key holders remain", len(staying), len(makers))
	}
}
