// Package play is the screen of one table, from its lobby to its results.
package play

import (
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/read"
	"lanset/ui/internal/shell"
)

// Session is ui.Session.
type Session interface {
	Snapshot() table.Snapshot
	Changed() <-chan struct{}
	Do(table.Intent)
	Shown(race int)
	Close() error
}

// Hooks join the screen to the rest of the program.
type Hooks struct {
	// Settings opens the settings.
	Settings func()
	// Best words the personal best that a transcript holds, if any. It may be slow.
	Best func(path string) string
	// Left is told, in the background, once the session has closed, and what
	// went wrong with it.
	Left func(error)
}

// Screen is a shell.Page.
type Screen struct {
	app     *shell.App
	session Session
	hooks   Hooks

	snap   table.Snapshot
	latest atomic.Pointer[table.Snapshot] // made but not yet taken in
	closed chan struct{}
	ended  bool // the session stopped by itself
	still  bool // a replay: nothing counts down

	picker
	feed
	draft   *string // the chat line, while it is open
	outcome outcome
	stuckAt time.Time // when the table lost its majority
}

// New follows a session, and closes it when the page closes.
func New(app *shell.App, session Session, hooks Hooks) *Screen {
	s := &Screen{app: app, session: session, hooks: hooks, closed: make(chan struct{})}
	first := session.Snapshot()
	s.catchUp(first)
	s.take(first)
	app.Go(func() { s.follow(first) })
	return s
}

// follow hands each visible change to the drawing goroutine.
func (s *Screen) follow(last table.Snapshot) {
	for {
		select {
		case <-s.closed:
			return
		case _, open := <-s.session.Changed():
			snap := s.session.Snapshot()
			if !looksSame(last, snap) && s.latest.Swap(&snap) == nil {
				s.app.Post(func() { s.take(*s.latest.Swap(nil)) })
			}
			if last = snap; !open {
				s.app.Post(func() { s.ended = true })
				return
			}
		}
	}
}

// looksSame ignores what only the inspector shows, which reads it for itself.
func looksSame(a, b table.Snapshot) bool {
	visible := func(s table.Snapshot) table.Snapshot {
		s.Clock, s.News, s.Refusals = 0, nil, nil // their counts tell
		s.Link.Time, s.Link.Unfinal = consensus.Time{}, nil
		s.Link.Peers = slices.Clone(s.Link.Peers)
		for i := range s.Link.Peers {
			s.Link.Peers[i].RoundTrip, s.Link.Peers[i].Time = 0, consensus.Time{}
		}
		return s
	}
	return reflect.DeepEqual(visible(a), visible(b))
}

// take moves on to a new snapshot.
func (s *Screen) take(snap table.Snapshot) {
	old := s.snap
	s.snap = snap
	was, now := old.View, snap.View
	if snap.Link.ID != old.Link.ID || now.Game != was.Game || now.Round != was.Round {
		s.picker = picker{}
	}
	s.track()
	s.hear(old)
	s.sumUp(old)
	if len(old.Link.Waiting) == 0 {
		s.stuckAt = time.Now()
	}

	begins := old.Ready && !underWay(was) && underWay(now)
	moved := old.Ready && snap.Link.ID != old.Link.ID
	if begins || moved || snap.Link.Halted != nil && old.Link.Halted == nil {
		s.app.Uncover(s)
	}
	if myTurn(now) && (!myTurn(was) || now.Round != was.Round) {
		s.app.Bell()
	}
}

func underWay(v engine.View) bool {
	return v.Phase == engine.Dealing || v.Phase == engine.Playing || v.Phase == engine.Paused
}

// Close leaves the table, which can take a moment.
func (s *Screen) Close() {
	close(s.closed)
	failure := s.failure()
	s.app.Go(func() {
		if err := s.session.Close(); failure == nil {
			failure = err
		}
		s.hooks.Left(failure)
	})
}

func (s *Screen) failure() error {
	if s.snap.Link.Halted != nil {
		return s.snap.Link.Halted
	}
	return s.snap.Err
}

// Rules returns the table's rules, once they are known.
func (s *Screen) Rules() (engine.Rules, bool) { return s.snap.View.Rules, s.snap.Ready }

// Typing is true while the chat line is open.
func (s *Screen) Typing() bool { return s.draft != nil }

// Key handles the chat line, the cards and the commands, in that order.
func (s *Screen) Key(ev *tcell.EventKey) {
	switch {
	case s.draft != nil:
		s.chatKey(ev)
	case s.onBoard() && s.cardKey(ev):
	default:
		keys.Dispatch(s.offers(), ev, s.refuse)
	}
}

// onBoard reports whether cards are in view and can be pointed at.
func (s *Screen) onBoard() bool {
	return s.live() && underWay(s.snap.View) && s.snap.View.Phase != engine.Paused
}

// live reports whether this peer is at a table that can go on.
func (s *Screen) live() bool { return s.snap.Ready && s.failure() == nil && !s.ended }

// Draw shows the table.
func (s *Screen) Draw(c paint.Canvas) {
	s.snap.Clock = s.session.Snapshot().Clock
	s.drawTable(c)
	s.drawStatus(c.Sub(1, c.H-2, c.W-2, 1))
	if s.draft != nil {
		s.drawChat(c.Sub(1, c.H-1, c.W-2, 1))
	} else {
		s.app.Footer(c.Row(c.H-1), s.offers())
	}
	if race := s.snap.View.Race; s.snap.Ready {
		s.app.OnShown(func() { s.session.Shown(race) })
	}
}

// drawTable fills all but the last two lines.
func (s *Screen) drawTable(screen paint.Canvas) {
	c := screen.Sub(0, 0, screen.W, screen.H-2)
	switch {
	case !s.snap.Ready:
	case s.snap.View.Phase == engine.Over:
		s.drawResults(shell.Column(c))
	case underWay(s.snap.View):
		s.drawGame(c)
	default:
		s.drawLobby(shell.Column(c))
	}
	s.drawTrouble(c)
}

func (s *Screen) do(action engine.Action) {
	s.forget(forYou)
	s.session.Do(table.Intent{Action: &action})
}

func (s *Screen) can(verb engine.Verb) bool { return slices.Contains(s.snap.View.Can, verb) }

// seat returns a seat, or a blank one for NoSeat.
func (s *Screen) seat(i int) engine.Seat { return read.Seat(s.snap.View, i) }

func (s *Screen) me() engine.Seat { return s.seat(s.snap.View.You) }

func (s *Screen) mine(seat int) bool { return seat != engine.NoSeat && seat == s.snap.View.You }
