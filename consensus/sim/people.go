package sim

import (
	"slices"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
)

const (
	superviseEvery = 250 * time.Millisecond
	// giveUpAfter is how long players wait for someone who is gone for good.
	giveUpAfter = 3 * time.Second
	// lingerFor is how long faults go on once everyone has seen the game end.
	lingerFor = 2 * time.Second
	// stuckAfter is far longer than any rule makes a table wait.
	stuckAfter = 10 * time.Minute
)

// supervise does what the people would: start the game, go home when they are
// turned away, and carry on without those who never come back.
func (w *world) supervise() {
	over := true
	for _, n := range w.nodes {
		if n.running() {
			over = (w.look(n) || !n.counts()) && over
		} else if n.counts() {
			over = false
		}
	}
	if !over {
		w.playingAt = w.now
	}
	w.finished = over && (!w.storming || w.now >= w.playingAt+lingerFor)
	if !w.storming && w.now-max(w.movedAt, w.calmAt) > stuckAfter {
		w.fail(liveness, "nothing has become final for %v\n%s", stuckAfter, w.describe())
	}
	w.after(superviseEvery, w.supervise)
}

// look reports whether a node has seen the game end.
func (w *world) look(n *node) (over bool) {
	s := n.program.standing()
	// A joiner gives up on a table that it has not heard from for 15 s.
	unanswered := !s.CaughtUp && s.Self < 0 && n.clock()-n.bornAt > 10*time.Second
	switch {
	case s.Halted != nil && n.forger == nil && !unanswered:
		w.fail(survival, "%s, which is honest, has stopped: %w", n.name, s.Halted)
	case s.Gone || s.Halted != nil:
		w.say(n.name + " goes home")
		n.gone, n.program = true, nil
	case s.refused && !n.leaving:
		n.leave()
	case len(s.Waiting) > 0:
		w.waitOrCarryOn(n, s)
	default:
		n.pausedSince = w.now
		if s.ready && !s.watching {
			n.program.begin()
		}
	}
	return s.Sealed > 0 || s.watching && s.ready && deserted(s.Peers)
}

func deserted(peers []consensus.PeerInfo) bool {
	return !slices.ContainsFunc(peers, func(p consensus.PeerInfo) bool { return p.Status == game.Present })
}

// waitOrCarryOn never carries on merely because a table is stuck: the missing
// must be gone for good, or have gone off to another table.
func (w *world) waitOrCarryOn(n *node, s standing) {
	for _, peer := range s.Waiting {
		if other := w.byKey[s.Peers[peer].Key]; !other.gone && (!other.running() || other.program.standing().ID == s.ID) {
			n.pausedSince = w.now
		}
	}
	switch {
	case w.now-n.pausedSince < giveUpAfter:
	case s.Self < 0 || s.Peers[s.Self].Status == game.Left:
		n.leave()
	case !s.Peers[s.Self].CarriesOn:
		w.say(n.name + " votes to carry on")
		n.program.carryOn()
	}
}
