package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p"
	"lanset/ui"
)

// tables is the screens' way to the network.
type tables struct {
	program context.Context // ends with a signal
	cfg     p2p.Config
	named   string // the --name flag
	web     webFlags

	mu     sync.Mutex
	nearby []p2p.Nearby
}

// screenSession lets the screens close a session without knowing of signals.
type screenSession struct {
	session
	program context.Context
}

func (s screenSession) Close() error { return end(s.program, s.session) }

func (t *tables) wrap(s session, err error) (table.Session, error) {
	if err != nil {
		return nil, err
	}
	t.web.serve(s, t.cfg.Listen)
	return screenSession{s, t.program}, nil
}

func listingID(n p2p.Nearby) string { return fmt.Sprintf("%x %s", n.ID, n.Name) }

func (t *tables) Browse(ctx context.Context, found func([]ui.Listing)) error {
	lists, err := p2p.Browse(ctx, t.cfg)
	if err != nil {
		return err
	}
	for list := range lists {
		t.mu.Lock()
		t.nearby = list
		t.mu.Unlock()

		listings := make([]ui.Listing, len(list))
		for i, n := range list {
			listings[i] = ui.Listing{
				ID: listingID(n), Name: n.Name, Addr: n.Addr, Rules: cmp.Or(n.Way, capitalise(n.Mode)), Players: n.Seats,
				Playing: n.Phase != "" && n.Phase != string(engine.Lobby), Locked: n.Locked, Classroom: n.Room,
			}
			if n.Problem != nil {
				listings[i].Problem = n.Problem.Error()
			}
		}
		found(listings)
	}
	return nil
}

func capitalise(word string) string {
	first := min(len(word), 1)
	return strings.ToUpper(word[:first]) + word[first:]
}

func (t *tables) configFor(player, password string) p2p.Config {
	cfg := t.cfg
	cfg.Name, cfg.Password = cmp.Or(player, cfg.Name), cmp.Or(password, cfg.Password)
	return cfg
}

func (t *tables) Open(_ context.Context, setup ui.Setup) (table.Session, error) {
	cfg := t.configFor(setup.Player, setup.Password)
	if setup.Offline {
		return t.wrap(p2p.Solo(cfg, setup.Rules, setup.Bots))
	}
	return t.wrap(p2p.Host(cfg, setup.Table, setup.Rules, setup.Bots))
}

func (t *tables) Join(ctx context.Context, visit ui.Visit) (table.Session, error) {
	cfg := t.configFor(visit.Player, visit.Password)
	cfg.Stay, cfg.As = visit.Stay, visit.As
	target, err := t.find(ctx, visit)
	if err != nil {
		return nil, err
	}
	s, err := enter(ctx, cfg, target, visit.Watch)
	if errors.Is(err, p2p.ErrPasswordNeeded) || errors.Is(err, p2p.ErrWrongPassword) {
		err = ui.ErrPassword
	}
	return t.wrap(s, err)
}

// find prefers the listed table, which has every member's address.
func (t *tables) find(ctx context.Context, visit ui.Visit) (p2p.Nearby, error) {
	t.mu.Lock()
	nearby := t.nearby
	t.mu.Unlock()
	if i := slices.IndexFunc(nearby, func(n p2p.Nearby) bool { return listingID(n) == visit.ID }); i >= 0 {
		return nearby[i], nil
	}
	return p2p.Find(ctx, t.cfg, visit.Addr)
}

func (t *tables) Unfinished() (string, bool) { return p2p.Unfinished(t.cfg.DataDir) }

func (t *tables) Resume(ctx context.Context, _ string) (table.Session, error) {
	cfg := t.cfg
	cfg.Name = t.named
	return t.wrap(resume(ctx, cfg))
}
