// Package play is the screen of one table, from its lobby to its results.
//
// Each part of it draws a model.Table: the lobby, the results, the status line, and
// the game with its scores, board and hand. Show follows the session.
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
	// Left is told, in the background, once the session has closed: how the table
	// stood, and what went wrong.
	Left func(model.Table, error)
}

// screen is a table that is being played or watched.
type screen struct {
	view      *shell.View
	t         *client
	game      *game
	hooks     Hooks
	latest    atomic.Pointer[table.Snapshot] // made but not yet taken in
	busy      bool                           // the table has been told that the player is reading
	closed    chan struct{}
	stoppedAt time.Time // when the game ended, or the table lost its majority
	// intro introduces a mode that is new to the player, until they have read it
	// or played a game of it.
	intro *shell.Menu
}

// drawTable draws the part for the table's phase, and returns the line left under it.
func (g *game) drawTable(c paint.Canvas) paint.Canvas {
	status := c.TakeEnd(1)
	switch {
	case !g.t.Ready:
	case g.t.Over():
		drawResults(g.t, c, g.best)
	case g.t.View.Phase == engine.Reveal:
		drawReveal(g.t, c, g.t.Panel())
	case g.t.UnderWay():
		g.draw(c)
	default:
		drawLobby(g.t, c)
	}
	drawPanel(g.t, c)
	return status.Middle(c.W-2, 1)
}

// Show puts a session's table on top, and closes the session when that view closes.
// It returns the table as last seen, which it keeps up to date.
func Show(app *shell.App, session table.Session, hooks Hooks) *model.Table {
	t := &client{app: app, session: session}
	s := &screen{t: t, game: newGame(t), hooks: hooks, closed: make(chan struct{})}
	s.view = app.Show(&shell.View{
		Draw: s.draw, Offers: s.offers, Refuse: t.feed.refuse, OnClose: s.leave,
		Key: s.key, Help: s.introduce,
	})
	app.Studying = s.study
	first := session.Snapshot()
	s.take(first)
	app.Go(func() { s.follow(first) })
	return &t.Table
}

// key takes the card keys. Any key shows that an idle player is back.
func (s *screen) key(ev *tcell.EventKey) bool {
	if s.t.Can(engine.DoHere) {
		s.t.do(engine.Play(engine.DoHere))
	}
	return s.t.onBoard() && s.game.board.Key(ev)
}

func (s *screen) draw(c paint.Canvas) {
	t := s.t
	t.Clock = t.session.Snapshot().Clock
	if c = s.game.drawTable(c); t.live() {
		s.drawStatus(c)
	}
	if race := t.View.Race; t.Ready {
		t.app.OnShown = func() { t.session.Shown(race) }
	}
}

// follow hands each visible change to the drawing goroutine.
func (s *screen) follow(last table.Snapshot) {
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
func (s *screen) take(snap table.Snapshot) {
	t, old := s.t, s.t.Table
	t.Table = seen(snap)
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
		s.stoppedAt, s.game.best, s.intro = time.Now(), "", nil
	}
	if t.Over() && t.Saved != "" && (!old.Over() || t.Saved != old.Saved || t.Link.Sealed != old.Link.Sealed) {
		t.app.Go(func() {
			best := s.hooks.Best(snap.Saved)
			t.app.Post(func() { s.game.best = best })
		})
	}
	if t.Stuck() && !old.Stuck() {
		s.stoppedAt = time.Now()
	}
	if old.WebURL == "" {
		t.invitedAt = time.Now()
	}
	begins, halts := t.UnderWay() && !old.UnderWay(), t.Link.Halted != nil && old.Link.Halted == nil
	if old.Ready && (begins || moved) || halts {
		unread := s.intro // which Uncover may close
		s.view.Uncover()
		s.intro = unread
	}
	if next := t.View.Next; t.Ready && (!old.Ready || next.Way().ID != old.View.Next.Way().ID) {
		s.intro = s.hooks.Introduction(next)
		// Behind the box a player would lose sets, so in a game the status line only offers it.
		if playing := t.UnderWay() && t.View.You != engine.NoSeat; !playing && !t.app.Top().Typing() {
			s.introduce()
		}
	}
	turnBegins := t.OnTurn(t.View.You) && (!old.OnTurn(old.View.You) || newRound)
	if turnBegins || t.Me().Warned && !old.Me().Warned {
		t.app.Bell()
	}
}

// introduce opens the introduction to a new mode, and reports whether there was one.
func (s *screen) introduce() bool {
	if s.intro != nil {
		box := s.t.app.Ask(*s.intro)
		box.Teaches, box.OnClose = true, func() { s.intro = nil }
	}
	return s.intro != nil
}

// leave closes the session, which can take a moment.
func (s *screen) leave() {
	close(s.closed)
	s.t.app.Studying = nil
	last := s.t.Table
	s.t.app.Go(func() { s.hooks.Left(last, cmp.Or(last.Failure(), s.t.session.Close())) })
}

// study has the next game wait while the player is in a lesson or the rules.
func (s *screen) study(reading bool) {
	if busy := reading && !s.t.UnderWay(); busy != s.busy && s.t.Can(engine.DoBusy) {
		s.busy = busy
		s.t.session.Do(s.t.Intent(engine.Action{Verb: engine.DoBusy, On: busy}))
	}
}
