package consensus

import (
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// A game reads no clock. It learns that its deadline has passed from the first event
// that is stamped later: a move, or else a timer, which is an empty event.

// deadline is when our clock passes the game's deadline, unless an event that will
// tell the game so is on its way.
func (w *writer) deadline() (at time.Duration, ok bool) {
	l := w.ledger
	tells := func(e *eventlog.Event) bool { return !e.Deal && e.More.Late == nil && l.when(e.Time) >= l.deadline }
	return w.clock.Zero + max(l.deadline-l.opened[l.race], 0), l.timed && w.clock.Race == l.race && !l.pending(tells)
}

// timerAt is when to tell the game that its deadline has passed. The peers take
// turns, so that few write a timer.
func (w *writer) timerAt() time.Duration {
	if at, ok := w.deadline(); ok && w.playing() {
		return at + time.Microsecond + time.Duration(w.ledger.log.Slot(w.ledger.self))*timerStagger
	}
	return timing.Never
}

func (w *writer) writeTimer() {
	at := w.timerAt()
	if w.now < at {
		return
	}
	stamp, limit := w.clock.At(at), at+w.lateScreen()
	w.retryAt = limit
	if w.mayExpire(stamp) && (w.now >= limit || w.mayPass(stamp)) {
		w.write(draft{held: &stamp})
	}
}

// mayExpire reports whether we may write a move or a timer at some time. If that tells
// the game that its deadline has passed, every present peer must first have answered
// since then: one whose link is down may have moved in time, and is marked away instead.
func (w *writer) mayExpire(t wire.Time) bool {
	deadline, ok := w.deadline()
	if !ok || t.Race != w.clock.Race || w.clock.Reaches(t) < deadline || w.now >= deadline+w.live.Patience() {
		return true
	}
	w.retryAt = min(timing.Next(w.now, w.retryAt), deadline+w.live.Patience())
	return w.now >= deadline && w.live.Confirm(deadline)
}
