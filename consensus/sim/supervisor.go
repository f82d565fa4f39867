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

// supervisor does what people at any game would: go home when they are turned away,
// and carry on without those who never come back.
type supervisor struct {
	w         *world
	gathers   bool          // all are seated before the first fault
	games     int           // to be played
	patience  time.Duration // for a game that gets nowhere
	playingAt time.Duration // when someone had last not seen the last game end
	finished  bool
}

func (s *supervisor) run() {
	w := s.w
	for _, n := range w.nodes {
		if over := n.running() && s.look(n); !over && n.counts() {
			s.playingAt = w.now
		}
	}
	s.finished = w.now > s.playingAt && (!w.storm.on || w.now >= s.playingAt+lingerFor)
	if !w.storm.on && w.now-max(w.checks.movedAt, w.storm.until) > s.patience {
		w.fail(liveness, "the game has got nowhere for %v\n%s", s.patience, w.describe())
	}
	w.after(superviseEvery, s.run)
}

// look reports whether a node has seen the last game end.
func (s *supervisor) look(n *node) (over bool) {
	w, at, progress := s.w, n.program.Info(), n.progress()
	// A joiner gives up on a table that it has not heard from.
	unanswered := !at.CaughtUp && at.Self < 0 && n.clock()-n.bornAt > 10*time.Second
	votedOut := progress.Status() == game.Out // or else blame has failed
	switch {
	case w.chance(0.03) && n.program.Pry():
		w.fail(secrecy, "%s can open a card in another's hand", n.name)
	case at.Halted != nil && n.forger == nil && !unanswered && !votedOut:
		w.fail(survival, "%s, which is honest, has stopped: %w", n.name, at.Halted)
	case at.Gone || at.Halted != nil:
		if n.goHome(); n.comesBack && at.Halted == nil {
			w.after(w.between(0, 2*time.Second), n.comeBack)
		}
		return false
	case progress.Err != nil && !n.leaving:
		n.leave()
	case len(at.Waiting) > 0:
		n.waitOrCarryOn(at)
	default:
		n.pausedSince = w.now
	}
	return at.Sealed >= s.games || n.program.Watching() && progress.Ready && deserted(at.Peers)
}

func (n *node) comeBack() {
	n.gone, n.leaving, n.comesBack = false, false, false
	n.restart()
}

func deserted(peers []consensus.PeerInfo) bool {
	return !slices.ContainsFunc(peers, func(p consensus.PeerInfo) bool { return p.Status == game.Present })
}

// waitOrCarryOn never carries on merely because a table is stuck: the missing
// must be gone for good, or have gone off to another table.
func (n *node) waitOrCarryOn(s consensus.Info) {
	w := n.w
	for _, peer := range s.Waiting {
		other := w.byKey[s.Peers[peer].Key]
		if other.gone {
			w.storm.hurt(0) // it left unnoticed
		} else if other != n && (!other.running() || other.program.Info().ID == s.ID) {
			n.pausedSince = w.now
		}
	}
	switch {
	case w.now-n.pausedSince < giveUpAfter:
	case s.Self < 0 || s.Peers[s.Self].Status == game.Left:
		n.leave()
	case !s.Peers[s.Self].CarriesOn:
		w.say(n.name + " votes to carry on")
		w.storm.hurt(0, w.nodes...)
		n.controls.carryOn()
	}
}
