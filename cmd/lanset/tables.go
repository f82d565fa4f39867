package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"lanset/cmd/internal/cli"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p"
	"lanset/p2p/classroom"
	"lanset/p2p/node"
	"lanset/ui"
	"lanset/ui/web"
)

// session is a place at a table: a *p2p.Session, or a pupil's in a classroom.
type session = cli.Seat[engine.View, engine.Action, engine.News]

func (p *player) hold(s session, err error) (table.Session, error) {
	if err != nil {
		return nil, err
	}
	if peer, ok := s.(*p2p.Session); ok { // a pupil's guests are the teacher's to serve
		go web.Serve(peer, p.Laptop(), downloads())
	}
	return cli.Hold(p.cmd.Context(), s), nil
}

func (p *player) config(name, password string) p2p.Config {
	cfg := p.cfg
	cfg.Name, cfg.Password = cmp.Or(name, cfg.Name), cmp.Or(password, cfg.Password)
	return cfg
}

func (p *player) Browse(ctx context.Context) (<-chan []p2p.Nearby, error) {
	return p2p.Browse(ctx, p.cfg)
}

func (p *player) Open(setup ui.Setup) (table.Session, error) {
	cfg := p.config(setup.Player, setup.Password)
	if setup.Offline {
		return p.hold(p2p.Solo(cfg, setup.Rules, setup.Bots))
	}
	return p.hold(p2p.Host(cfg, setup.Table, setup.Rules, setup.Bots))
}

// Join waits for the table's answer, so a refusal is always its error and never a later snapshot's.
func (p *player) Join(ctx context.Context, visit ui.Visit) (_ table.Session, err error) {
	cfg, target := p.config(visit.Player, visit.Password), visit.Table
	cfg.Stay, cfg.As = cfg.Stay || visit.Stay, visit.As
	if target.Addr == "" {
		target, err = p2p.Find(ctx, cfg, target.Name)
	}
	var s session
	switch {
	case err != nil:
	case target.Room && visit.Watch:
		err = fmt.Errorf("%q is a classroom: to watch one of its tables, give that table's address", target.Name)
	case target.Room:
		s, err = classroom.Join(ctx, cfg, target)
	default:
		s, err = p2p.Join(ctx, cfg, target, visit.Watch)
	}
	locked := errors.Is(err, node.ErrPasswordNeeded) || errors.Is(err, node.ErrWrongPassword)
	if locked && !p.headless() {
		err = ui.ErrPassword
	}
	return p.hold(s, err)
}

func (p *player) Unfinished() (string, bool) { return p2p.Unfinished(p.cfg.DataDir) }

// Resume returns to the class, if the unfinished game was played in one.
func (p *player) Resume(ctx context.Context) (table.Session, error) {
	cfg := p.cfg
	cfg.Name = p.options().Player
	pupil, err := classroom.Resume(ctx, cfg)
	if errors.Is(err, classroom.ErrNoClass) {
		return p.hold(p2p.Resume(cfg))
	}
	return p.hold(pupil, err)
}
