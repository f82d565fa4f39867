package author

import (
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
)

// SettingAside reports whether we hold back a rival's move, which our player may yet beat.
func (w *Writer) SettingAside() bool { return w.settingAside }

// Refused lists those whose next event we have refused for half our patience or more.
func (w *Writer) Refused() []int { return w.refused }

// acknowledge takes in the events of others that our clock has passed. Having
// acknowledged one, we never write an event that is ordered before it.
func (w *Writer) acknowledge(now time.Duration) {
	w.settingAside, w.refused = false, nil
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
	clock, limit := w.peer.Clock, e.Arrived+liveness.LateScreen
	// A link that is revealed early follows a claim that a guest may yet beat.
	_, cardsDue := w.peer.Ledger.Machine.Want()
	switch {
	case clock.wild(now, c, e):
		w.refuse(now, e) // for now: our own clock may be catching up
	case e.Time.Race > clock.Race():
		w.setAside(e, timing.Never)
	case e.Time.Race == clock.Race() && now < clock.PassesAt(e):
		w.setAside(e, clock.PassesAt(e))
	case (!e.Deal || !cardsDue) && now < limit && !w.mayPass(e.Time):
		w.setAside(e, limit)
	case !timing.Allow(w.budgets.Of(c.Peer, ackRate, ackBurst), now, eventlog.Weight(&e.Event)):
		w.refuse(now, e)
	default:
		return true
	}
	return false
}

// setAside leaves an event until later: our player may yet react faster than its
// author did.
func (w *Writer) setAside(e *eventlog.Event, until time.Duration) {
	w.settingAside, w.deadline = w.settingAside || e.IsMove(), min(w.deadline, until)
}

// refuse looks at a wild event, or one of a flood, again in a moment. Once our patience
// with it has run out, the epoch closes.
func (w *Writer) refuse(now time.Duration, e *eventlog.Event) {
	w.deadline = min(w.deadline, now+time.Second/ackRate)
	if now >= e.Arrived+liveness.Patience/2 {
		w.refused = append(w.refused, e.Author)
	}
	if now >= e.Arrived+liveness.Patience {
		w.peer.Live.Complain()
	}
}
