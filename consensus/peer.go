package consensus

import (
	"time"

	"golang.org/x/time/rate"
)

// peer is what we have seen of one member, across epochs.
type peer struct {
	heard     time.Duration
	roundTrip time.Duration
	acks      *rate.Limiter
	answers   *rate.Limiter

	changedAt time.Duration // when it last went away or came back
	drops     int           // how often it has lately gone away
	stalledAt time.Duration // when it last held up the table
}

// change notes a new status in the roster.
func (p *peer) change(now time.Duration, dropped bool) {
	if dropped {
		if now-p.changedAt >= forgiveAfter {
			p.drops = 0
		}
		p.drops++
	}
	p.changedAt = now
}

// welcomeAt is when an away peer may come back. One that keeps dropping out
// waits, since each drop stalls the table for a second.
func (p *peer) welcomeAt() time.Duration {
	if p.drops < 2 {
		return never
	}
	return p.changedAt + min(minBackoff<<min(p.drops-2, 8), maxBackoff)
}
