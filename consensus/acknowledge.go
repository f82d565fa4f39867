package consensus

import (
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// acknowledger takes in the events of others that our clock has passed. Having
// acknowledged one, we never write an event that is ordered before it.
type acknowledger struct {
	*local
	writer   *writer
	budgets  budgets
	deadline time.Duration
}

func (a *acknowledger) NextDeadline() time.Duration { return a.deadline }

func (a *acknowledger) run() {
	a.deadline = timing.Never
	for _, c := range a.ledger.log.Chains {
		for _, e := range c.Events[c.Acked:] {
			if at := a.admit(c, e); at > a.now {
				a.deadline = min(a.deadline, at)
				break
			}
			a.clock.Merge(a.now, e.Time)
			c.Acknowledge()
			a.writer.acknowledged(e)
			if late := a.late(e); late != nil {
				a.writer.write(draft{late: late})
			}
		}
	}
}

// admit returns now if a chain's next event may be acknowledged, and otherwise
// when to look at it again.
func (a *acknowledger) admit(c *eventlog.Chain, e *eventlog.Event) time.Duration {
	passed := min(a.clock.Reaches(e.Time), e.Arrived+setAside)
	switch {
	case a.badClock(c, e):
		return a.refuse(e, wire.BadClock)
	case e.Time.Race > a.clock.Race:
		return timing.Never
	case e.Time.Race == a.clock.Race && a.now < passed:
		return passed // our player may yet react faster than its author did
	case !timing.Allow(a.budgets.of(c.Peer, ackRate, ackBurst), a.now, eventlog.Weight(&e.Event)):
		return min(a.refuse(e, wire.Flooding), a.now+time.Second/ackRate)
	}
	return a.now
}

// refuse blames an event's author once we have refused the event for long enough.
func (a *acknowledger) refuse(e *eventlog.Event, offence wire.Offence) time.Duration {
	if at := e.Arrived + a.live.Patience(); a.now < at {
		return at
	}
	a.live.Blame(e.Author, offence)
	return timing.Never
}

// budgets is a token bucket for each peer.
type budgets map[int]*rate.Limiter

func (b budgets) of(peer int, limit rate.Limit, burst int) *rate.Limiter {
	if b[peer] == nil {
		b[peer] = rate.NewLimiter(limit, burst)
	}
	return b[peer]
}
