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
	a.deadline, a.settingAside = timing.Never, false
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
	limit := e.Arrived + a.lateScreen()
	// A link that is revealed early follows a claim that a guest may yet beat.
	_, cardsDue := a.ledger.machine.Want()
	switch {
	case a.badClock(c, e):
		return min(a.refuse(e, wire.BadClock), a.now+pollEvery) // our own clock may be catching up
	case e.Time.Race > a.clock.Race:
		return a.setAside(e, timing.Never)
	case e.Time.Race == a.clock.Race && a.now < a.passedAt(e):
		return a.setAside(e, a.passedAt(e))
	case (!e.Deal || !cardsDue) && a.now < limit && !a.writer.mayPass(e.Time):
		return a.setAside(e, limit)
	case !timing.Allow(a.budgets.of(c.Peer, ackRate, ackBurst), a.now, eventlog.Weight(&e.Event)):
		return min(a.refuse(e, wire.Flooding), a.now+time.Second/ackRate)
	}
	return a.now
}

// setAside leaves an event until later: our player may yet react faster than its
// author did.
func (a *acknowledger) setAside(e *eventlog.Event, until time.Duration) time.Duration {
	a.settingAside = a.settingAside || e.IsMove()
	return until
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
