package sim

import (
	"slices"

	"lanset/consensus/internal/list"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
)

// setGame installs Set.
type setGame struct {
	installation[engine.View, engine.Action, engine.News]
	w     *world
	frame table.Frame // of the step that some peer is taking
}

// setPlayer is one peer at a table of Set.
type setPlayer = peer[engine.View, engine.Action, engine.News]

// playSet installs Set. If there is a level, bots play the peers' own seats.
func (w *world) playSet(rules engine.Rules, level engine.Level) *setGame {
	s := &setGame{w: w}
	s.Game = table.Game(table.Options{Rules: rules, Bot: level, OnFrame: func(frame table.Frame) { s.frame = frame }})
	s.idle = func(*setPlayer) *engine.Action { return &engine.Action{Verb: engine.DoChat, Text: "hello"} }
	w.game, w.checks.audit = s, s.audit
	return s
}

// set is the program of a node that plays Set, and is not down.
func (n *node) set() *setPlayer { return n.program.(*setPlayer) }

func (n *node) act(action engine.Action) { n.set().do(table.Intent{Action: &action}) }

// audit also sees that a deck is lost only with the holders of its key.
func (s *setGame) audit(game.Machine) error {
	step := s.frame.Step
	if tells(s.frame.News, engine.Abandoned) {
		h := s.w.checks.history(step.Table)
		holds := func(peer int) bool { return step.Peers[peer].Voter && !slices.Contains(h.published, peer) }
		makers, staying := h.keyMakers, len(list.Where(h.keyMakers, holds))
		putOut := slices.ContainsFunc(makers, func(peer int) bool { return step.Peers[peer].Status == game.Out })
		if staying > 1 && (s.w.storm.quiet && !putOut || 2*staying > len(makers)) {
			s.w.fail(ending, "the round was abandoned, though %d of its %d key holders remain", staying, len(makers))
		}
	}
	return s.frame.Match.Audit()
}

func tells(news []engine.News, event engine.Event) bool {
	return slices.ContainsFunc(news, func(n engine.News) bool { return n.Event == event })
}
