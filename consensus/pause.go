package consensus

import (
	"errors"
	"slices"
	"time"

	"lanset/consensus/internal/liveness"
)

const (
	// pauseAfter is how long we look for a majority, once we have given up on a peer.
	pauseAfter = 500 * time.Millisecond
	// keyPauseAfter is how long a deal waits for the holders of its key before it is a pause.
	keyPauseAfter = 1500 * time.Millisecond
)

// pause says whom the table cannot go on without.
type pause struct {
	waiting []int
	forKey  bool // they are missed only for the sealed deck's key
}

func (r *Replica) paused() bool { return len(r.pause.waiting) > 0 }

// CarryOn agrees to go on without the missing voters while the table is paused.
// It happens once everyone who can be reached agrees or, with alone, at once
// and for this peer only.
func (r *Replica) CarryOn(now time.Duration, alone bool) error {
	r.setTime(now)
	if !r.paused() {
		return errors.New("the table is not waiting for anyone")
	}
	if !r.ledger.IsActive(r.ledger.Self) {
		return errors.New("only a player can decide that")
	}
	r.closer.CarryOn(r.now, alone, r.pause.forKey)
	r.version++
	return nil
}

// pauseAt is when a table at which we cannot play, or cannot deal, may count as paused.
// The others get one patience to answer, unless we have already used it up.
func (r *Replica) pauseAt() time.Duration {
	_, playedAt := r.follower.Heard()
	since := r.clock.Frozen().Since
	switch {
	case r.clock.Playing():
		return r.clock.Began() + keyPauseAfter
	case r.ledger.Own() == nil:
		since = playedAt + liveness.Patience - pauseAfter
	case !r.live.Silent() && !r.clock.Lost():
		since += liveness.Patience - pauseAfter
	}
	return max(since, r.live.Listening()) + pauseAfter + r.live.Crowd()
}

// notice keeps track of whom the table waits for, and of what else the player is told.
func (r *Replica) notice() {
	var waiting []int
	switch {
	case r.now < r.pauseAt():
	case r.clock.Playing():
		waiting = r.ledger.Dealer.Missing()
	default:
		waiting = r.closer.Unreachable(r.now)
	}
	if !r.applicant.leaving.Running && !slices.Equal(waiting, r.pause.waiting) {
		r.pause = pause{waiting, len(waiting) > 0 && r.clock.Playing()}
		if r.paused() && !r.pause.forKey {
			r.stopPlay()
		}
		r.version++
	}
	now := seen{trouble: r.trouble(), frozen: r.clock.Frozen().Running, surveyed: r.live.Surveyed()}
	if now.queued, now.resending = r.writer.Queued(); now != r.seen {
		r.seen = now
		r.version++
	}
}

// stopPlay begins a pause. The clock goes back to when the missing were last heard, so
// that nobody's time runs out for the while that it took to notice.
func (r *Replica) stopPlay() {
	r.writer.Lose(r.now)
	frozen := r.clock.Frozen()
	if !frozen.Running {
		return
	}
	at := frozen.Since - liveness.Patience - liveness.PingEvery
	for _, peer := range r.pause.waiting {
		at = max(at, r.live.LastHeard(peer))
	}
	r.clock.Stop(at)
	if r.ledger.Own() != nil {
		r.reporter.Refresh()
	}
}

// trouble is what to tell the player of their own link.
func (r *Replica) trouble() Trouble {
	switch l := r.ledger; {
	case r.applicant.leaving.Running || len(l.Others(l.Active)) == 0, r.clock.Playing() && len(l.Present) == 1:
	case r.live.Deaf(r.now):
		return NoLink
	case l.Own() != nil || !l.IsActive(l.Self):
	case r.now < r.live.WelcomeAt(l.Self):
		return SittingOut
	default:
		return Returning
	}
	return ""
}
