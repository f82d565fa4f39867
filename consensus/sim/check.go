package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
)

type stepOf struct {
	table  consensus.ID
	number int
}

// check holds every step of every honest peer against the first to reach it.
func (w *world) check(who string, frame table.Frame) {
	step := frame.Step
	key := stepOf{step.Table, step.Number}
	if hash, seen := w.hashes[key]; seen {
		if hash != step.Hash {
			w.fail(fmt.Errorf("divergence: %s has another state at step %d (%s, epoch %d)", who, step.Number, step.Label, step.Epoch))
		}
		return
	}
	w.hashes[key], w.movedAt = step.Hash, w.now
	if err := frame.Match.Audit(); err != nil {
		w.fail(fmt.Errorf("the cards do not add up at step %d: %w", step.Number, err))
	}
	if w.log != nil && step.Label == "epoch" {
		w.say(fmt.Sprintf("epoch %d of table %x begins at step %d: %s", step.Epoch, step.Table[:2], step.Number, roster(step.Peers)))
	}
	for _, note := range step.Notes {
		w.say(step.Peers[note.Peer].Name + " " + note.Text)
	}
}

func roster(peers []consensus.PeerInfo) string {
	var names []string
	for _, p := range peers {
		names = append(names, p.Name+" "+p.Status.String())
	}
	return strings.Join(names, ", ")
}

const (
	superviseEvery = 250 * time.Millisecond
	// giveUpAfter is how long players wait for someone who is gone for good.
	giveUpAfter = 3 * time.Second
	// stuckAfter is far longer than any rule makes a table wait.
	stuckAfter = 10 * time.Minute
)

// supervise does what the people would: start the game, go home when they are
// turned away, and carry on without those who never come back.
func (w *world) supervise() {
	over := !w.storming
	for _, n := range w.nodes {
		if n.running() {
			over = (w.look(n) || !n.counts()) && over
		} else if n.counts() {
			over = false
		}
	}
	w.finished = over
	if !w.storming && w.now-w.movedAt > stuckAfter {
		w.fail(fmt.Errorf("stuck: nothing has become final for %v\n%s", stuckAfter, w.describe()))
	}
	w.after(superviseEvery, w.supervise)
}

// look reports whether a node has seen the game end.
func (w *world) look(n *node) (over bool) {
	s := n.snapshot()
	// A joiner gives up on a table that it has not heard from for 15 s.
	unanswered := !s.Link.CaughtUp && s.Link.Self < 0 && n.clock()-n.bornAt > 10*time.Second
	switch {
	case s.Link.Halted != nil && !n.cheat && !unanswered:
		w.fail(fmt.Errorf("%s, which is honest, has stopped: %w", n.name, s.Link.Halted))
	case s.Link.Gone || s.Link.Halted != nil:
		w.say(n.name + " goes home")
		n.gone, n.table = true, nil
	case s.Err != nil && !n.leaving:
		n.leave()
	case len(s.Link.Waiting) > 0:
		w.waitOrCarryOn(n, s)
	default:
		n.pausedSince = w.now
		w.startGame(n, s)
	}
	if s.Watching && !slices.ContainsFunc(s.Link.Peers, func(p consensus.PeerInfo) bool { return p.Status == game.Present }) && s.Ready {
		return true
	}
	return s.Link.Sealed > 0
}

func (n *node) leave() {
	n.leaving = true
	n.table.Leave(n.clock())
	n.flushIn(0)
}

// waitOrCarryOn never carries on merely because a table is stuck: the missing
// must be gone for good, or have gone off to another table.
func (w *world) waitOrCarryOn(n *node, s table.Snapshot) {
	for _, peer := range s.Link.Waiting {
		if other := w.byKey[s.Link.Peers[peer].Key]; !other.gone && (!other.running() || other.snapshot().Link.ID == s.Link.ID) {
			n.pausedSince = w.now
		}
	}
	switch {
	case w.now-n.pausedSince < giveUpAfter:
	case s.Link.Self < 0 || s.Link.Peers[s.Link.Self].Status == game.Left:
		n.leave()
	case !s.Link.Peers[s.Link.Self].CarriesOn:
		w.say(n.name + " votes to carry on")
		n.do(table.Intent{CarryOn: true})
	}
}

func (w *world) startGame(n *node, s table.Snapshot) {
	if s.View.Phase != engine.Lobby || !s.Ready || s.Watching || len(s.Pending) > 0 {
		return
	}
	if len(s.View.Seats) < w.expected && w.now < 2*time.Second {
		return
	}
	if slices.Contains(s.View.Can, engine.DoStart) {
		n.act(engine.Action{Verb: engine.DoStart})
	} else {
		n.act(engine.Action{Verb: engine.DoAddBot, Level: engine.Instant})
	}
}

// describe says where each node stands, for a failure's report.
func (w *world) describe() string {
	var lines []string
	for _, n := range w.nodes {
		if n.table == nil {
			lines = append(lines, "  "+n.name+" is down")
			continue
		}
		s := n.snapshot()
		lines = append(lines, fmt.Sprintf("  %s: table %x, epoch %d, step %d, %s, frozen %t, waiting for %v, unfinal %v; %s",
			n.name, s.Link.ID[:2], s.Link.Epoch, s.Link.Step, s.View.Phase, s.Link.Frozen, s.Link.Waiting, s.Link.Unfinal, roster(s.Link.Peers)))
	}
	return strings.Join(lines, "\n")
}
