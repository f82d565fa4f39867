// Package play is the screen of one table, from its lobby to its results.
//
// Each part of it is a tview primitive that draws a model.Table: the lobby, the
// results, the status line, and the game with its scores, board and hand. Screen
// follows the session and chooses which parts are in view.
package play

import (
	"cmp"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// Hooks join the screen to the rest of the program.
type Hooks struct {
	// Settings opens the settings.
	Settings func()
	// Introduction returns the box that introduces a mode, or nil if the player has met it.
	Introduction func(engine.Rules) *shell.Menu
	// Best words the personal best that a transcript holds, if any. It may be slow.
	Best func(path string) string
	// Left is told, in the background, once the session has closed, and what
	// went wrong with it.
	Left func(error)
}

// Screen is a table that is being played or watched.
type Screen struct {
	View *shell.View
	parts
	hooks   Hooks
	latest  atomic.Pointer[table.Snapshot] // made but not yet taken in
	closed  chan struct{}
	stuckAt time.Time // when the table lost its majority
}

// parts are the three ways in which a table can look.
type parts struct {
	t       *client
	lobby   *lobby
	game    *game
	results *results
}

func newParts(t *client) parts { return parts{t, newLobby(t), newGame(t), newResults(t)} }

// drawTable draws the part for the table's phase, and returns the line left under it.
func (p parts) drawTable(screen paint.Canvas) paint.Canvas {
	c := screen.Sub(0, 0, screen.W, screen.H-1)
	switch {
	case !p.t.Ready:
	case p.t.Over():
		place(c, p.results)
	case p.t.UnderWay():
		place(c, p.game)
	default:
		place(c, p.lobby)
	}
	drawTrouble(p.t, c)
	return screen.Sub(1, c.H, c.W-2, 1)
}

// Show puts a session's table on top, and closes the session when that view closes.
func Show(app *shell.App, session table.Session, hooks Hooks) *Screen {
	t := &client{app: app, session: session}
	s := &Screen{parts: newParts(t), hooks: hooks, closed: make(chan struct{})}
	s.View = app.Show(&shell.View{
		Body: app.Drawn(s.draw), Offers: s.offers, Refuse: t.feed.refuse, OnClose: s.leave,
		Key: s.key, Help: s.introduce,
	})
	first := session.Snapshot()
	s.take(first)
	app.Go(func() { s.follow(first) })
	return s
}

// Rules returns the table's rules, once they are known.
func (s *Screen) Rules() (engine.Rules, bool) { return s.t.View.Rules, s.t.Ready }

// key takes the card keys. Any key shows that an idle player is back.
func (s *Screen) key(ev *tcell.EventKey) bool {
	if s.t.Can(engine.DoHere) {
		s.t.do(engine.Action{Verb: engine.DoHere})
	}
	return s.t.onBoard() && s.game.board.key(ev)
}

func (s *Screen) draw(c paint.Canvas) {
	t := s.t
	t.Clock = t.session.Snapshot().Clock
	place(s.drawTable(c), newStatus(s.game.board))
	if race := t.View.Race; t.Ready {
		t.app.OnShown(func() { t.session.Shown(race) })
	}
}

// follow hands each visible change to the drawing goroutine.
func (s *Screen) follow(last table.Snapshot) {
	app, session := s.t.app, s.t.session
	for {
		select {
		case <-s.closed:
			return
		case _, open := <-session.Changed():
			snap := session.Snapshot()
			if !looksSame(last, snap) && s.latest.Swap(&snap) == nil {
				app.Post(func() { s.take(*s.latest.Swap(nil)) })
			}
			if last = snap; !open {
				app.Post(func() { s.t.ended = true })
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
			peer := &s.Link.Peers[i]
			peer.RoundTrip, peer.Silent, peer.Time = 0, 0, consensus.Time{}
		}
		return s
	}
	return reflect.DeepEqual(visible(a), visible(b))
}

// take moves on to a new snapshot.
func (s *Screen) take(snap table.Snapshot) {
	t, old := s.t, s.t.Table
	t.Table = model.Of(snap)
	moved := t.Link.ID != old.Link.ID
	newRound := moved || t.View.Game != old.View.Game || t.View.Round != old.View.Round
	if newRound {
		s.game = newGame(t)
	}
	picker := s.game.board.picker
	picker.track()
	if t.feed.read(old, t.Table) {
		picker.answered = true
	}
	if newRound { // whatever was won came before it
		t.feed.won = model.Line{}
	}
	if t.Over() && !old.Over() {
		s.results, t.intro = newResults(t), nil
	}
	if t.Over() && t.Saved != "" && (!old.Over() || t.Saved != old.Saved || t.Link.Sealed != old.Link.Sealed) {
		s.results.findBest(s.hooks.Best)
	}
	if !old.Stuck() {
		s.stuckAt = time.Now()
	}
	begins, halts := t.UnderWay() && !old.UnderWay(), t.Link.Halted != nil && old.Link.Halted == nil
	if old.Ready && (begins || moved) || halts {
		unread := t.intro // which Uncover may close
		s.View.Uncover()
		t.intro = unread
	}
	if next := t.View.Next; t.Ready && (!old.Ready || next.Way().ID != old.View.Next.Way().ID) {
		t.intro = s.hooks.Introduction(next)
		// Behind the box a player would lose sets, so in a game the status line only offers it.
		if playing := t.UnderWay() && t.View.You != engine.NoSeat; !playing && !t.app.Top().Typing() {
			s.introduce()
		}
	}
	if t.MyTurn() && (!old.MyTurn() || newRound) || t.Me().Warned && !old.Me().Warned {
		t.app.Bell()
	}
}

// introduce opens the introduction to a new mode, and reports whether there was one.
func (s *Screen) introduce() bool {
	t := s.t
	if t.intro != nil {
		t.app.Ask(*t.intro).OnClose = func() { t.intro = nil }
	}
	return t.intro != nil
}

// leave closes the session, which can take a moment.
func (s *Screen) leave() {
	close(s.closed)
	failure := s.t.Failure()
	s.t.app.Go(func() { s.hooks.Left(cmp.Or(failure, s.t.session.Close())) })
}
