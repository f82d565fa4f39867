package p2p

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/store"
)

// seatWithin is how long a joiner waits with no progress.
const seatWithin = 20 * time.Second

// Host opens a table, with this peer playing the given bots too. An empty name
// calls it after the player.
func Host(cfg Config, name string, rules engine.Rules, bots []engine.Level) (*Session, error) {
	if name = strings.TrimSpace(name); name == "" {
		name = cmp.Or(engine.Clean(cfg.Name, engine.MaxName), "player") + "'s table"
	}
	gate, secret := advert.NewGate(cfg.Password)
	return open(cfg, store.Ticket{Table: name, Gate: gate, Secret: secret}, rules, bots)
}

// Solo starts a game alone, or against bots, and opens no socket.
func Solo(cfg Config, rules engine.Rules, bots []engine.Level) (*Session, error) {
	rules.Players = 1 + len(bots)
	name := "Solo"
	if len(bots) > 0 {
		name = "Against bots"
	}
	return open(cfg, store.Ticket{Table: name, Offline: true}, rules, bots)
}

func open(cfg Config, ticket store.Ticket, rules engine.Rules, bots []engine.Level) (*Session, error) {
	if err := rules.Check(); err != nil {
		return nil, err
	}
	l, err := create(cfg, ticket, func(c table.Config) (*table.Table, error) { return table.Open(c, ticket.Table, rules, bots) })
	if err != nil {
		return nil, err
	}
	return l.start(), nil
}

// Join takes a seat at a table that Find or Browse has found, or watches it. It
// returns once this peer has caught up and been seated; ctx bounds that alone.
func Join(ctx context.Context, cfg Config, target Nearby, watch bool) (*Session, error) {
	if target.Problem != nil {
		return nil, target.Problem
	}
	// An advertised address, such as a container bridge's, may lead to another table.
	a, addr, err := greet(ctx, cfg, target.Addrs, func(a advert.Advert) bool {
		return a.Compatible() != nil || a.ID == target.ID || target.ID == [32]byte{}
	})
	if err = cmp.Or(err, a.Compatible()); err != nil {
		return nil, err
	}
	if a.Kind != advert.Table {
		return nil, fmt.Errorf("%q is a classroom, not a table: enter it with lanset join", a.Name)
	}
	secret, err := a.Gate.Unlock(cfg.Password)
	if err != nil {
		return nil, err
	}
	l, err := create(cfg, store.Ticket{Table: a.Name, Gate: a.Gate, Secret: secret},
		func(c table.Config) (*table.Table, error) { return table.Join(c, a.ID, a.Member, watch) })
	if err != nil {
		return nil, err
	}
	if cfg.Password != "" && !a.Gate.Locked {
		l.warn("this table has no password, so its traffic is not encrypted")
	}
	l.network.mesh.Introduce(a.Member, []netip.AddrPort{addr})
	s := l.start()
	if err := s.awaitSeat(ctx); err != nil {
		_ = s.Close() // the first error says more
		return nil, err
	}
	return s, nil
}

func (s *Session) awaitSeat(ctx context.Context) error {
	defer s.signal() // the caller's own reader has seen nothing yet
	deadline := time.NewTimer(seatWithin)
	defer deadline.Stop()
	for step := 0; ; {
		snapshot := s.Snapshot()
		if snapshot.Ready || snapshot.Err != nil {
			return snapshot.Err
		}
		if snapshot.Link.Step > step && !snapshot.Link.CaughtUp {
			step = snapshot.Link.Step
			deadline.Reset(seatWithin)
		}
		select {
		case <-s.changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-deadline.C:
			if len(snapshot.Link.Waiting) > 0 {
				return errors.New("that table is paused, waiting for players who are away: try again once it plays on")
			}
			return cmp.Or(snapshot.Link.Stalled, errors.New("that table did not let you in: try again, or run lanset doctor with its address"))
		}
	}
}

// create makes a new identity, its files, and its sockets.
func create(cfg Config, ticket store.Ticket, begin func(table.Config) (*table.Table, error)) (*loop, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	ticket.Player, ticket.Listen, ticket.NoMDNS = cfg.Name, cfg.Listen, cfg.NoMDNS
	slot, warning, err := store.Create(cfg.DataDir, ticket)
	if err != nil {
		return nil, err
	}
	l, err := newLoop(cfg, slot, begin)
	if err == nil {
		err = l.connect(ticket, cfg.Lab)
	}
	if err != nil {
		slot.Remove()
		return nil, err
	}
	l.warn(warning)
	return l, nil
}
