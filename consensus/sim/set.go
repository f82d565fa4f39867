package sim

import (
	"slices"

	"lanset/consensus"
	"lanset/consensus/internal/list"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
)

type setControls = controls[engine.View, engine.Action, engine.News]

// playSet installs Set. If there is a level, bots play the peers' own seats. The frame that it
// returns is always that of the step which some peer is taking.
func (w *world) playSet(rules engine.Rules, level engine.Level) *table.Frame {
	frame := new(table.Frame)
	install(w, table.Game(table.Options{Rules: rules, Bot: level, OnFrame: func(next table.Frame) { *frame = next }}))
	w.fidget = func(n *node) { n.set().act(engine.Action{Verb: engine.DoChat, Text: "hello"}) }
	w.checks.audit = func(game.Machine) error {
		if tells(frame.News, engine.Abandoned) {
			w.checkAbandoned(frame.Step)
		}
		return frame.Match.Audit()
	}
	return frame
}

// set is for a node that plays Set, and is not down.
func (n *node) set() *setControls { return n.controls.(*setControls) }

// checkAbandoned sees that a deck is lost only with the holders of its key.
func (w *world) checkAbandoned(step consensus.Step) {
	h := w.checks.history(step.Table)
	holds := func(peer int) bool { return step.Peers[peer].Voter && !slices.Contains(h.published, peer) }
	makers, staying := h.keyMakers, len(list.Where(h.keyMakers, holds))
	putOut := slices.ContainsFunc(makers, func(peer int) bool { return step.Peers[peer].Status == game.Out })
	if staying > 1 && (w.storm.quiet && !putOut || 2*staying > len(makers)) {
		w.fail(ending, "the round was abandoned, though %d of its %d key holders remain", staying, len(makers))
	}
}

func tells(news []engine.News, event engine.Event) bool {
	return slices.ContainsFunc(news, func(n engine.News) bool { return n.Event == event })
}
