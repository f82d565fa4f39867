package node

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/game"
)

const (
	// A leaver waits settleWithin for its last moves to become final, and then
	// leaveWithin for the table to let it go.
	settleWithin = time.Second
	leaveWithin  = 6 * time.Second
	// linger keeps a finished table whole for a moment, so that every peer and
	// spectator ends on the same state rather than on somebody's leaving.
	linger = 400 * time.Millisecond
)

// ending is the loop's progress towards stopping.
type ending struct {
	asked, left, stopped bool
	askedAt, leftAt      time.Duration
	keepSeat             bool // so there is no leaving
	underWay             bool // a game was being played when we left
}

// askToStop heeds only the first request.
func (l *loop) askToStop(keepSeat bool) {
	if !l.ending.asked {
		l.ending = ending{asked: true, askedAt: l.node.Now(), keepSeat: keepSeat && l.worthResuming()}
	}
}

func (l *loop) windDown(now time.Duration) {
	e, p, t := &l.ending, l.progress, l.transcript
	over := p.Phase == driver.Over
	unsettled := p.Pending || over && t.path == "" && t.err == nil
	switch {
	case e.keepSeat:
		e.stopped = true
	case e.left:
		e.stopped = p.Link.Gone || !l.waitUntil(now, e.leftAt+leaveWithin)
	case p.Ready && unsettled && len(p.Link.Waiting) == 0 && l.waitUntil(now, e.askedAt+settleWithin):
	case over && l.network != nil && l.waitUntil(now, t.savedAt+linger):
	default:
		l.replica.Leave(now)
		e.left, e.leftAt, l.wake = true, now, now
		e.underWay = (p.Ready || l.resumed) && p.Phase != driver.Lobby && t.path == ""
	}
}

func (l *loop) worthResuming() bool {
	p := l.progress
	switch {
	case l.replica.Watching() || p.Status() > game.Away || p.Link.Halted != nil || p.Err != nil:
		return false
	case p.Phase == driver.Lobby:
		return len(members(p.Link)) > 1 || p.Player == "" // a peer that only serves guests keeps their seats
	}
	return l.transcript.path == ""
}

// shutDown removes the journal only once all that it can prove is in a transcript.
func (l *loop) shutDown() error {
	if l.network != nil {
		l.network.close()
	}
	if !l.ending.left {
		l.slot.Close()
		return nil
	}
	if (l.ending.underWay || l.transcript.err != nil) && l.progress.Link.Epoch > 0 {
		l.saveTranscript()
	}
	if err := l.transcript.err; err != nil {
		l.slot.Close()
		return fmt.Errorf("%w; the game is still in %s, and lanset resume tries again", err, l.slot.JournalPath())
	}
	if l.mayReturn() {
		l.slot.PutAside()
	} else {
		l.slot.Remove()
	}
	return nil
}

// mayReturn reports whether we leave a seat behind, at a table that plays on.
func (l *loop) mayReturn() bool {
	p := l.progress
	lost := p.Status() == game.Out || p.Ready && p.Err != nil || errors.Is(p.Err, driver.ErrMoved)
	if l.network == nil || p.Link.Self < 0 || p.Link.Halted != nil || lost {
		return false
	}
	return slices.ContainsFunc(members(p.Link), func(key consensus.Key) bool { return key != l.network.mesh.Key() })
}
