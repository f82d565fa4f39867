package node

import (
	"time"

	"lanset/consensus/driver"

	"lanset/consensus"
)

// retrySave is how often a transcript that would not save is tried again.
const retrySave = 2 * time.Second

// transcript says how much of the table is on the disk.
type transcript struct {
	games   int // the finished ones in it
	savedAt time.Duration
	path    string // while the game that it ends with is on show
	err     error
	retryAt time.Duration
}

// keepTranscript saves each game as soon as it can be proved.
func (l *loop) keepTranscript(now time.Duration, newGame bool) {
	t, p := &l.transcript, l.progress
	if newGame {
		t.path = ""
	}
	if t.err == nil && p.Ready && p.Link.Sealed > t.games || l.mayRetrySave(now) {
		l.saveTranscript()
		if t.err == nil {
			t.games, t.savedAt = p.Link.Sealed, now
		} else {
			// On Windows a failure is slow: it has waited for a reader to let go.
			t.retryAt = now + max(retrySave, 5*(l.node.Now()-now))
			l.waitUntil(now, t.retryAt)
		}
	}
	if p.Phase != driver.Over {
		t.path = ""
	}
}

// mayRetrySave says no during the next game, which a slow failure would hold up.
func (l *loop) mayRetrySave(now time.Duration) bool {
	return l.transcript.err != nil && l.progress.Phase == driver.Over && !l.waitUntil(now, l.transcript.retryAt)
}

func (l *loop) saveTranscript() {
	l.transcript.path, l.transcript.err = l.slot.SaveTranscript(func(mark consensus.Mark) (consensus.Tail, error) {
		return l.replica.TranscriptAfter(mark, time.Now())
	})
}
