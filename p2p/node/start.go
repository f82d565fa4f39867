package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lanset/consensus/driver"
	"lanset/engine/game"
	"lanset/engine/seats"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/store"
)

// seatWithin is how long a joiner waits with no progress.
const seatWithin = 20 * time.Second

// Launcher starts the sessions of one player, at one kind of game.
type Launcher[V, A, N any] struct {
	Kind
	Config
	Game driver.Game[V, A, N]

	mustSit bool // a table that has only a result to show is no use
}

// Host opens a table. An empty name calls it after the player.
func (c Launcher[V, A, N]) Host(name string) (*Session[V, A, N], error) {
	name = cmp.Or(strings.TrimSpace(name), cmp.Or(seats.Clean(c.Name, seats.MaxName), "player")+"'s table")
	ticket := store.Ticket{Table: name, Offline: c.Offline}
	if !c.Offline {
		ticket.Gate, ticket.Secret = advert.NewGate(c.Password)
	}
	s, err := c.create(ticket, func(cfg driver.Config) (*driver.Driver[V, A, N], error) { return c.Game.Open(cfg, name) })
	if err == nil {
		s.loop.start()
	}
	return s, err
}

// Join takes a seat at a table that Find or Browse has found, or watches it. It
// returns once this peer has caught up and been seated; ctx bounds that alone.
// If DataDir had a seat there under Name, that is the seat it takes.
func (c Launcher[V, A, N]) Join(ctx context.Context, target Nearby, watch bool) (*Session[V, A, N], error) {
	if err := cmp.Or(target.Problem, c.Check()); err != nil {
		return nil, err
	}
	found, err := reachPlayer(ctx, c.Config, c.finder().AskTable(ctx, target.Addrs, target.ID))
	if err = cmp.Or(err, c.problem(found.Advert)); err != nil {
		return nil, err
	}
	if found.Kind != advert.Table {
		return nil, fmt.Errorf("%q is a classroom, not a table: enter it with lanset join", found.Name)
	}
	secret, err := found.Gate.Unlock(c.Password)
	// A ticket holds the table's key, so whoever returns needs no password.
	if !watch && !errors.Is(err, ErrWrongPassword) {
		// The salt, unlike the ID, outlasts a split.
		s, err := c.returnTo(ctx, found, func(t store.Ticket) bool {
			return t.Gate.Salt == found.Gate.Salt && playedAs(t, c.Name)
		})
		asksAgain := errors.Is(err, driver.ErrMoved) && c.As == seats.Reclaiming
		if !asksAgain && !errors.Is(err, ErrNoSeat) {
			return s, err
		}
	}
	if err != nil {
		return nil, err
	}
	join := func(cfg driver.Config) (*driver.Driver[V, A, N], error) {
		return c.Game.Join(cfg, found.ID, found.Member, watch)
	}
	s, err := c.create(store.Ticket{Table: found.Name, Gate: found.Gate, Secret: secret}, join)
	if err != nil {
		return nil, err
	}
	l := s.loop
	if c.Password != "" && !found.Gate.Locked {
		l.warn("this table has no password, so its traffic is not encrypted")
	}
	l.network.mesh.Introduce(found.Member, found.Addr)
	l.start()
	if _, err := awaitSeat(ctx, l.joining); err != nil {
		_ = s.Close() // the first error says more
		return nil, err
	}
	return s, nil
}

// awaitSeat returns the progress with which it stopped waiting.
func awaitSeat(ctx context.Context, progress <-chan driver.Progress) (p driver.Progress, err error) {
	deadline := time.NewTimer(seatWithin)
	for p.Link.Self = -1; ; {
		step := p.Link.Step
		select {
		case p = <-progress:
			if p.Ready || p.Err != nil || p.Status() == game.Out {
				return p, p.Err
			}
			if p.Link.Step > step && !p.Link.CaughtUp {
				deadline.Reset(seatWithin)
			}
		case <-ctx.Done():
			return p, ctx.Err()
		case <-deadline.C:
			if len(p.Link.Waiting) > 0 {
				return p, errors.New("that table is paused, waiting for players who are away: try again once it plays on")
			}
			return p, cmp.Or(p.Link.Stalled,
				errors.New("that table did not let you in: try again, or run lanset doctor with its address"))
		}
	}
}

// create makes a new identity, its files, and its sockets.
func (c Launcher[V, A, N]) create(ticket store.Ticket, begin beginner[V, A, N]) (*Session[V, A, N], error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	ticket.Game, ticket.Player, ticket.Listen, ticket.NoMDNS = string(c.Kind), c.Name, c.Listen, c.NoMDNS
	slot, warning, err := store.Create(c.DataDir, ticket)
	if err != nil {
		return nil, err
	}
	s, err := c.newSession(slot, begin)
	if err == nil {
		err = s.loop.connect(c.Config)
	}
	if err != nil {
		slot.Remove()
		return nil, err
	}
	s.loop.warn(warning)
	return s, nil
}
