// Package web lets guests play from a browser. It serves the page, which is
// embedded in the program, and a WebSocket for each copy of it. The page draws
// what package model presents, and holds no rule. docs/phones.md describes the
// socket's lines.
package web

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
)

// source is a table that pages can be shown, and can play at.
type source interface {
	Snapshot() table.Snapshot
	Do(table.Intent)
}

// Session is a peer's place at a table.
type Session interface {
	source
	// Subscribe returns a channel that signals a new Snapshot, and is closed when
	// the session has ended.
	Subscribe() <-chan struct{}
}

// Config says how a peer serves its table.
type Config struct {
	// Listen opens the port, once the table lets guests in. own is the game's address.
	// Its error is shown to the player.
	Listen func(own netip.Addr) (net.Listener, error)
	// Admits checks the table's password.
	Admits func(password string) bool
	// Downloads, if set, offers the program itself under /get/.
	Downloads http.Handler
}

// Serve serves the page whenever the table lets guests in, or still has some seated.
// It returns when the session has ended.
func Serve(session Session, cfg Config) {
	shared := &relay{session: session}
	var (
		s     *server
		said  table.Serving
		tried netip.Addr // the game's address when the port was last opened
	)
	changed := session.Subscribe()
	for open := true; open; _, open = <-changed {
		shared.signal()
		snapshot := session.Snapshot()
		seated := func(seat engine.Seat) bool { return seat.Guest && model.Seated(seat) }
		wanted := snapshot.Ready && (snapshot.View.Guests || slices.ContainsFunc(snapshot.View.Seats, seated))
		own, err := netip.ParseAddrPort(snapshot.Addr)
		serving := said
		switch {
		case !wanted:
			s.end(errClosed)
			s, serving, tried = nil, table.Serving{}, netip.Addr{}
		case snapshot.Watching:
			serving.Problem = "only a machine with a seat can serve guests"
		case err != nil:
			serving.Problem = "guests cannot join a game with no network: open a table instead"
		case !tried.IsValid() || tried.IsLoopback() != own.Addr().IsLoopback():
			s.end(context.Canceled)
			s, serving, tried = nil, table.Serving{}, own.Addr()
			if listener, err := cfg.Listen(own.Addr()); err != nil {
				serving.Problem = err.Error()
			} else {
				s = start(listener, tableHost{shared, cfg.Admits}, cfg.Downloads)
			}
		}
		if s != nil {
			serving.Addr = netip.AddrPortFrom(own.Addr(), s.port).String()
		}
		if serving != said {
			said = serving
			session.Do(table.Intent{Serving: &serving})
		}
	}
	// The pages now look for another peer.
	s.end(context.Canceled)
}

// A host is what a server's pages come to: a table, or a class.
type host interface {
	describe() hello
	admits(password string) bool
	// peers lists where else a page of this host may have come from, as IP:PORT.
	peers() []string
	// enter returns the session that a page is to play or watch. It may change how the page begins there.
	enter(ctx context.Context, begin *table.GuestIntent) (*relay, error)
}

type tableHost struct {
	*relay
	password func(string) bool
}

func (h tableHost) describe() hello {
	t := model.Of(h.session.Snapshot())
	return hello{Table: t.Table, About: about(t), Locked: t.Locked, CutOff: cutOff(t), URL: t.WebURL}
}

func (h tableHost) admits(password string) bool { return h.password(password) }

func (h tableHost) peers() (addrs []string) {
	for _, seat := range h.session.Snapshot().View.Seats {
		addrs = append(addrs, seat.Serves)
	}
	return addrs
}

func (h tableHost) enter(_ context.Context, begin *table.GuestIntent) (*relay, error) {
	if newcomer := begin.Step == table.Watch || begin.Name != ""; newcomer && !h.session.Snapshot().View.Guests {
		return nil, errClosed
	}
	return h.relay, nil
}

// cutOff reports whether another peer might serve a page better than this one.
func cutOff(t model.Table) bool {
	return t.Stuck() || t.Failure() != nil || t.Link.Trouble != ""
}

// relay passes a session's changes on to each of its sockets.
type relay struct {
	session source
	leave   func() error // for a session that is one page's alone

	mu      sync.Mutex
	readers []chan struct{}
	race    int
	opened  time.Time
}

// age is how long ago a race could first have been sent to a page.
func (r *relay) age(race int) time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if race != r.race || r.opened.IsZero() {
		return 0 // signal has yet to see it
	}
	return time.Since(r.opened)
}

func (r *relay) subscribe() (changed <-chan struct{}, cancel func()) {
	c := make(chan struct{}, 1)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.readers = append(r.readers, c)
	return c, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.readers = slices.DeleteFunc(r.readers, func(other chan struct{}) bool { return other == c })
	}
}

func (r *relay) signal() {
	race := r.session.Snapshot().View.Race
	r.mu.Lock()
	defer r.mu.Unlock()
	if race != r.race || r.opened.IsZero() {
		r.race, r.opened = race, time.Now()
	}
	for _, c := range r.readers {
		select {
		case c <- struct{}{}:
		default:
		}
	}
}
