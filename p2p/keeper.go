package p2p

import (
	"io"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
)

// retrySave is how often a transcript that would not save is tried again.
const retrySave = 2 * time.Second

// keeper is the loop's record of finished games and their transcript.
type keeper struct {
	sealed   int // games in the saved transcript
	sealedAt time.Duration
	saved    string // its path, while the game that it ends with is on show
	saveErr  error
	retryAt  time.Duration

	proved, newsCount int // as of the latest frame
	proof             *proof
}

// proof is the table at the step that proved a game.
type proof struct {
	view      engine.View
	step      int
	hash      [32]byte
	newsCount int
}

// noteFrame sees every step, where snapshots skip those that come in one batch.
func (l *loop) noteFrame(f table.Frame) {
	l.newsCount += len(f.News)
	if f.Step.Peer >= 0 || f.Match.Finished() == l.proved {
		return
	}
	l.proved, l.proof = f.Match.Finished(), nil
	if l.snapshot.Ready {
		l.proof = &proof{f.Match.View(l.snapshot.View.You, nil), f.Step.Number, f.Step.Hash, l.newsCount}
	}
}

func (l *loop) outcome() *table.Snapshot {
	s, p := l.snapshot, l.proof
	if p == nil || s.Saved == "" || p.view.Game != s.View.Game || s.View.Phase != engine.Over {
		return nil
	}
	s.View, s.Link.Step, s.Link.Hash, s.Link.Waiting = p.view, p.step, p.hash, nil
	s.News, s.NewsCount = s.News[:max(len(s.News)-(s.NewsCount-p.newsCount), 0)], p.newsCount
	return &s
}

// keepTranscript saves each game as soon as it can be proved.
func (l *loop) keepTranscript(now time.Duration, s table.Snapshot) {
	if s.View.Game != l.snapshot.View.Game {
		l.saved = ""
	}
	if s.Ready && s.Link.Sealed > l.sealed && l.due(now, l.retryAt) {
		if l.save(); l.saveErr == nil {
			l.sealed, l.sealedAt = s.Link.Sealed, now
		} else {
			l.retryAt = now + retrySave
			l.due(now, l.retryAt)
		}
	}
	if s.View.Phase != engine.Over {
		l.saved = ""
	}
}

func (l *loop) save() {
	l.saved, l.saveErr = l.slot.SaveTranscript(func(w io.Writer) error { return l.table.Transcript(w, time.Now()) })
}
