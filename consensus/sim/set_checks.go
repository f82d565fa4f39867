package sim

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
)

// said is when a player made a move, by the world's reckoning.
type said struct {
	n *node
	consensus.Time
}

// audit counts the cards, and holds a line of chat against when it was said.
func (s *setGame) audit(step consensus.Step, machine game.Machine) error {
	var number int
	_, rest, _ := bytes.Cut(step.Body, []byte("hello "))
	if _, err := fmt.Sscanf(string(rest), "%d!", &number); err == nil && s.w.quiet {
		s.checkStamp(s.said[number], step.Time)
	}
	return machine.(*engine.Match).Audit()
}

// A stamp may be put forward: by the wait for a new epoch, or as far as a cheat may
// hurry the clock.
const earlyStamp, lateStamp = 5 * time.Millisecond, 4 * time.Second

func (s *setGame) checkStamp(truth said, stamp consensus.Time) {
	timed := truth.Race > 0 && stamp.Race == truth.Race && truth.n.forger == nil && !s.w.paused[truth.Race]
	if off := stamp.Tick - truth.Tick; timed && (off < -earlyStamp || off > lateStamp) {
		s.w.fail(fairness, "%s moved %v into race %d, and was stamped %v", truth.n.name, truth.Tick, truth.Race, stamp.Tick)
	}
}

// checkEnding takes a step's news. A deck is lost only with the holders of its key.
func (s *setGame) checkEnding(frame table.Frame) {
	if !slices.ContainsFunc(frame.News, func(news engine.News) bool { return news.Event == engine.Abandoned }) {
		return
	}
	s.cutShort = true
	peers, makers := frame.Step.Peers, s.w.history(frame.Step.Table).keyMakers
	staying := slices.DeleteFunc(slices.Clone(makers), func(peer int) bool { return !peers[peer].Voter })
	if len(staying) > 1 && (s.w.quiet || 2*len(staying) > len(makers)) {
		s.w.fail(ending, "the round was abandoned at step %d, though %d of its %d key holders remain", frame.Step.Number, len(staying), len(makers))
	}
}
