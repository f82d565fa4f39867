package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
)

// pauseAt is when a table at which we cannot play, or cannot deal, may count as paused.
func (r *Replica) pauseAt() time.Duration {
	if r.ledger == nil {
		return timing.Never
	}
	if r.playing() {
		return r.began + keyPauseAfter
	}
	since := max(r.began, r.follower.playingAt+liveness.HeardWithin-pauseAfter)
	if r.present() {
		since = r.clock.Frozen.Since
	}
	return max(since, r.live.Listening()) + pauseAfter + r.live.Crowd()
}

// noticePause keeps track of whom the table is waiting for.
func (r *Replica) noticePause() {
	var waiting []int
	switch {
	case r.now < r.pauseAt():
	case r.playing():
		waiting = r.ledger.dealer.Missing()
	default:
		waiting = r.unreachable()
	}
	if r.applicant.leaving.Running || slices.Equal(waiting, r.waiting) {
		return
	}
	r.waiting, r.needsKey = waiting, len(waiting) > 0 && r.playing()
	if len(waiting) > 0 && !r.needsKey {
		r.writer.lose()
		if r.frozen() {
			r.clock.Stop(r.now)
		}
	}
	r.version++
}

// noticeTrouble keeps track of what to tell the player of their own link.
func (r *Replica) noticeTrouble() {
	var trouble Trouble
	switch l := r.ledger; {
	case l == nil || r.playing() || r.applicant.leaving.Running || len(l.others(l.active)) == 0:
	case r.live.Deaf(r.now):
		trouble = NoLink
	case r.present() || !l.roster.is(l.self, member.active):
	case r.live.SitsOut(r.now, l.self):
		trouble = SittingOut
	default:
		trouble = Returning
	}
	if trouble != r.trouble {
		r.trouble = trouble
		r.version++
	}
}
