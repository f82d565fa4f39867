package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"lanset/consensus"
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
	if err := awaitSeat(ctx, l.joining); err != nil {
		_ = n.Close() // the first error says more
		return nil, err
	}
	return n, nil
}

func awaitSeat(ctx context.Context, progress <-chan Progress) error {
	deadline := time.NewTimer(seatWithin)
	defer deadline.Stop()
	for link := (consensus.Info{}); ; {
		select {
		case p := <-progress:
			if p.Ready || p.Err != nil {
				return p.Err
			}
			if p.Link.Step > link.Step && !p.Link.CaughtUp {
				deadline.Reset(seatWithin)
			}
			link = p.Link
		case <-ctx.Done():
			return ctx.Err()
		case <-deadline.C:
			if len(link.Waiting) > 0 {
				return errors.New("that table is paused, waiting for players who are away: try again once it plays on")
			}
			return cmp.Or(link.Stalled, errors.New("that table did not let you in: try again, or run lanset doctor with its address"))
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
