package p2p

import (
	"fmt"
	"time"

	"lanset/engine"
)

const (
	// A leaver waits settleWithin for its last moves to become final, and then
	// leaveWithin for the table to let it go.
	settleWithin = time.Second
	leaveWithin  = 2 * time.Second
	// linger keeps a finished table whole for a moment, so that every peer and
	// spectator ends on the same state rather than on somebody's leaving.
	linger = 400 * time.Millisecond
)

// leaver is the loop's progress towards stopping.
type leaver struct {
	askedAt, leftAt time.Duration
	left            bool
	underWay        bool // a game was being played when we left
	stopped         bool
}

func (l *loop) windDown(now time.Duration, how stopping) {
	s := l.snapshot
	if l.askedAt == never {
		if l.askedAt = now; how == suspending && l.worthResuming() {
			l.stopped = true
			return
		}
	}
	if l.left {
		l.stopped = s.Link.Gone || l.due(now, l.leftAt+leaveWithin)
		return
	}
	over := s.View.Phase == engine.Over
	unsettled := len(s.Pending) > 0 || over && l.saved == "" && l.saveErr == nil
	if s.Ready && unsettled && len(s.Link.Waiting) == 0 && !l.due(now, l.askedAt+settleWithin) {
		return
	}
	if over && l.network != nil && !l.due(now, l.sealedAt+linger) {
		return
	}
	l.table.Leave(now)
	l.left, l.leftAt, l.wake = true, now, now
	l.underWay = (s.Ready || l.resumed) && s.View.Phase != engine.Lobby && l.saved == ""
}

func (l *loop) worthResuming() bool {
	s := l.snapshot
	switch {
	case s.Watching || s.Link.Self < 0 || s.Link.Halted != nil || s.Err != nil:
		return false
	case s.View.Phase == engine.Lobby:
		return len(members(s.Link)) > 1
	}
	return l.saved == ""
}

// shutDown removes the journal only once all that it can prove is in a transcript.
func (l *loop) shutDown() error {
	if l.network != nil {
		l.network.close()
	}
	if !l.left {
		l.slot.Close()
		return nil
	}
	if (l.underWay || l.saveErr != nil) && l.snapshot.Link.Epoch > 0 {
		l.save()
		l.snapshot.Saved = l.saved
		l.session.publish(l.session.now(), l.snapshot, l.backlog, l.outcome())
	}
	if l.saveErr != nil {
		l.slot.Close()
		return fmt.Errorf("%w; the game is still in %s, and lanset resume tries again", l.saveErr, l.slot.JournalPath())
	}
	l.slot.Remove()
	return nil
}
