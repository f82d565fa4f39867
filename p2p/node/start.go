package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/store"
)

// seatWithin is how long a joiner waits with no progress.
const seatWithin = 20 * time.Second

// Host opens a table under a name.
func (k Kind) Host(cfg Config, driver Driver, name string) (*Node, error) {
	ticket := store.Ticket{Table: name, Offline: cfg.Offline}
	if !cfg.Offline {
		ticket.Gate, ticket.Secret = advert.NewGate(cfg.Password)
	}
	l, err := k.create(cfg, driver, ticket, func(c consensus.Config) (*consensus.Replica, error) { return driver.Open(c, name) })
	if err != nil {
		return nil, err
	}
	return l.start(), nil
}

// Join takes a seat at a table that Find or Browse has found, or watches it. It
// returns once this peer has caught up and been seated; ctx bounds that alone.
// If cfg.DataDir had a seat there under cfg.Name, that is the seat it takes.
func (k Kind) Join(ctx context.Context, cfg Config, driver Driver, target Nearby, watch bool) (*Node, error) {
	if err := cmp.Or(target.Problem, cfg.Check()); err != nil {
		return nil, err
	}
	// An advertised address, such as a container bridge's, may lead to another table.
	a, addr, err := reachPlayer(ctx, cfg, ask(ctx, cfg, target.Addrs, func(a advert.Advert) bool {
		return a.Compatible() != nil || a.ID == target.ID || target.ID == consensus.ID{}
	}))
	if err = cmp.Or(err, k.problem(a)); err != nil {
		return nil, err
	}
	if a.Kind != advert.Table {
		return nil, fmt.Errorf("%q is a classroom, not a table: enter it with lanset join", a.Name)
	}
	secret, err := a.Gate.Unlock(cfg.Password)
	// A ticket holds the table's key, so whoever returns needs no password.
	if !watch && !errors.Is(err, ErrWrongPassword) {
		if n, err := k.rejoinAt(ctx, cfg, driver, a, addr); !errors.Is(err, ErrNoSeat) {
			return n, err
		}
	}
	if err != nil {
		return nil, err
	}
	l, err := k.create(cfg, driver, store.Ticket{Table: a.Name, Gate: a.Gate, Secret: secret},
		func(c consensus.Config) (*consensus.Replica, error) { return driver.Join(c, a.ID, a.Member, watch) })
	if err != nil {
		return nil, err
	}
	if cfg.Password != "" && !a.Gate.Locked {
		l.warn("this table has no password, so its traffic is not encrypted")
	}
	l.network.mesh.Introduce(a.Member, []netip.AddrPort{addr})
	n := l.start()
	if _, err := awaitSeat(ctx, l.joining); err != nil {
		_ = n.Close() // the first error says more
		return nil, err
	}
	return n, nil
}

// awaitSeat returns the progress with which it stopped waiting.
func awaitSeat(ctx context.Context, progress <-chan Progress) (p Progress, err error) {
	deadline := time.NewTimer(seatWithin)
	defer deadline.Stop()
	for p.Link.Self = -1; ; {
		step := p.Link.Step
		select {
		case p = <-progress:
			if p.Ready || p.Err != nil || ownStatus(p.Link) == game.Out {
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
			return p, cmp.Or(p.Link.Stalled, errors.New("that table did not let you in: try again, or run lanset doctor with its address"))
		}
	}
}

// create makes a new identity, its files, and its sockets.
func (k Kind) create(cfg Config, driver Driver, ticket store.Ticket, begin makeReplica) (*loop, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	ticket.Game, ticket.Player, ticket.Listen, ticket.NoMDNS = string(k), cfg.Name, cfg.Listen, cfg.NoMDNS
	slot, warning, err := store.Create(cfg.DataDir, ticket)
	if err != nil {
		return nil, err
	}
	l, err := newLoop(cfg, driver, slot, begin)
	if err == nil {
		err = l.connect(ticket, cfg.Faults)
	}
	if err != nil {
		slot.Remove()
		return nil, err
	}
	l.warn(warning)
	return l, nil
}
