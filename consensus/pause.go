package consensus

import "slices"

// noticePause keeps track of whom the table is waiting for.
func (r *Replica) noticePause() {
	var waiting []int
	if r.ledger != nil && !r.playing() {
		since := max(r.ep.began, r.follower.playingAt+heardWithin-pauseAfter)
		if r.present() {
			since = r.ep.frozenAt
		}
		if r.due(max(since, r.ep.watch.since) + pauseAfter + r.crowd()) {
			waiting = r.unreachable()
		}
	}
	if r.leaveAt == never && !slices.Equal(waiting, r.waiting) {
		if r.waiting = waiting; len(waiting) > 0 {
			r.voidQueue()
		}
		r.version++
	}
}

// unreachable lists the voters that we cannot hear, if the rest cannot close
// the epoch without them.
func (r *Replica) unreachable() []int {
	l := r.ledger
	missing := slices.DeleteFunc(slices.Clone(l.voters), r.reachable)
	if majority(len(l.voters)-len(missing), len(l.voters)) {
		return nil
	}
	if len(l.voters) == 0 {
		// Those who were present have left. The away may carry on by themselves.
		return l.roster.where(func(m member) bool { return !m.active() })
	}
	return missing
}

func (r *Replica) reachable(peer int) bool {
	return peer == r.ledger.self || r.now-r.peers[peer].heard < heardWithin && !r.ep.split.gone[peer]
}
