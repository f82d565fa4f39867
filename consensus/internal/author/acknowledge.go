package author

import (
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
)

// Refused lists those whose next event we have refused for longer than our patience.
func (w *Writer) Refused() []int { return w.refused }

// acknowledge takes in the events of others that our clock has passed. Having
// acknowledged one, we never write an event that is ordered before it.
func (w *Writer) acknowledge(now time.Duration) {
	w.refused = nil
	for _, c := range w.peer.Ledger.Log.Chains {
		for _, e := range c.Events[c.Acked:] {
			if !w.admit(now, c, e) {
				break
			}
			w.peer.Clock.lamport.Merge(now, e.Time)
			c.Acknowledge()
			if w.cause == nil || w.cause.Time.Before(e.Time) {
				w.cause = e
			}
			w.reporter.acknowledged(e)
			w.revealEarly(now, e)
			if late := w.peer.Clock.late(e); late != nil {
				w.write(now, draft{late: late})
			}
		}
	}
}

// admit charges a chain's next event to its author, or else sets it aside or refuses it.
func (w *Writer) admit(now time.Duration, c *eventlog.Chain, e *eventlog.Event) bool {
	wild := w.peer.Clock.wild(now, c, e) // for now: our own clock may be catching up
	if until := w.asideUntil(now, e); !wild && now < until {
		w.deadline = min(w.deadline, until)
		return false
	}
	if wild || !timing.Allow(w.budgets.Of(c.Peer, ackRate, ackBurst), now, eventlog.Weight(&e.Event)) {
		w.refuse(now, e)
		return false
	}
	return true
}

// asideUntil is how long our player, or one of our guests, may yet react faster than the
// author of an event did.
func (w *Writer) asideUntil(now time.Duration, e *eventlog.Event) time.Duration {
	clock, limit := w.peer.Clock, w.peer.Clock.asideLimit(e)
	switch {
	case e.Time.Race > clock.Race():
		return timing.Never
	case e.Time.Race == clock.Race() && now < clock.passesAt(e):
		return clock.passesAt(e)
	case now >= limit || w.mayPass(e.Time):
		return now
	}
	return limit
}

// watchRace tells our reporter whether our player may yet beat a move that we hold.
func (w *Writer) watchRace(now time.Duration) {
	l, racing := w.peer.Ledger, false
	for e := range l.Log.Pending {
		open := e.Decides() && e.Seq > l.Log.Of(e.Author).Acked && e.Time.Race <= l.Race && !w.peer.Clock.stopped
		if !open {
			continue
		}
		if until := w.asideUntil(now, e); now < until {
			racing, w.deadline = true, min(w.deadline, until)
			break
		}
	}
	w.reporter.renewPromise(now, racing)
}

// refuse looks at a wild event, or one of a flood, again in a moment. If that goes on for
// as long as any other hold-up, the epoch closes.
func (w *Writer) refuse(now time.Duration, e *eventlog.Event) {
	w.deadline = min(w.deadline, now+time.Second/ackRate)
	if now >= e.Arrived+liveness.Patience {
		w.refused = append(w.refused, e.Author)
	}
	if now >= e.Arrived+2*liveness.Patience {
		w.peer.Live.Complain()
	}
}
