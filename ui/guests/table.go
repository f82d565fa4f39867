package guests

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/game"
	"lanset/engine/seats"
)

var errClosed = errors.New("the table lets no more guests in")

// Session is a laptop's place at a table.
type Session[V, A, N any] interface {
	Snapshot() driver.Snapshot[V, A, N]
	Do(driver.Intent[A])
	// Subscribe returns a channel that signals a new Snapshot, and is closed when the session has ended.
	Subscribe() <-chan struct{}
	Admits(password string) bool
}

// Laptop is what a machine's player has chosen about guests.
type Laptop struct {
	// Listen opens the port. It is given the game's address, with the port that was served
	// before a resume, or 0. Its error is shown to the player.
	Listen func(before netip.AddrPort) (net.Listener, error)
	// Invite lets guests in, as soon as there is a seat from which to do so.
	Invite bool
}

// Game is a game's part in serving a table.
type Game[V, A, N any] struct {
	// Site needs only its files and routes.
	Site
	// About describes a table to somebody at its door.
	About  func(driver.Snapshot[V, A, N]) string
	Viewer Viewer[V, A, N]
}

// Serve serves the page whenever the table lets guests in, or still has some.
// It returns when the session has ended.
func (g Game[V, A, N]) Serve(session Session[V, A, N], laptop Laptop) {
	var pages sync.Map // the channel of each
	g.Admits, g.Door = session.Admits, func() Door { return g.door(session.Snapshot()) }
	g.Enter = func(ctx context.Context, _ driver.GuestIntent) Place {
		changed := make(chan struct{}, 1)
		pages.Store(changed, nil)
		context.AfterFunc(ctx, func() { pages.Delete(changed) })
		return At(tableSource[V, A, N]{session, changed}, g.Viewer)
	}

	port := port{Laptop: laptop, site: g.Site}
	defer port.close(nil) // the pages then look for another laptop
	var said driver.Serving
	var inviteFrom uint64 // an epoch, since a move may be lost with one
	changed := session.Subscribe()
	for open := true; open; _, open = <-changed {
		for page := range pages.Range {
			select {
			case page.(chan struct{}) <- struct{}{}:
			default: // signals that come faster than they are read merge
			}
		}
		s := session.Snapshot()
		if s.Invites {
			laptop.Invite = false
		} else if laptop.Invite && s.MayPlay() && s.Link.Epoch >= inviteFrom {
			inviteFrom = s.Link.Epoch + 1
			session.Do(driver.Intent[A]{Seats: &seats.Move{Verb: seats.Invite, On: true}})
		}
		own, err := netip.ParseAddrPort(s.Addr)
		var serving driver.Serving
		switch {
		case !s.Ready || !s.Invites && len(s.Queue) == 0 && !slices.ContainsFunc(s.Players, isGuest):
			port.close(errClosed)
		case s.Link.Self < 0:
			serving.Problem = "only a machine with a seat can serve guests"
		case err != nil:
			serving.Problem = "guests cannot join a game with no network: open a table instead"
		default:
			serving = port.open(own.Addr(), uint16(s.WebPort))
		}
		if serving != said {
			said = serving
			session.Do(driver.Intent[A]{Serving: &serving})
		}
	}
}

func isGuest(p seats.Listing) bool { return p.Guest && p.Status <= game.Away }

func (g Game[V, A, N]) door(s driver.Snapshot[V, A, N]) Door {
	return Door{
		Table: s.Table, ID: tableID(s.Link.ID), About: g.About(s), URL: s.WebURL, Locked: s.Locked,
		CutOff: cutOff(s), Laptops: s.Servers, InTouch: s.InTouch,
	}
}

func tableID(id consensus.ID) string { return hex.EncodeToString(id[:4]) }

// cutOff reports whether another laptop might serve a page better.
func cutOff[V, A, N any](s driver.Snapshot[V, A, N]) bool {
	return len(s.Link.Waiting) > 0 || s.Link.Trouble != "" || cmp.Or(s.Link.Halted, s.Err) != nil
}

type tableSource[V, A, N any] struct {
	Session[V, A, N]
	changed chan struct{}
}

func (t tableSource[V, A, N]) Changed() <-chan struct{} { return t.changed }

func (t tableSource[V, A, N]) ForPage(page int) (driver.Snapshot[V, A, N], driver.Guest, bool) {
	return t.Snapshot().ForPage(page)
}

// port is a table's server, while it has one.
type port struct {
	Laptop
	site Site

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
		if listener, p.problem = p.Listen(netip.AddrPortFrom(own, cmp.Or(p.number, before))); p.problem == nil {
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
