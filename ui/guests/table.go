package guests

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"

	"lanset/consensus/driver"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/model"
)

var errClosed = errors.New("the table lets no more guests in")

// Session is a laptop's place at a table.
type Session[V, A, N any] interface {
	Snapshot() snapshotOf[V, A, N]
	Do(intentOf[A])
	// Subscribe returns a channel that signals a new Snapshot, and is closed when the session has ended.
	Subscribe() <-chan struct{}
	Admits(password string) bool
}

// Listen opens the port for guests. It is given the game's address, with the port that
// was served before a resume, or 0. Its error is shown to the player.
type Listen func(before netip.AddrPort) (net.Listener, error)

// Game is a game's part in serving a table.
type Game[V, A, N any] struct {
	// Site needs only its files and routes.
	Site
	// About describes a table to somebody at its door.
	About  func(snapshotOf[V, A, N]) string
	Viewer func() Viewer[V, A, N]
}

// Serve serves the page whenever the table lets guests in, or still has some seated.
// It returns when the session has ended.
func (g Game[V, A, N]) Serve(session Session[V, A, N], listen Listen) {
	var pages sync.Map // the channel of each
	g.Admits, g.Door = session.Admits, func() Door { return g.door(session.Snapshot()) }
	g.Enter = func(ctx context.Context, begin driver.GuestIntent) (Place, error) {
		if newcomer := begin.Step == driver.Watch || begin.Name != ""; newcomer && !session.Snapshot().View.Guests {
			return nil, errClosed
		}
		changed := make(chan struct{}, 1)
		pages.Store(changed, nil)
		context.AfterFunc(ctx, func() { pages.Delete(changed) })
		return At[V, A, N](tableSource[V, A, N]{session, changed}, g.Viewer()), nil
	}

	port := port{listen: listen, site: g.Site}
	defer port.close(nil) // the pages then look for another laptop
	var said driver.Serving
	changed := session.Subscribe()
	for open := true; open; _, open = <-changed {
		for page := range pages.Range {
			signal(page.(chan struct{}))
		}
		s := session.Snapshot()
		seated := func(seat engine.Seat) bool { return seat.Guest && model.Seated(seat) }
		own, err := netip.ParseAddrPort(s.Addr)
		var serving driver.Serving
		switch {
		case !s.Ready || !s.View.Guests && !slices.ContainsFunc(s.View.Seats, seated):
			port.close(errClosed)
		case s.Watching:
			serving.Problem = "only a machine with a seat can serve guests"
		case err != nil:
			serving.Problem = "guests cannot join a game with no network: open a table instead"
		default:
			serving = port.open(own.Addr(), 0)
		}
		if serving != said {
			said = serving
			session.Do(intentOf[A]{Serving: &serving})
		}
	}
}

func (g Game[V, A, N]) door(s snapshotOf[V, A, N]) Door {
	t := model.Of(s)
	door := Door{
		Table: s.Table, About: g.About(s), URL: s.WebURL, Locked: s.Locked,
		CutOff: t.Stuck() || t.Failure() != nil || s.Link.Trouble != "",
	}
	for _, seat := range s.View.Seats {
		door.Laptops = append(door.Laptops, seat.Serves)
		if seat.Serves != "" && seat.Status == game.Present {
			door.InTouch = append(door.InTouch, seat.Serves)
		}
	}
	return door
}

type tableSource[V, A, N any] struct {
	Session[V, A, N]
	changed chan struct{}
}

func (t tableSource[V, A, N]) Changed() <-chan struct{} { return t.changed }

func (t tableSource[V, A, N]) ForPage(page int) (snapshotOf[V, A, N], driver.Guest, bool) {
	return t.Snapshot().ForPage(page)
}

// port is a table's server, while it has one.
type port struct {
	listen Listen
	site   Site

	tried   netip.Addr // the game's address when the port was last opened
	number  uint16
	problem error
	stop    func(error)
}

// open tries once, and again if the game comes on to a network or goes off it.
func (p *port) open(own netip.Addr, before uint16) driver.Serving {
	if !p.tried.IsValid() || p.tried.IsLoopback() != own.IsLoopback() {
		p.close(nil)
		var listener net.Listener
		if listener, p.problem = p.listen(netip.AddrPortFrom(own, cmp.Or(p.number, before))); p.problem == nil {
			p.number, p.stop = listener.Addr().(*net.TCPAddr).AddrPort().Port(), Serve(listener, p.site)
		}
		p.tried = own
	}
	if p.problem != nil {
		return driver.Serving{Problem: p.problem.Error()}
	}
	return driver.Serving{Addr: netip.AddrPortFrom(own, p.number).String()}
}

func (p *port) close(why error) {
	if p.stop != nil {
		p.stop(why)
	}
	p.tried, p.stop = netip.Addr{}, nil
}
