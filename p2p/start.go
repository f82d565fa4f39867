package p2p

import (
	"cmp"
	"context"
	"strings"

	"lanset/consensus"
	"lanset/engine"
	"lanset/p2p/node"
)

// Host opens a table, with this peer playing the given bots too. An empty name
// calls it after the player.
func Host(cfg Config, name string, rules engine.Rules, bots []engine.Level) (*Session, error) {
	name = cmp.Or(strings.TrimSpace(name), cmp.Or(engine.Clean(cfg.Name, engine.MaxName), "player")+"'s table")
	return open(cfg, cfg.node(), name, rules, bots)
}

// Solo starts a game alone, or against bots, and opens no socket.
func Solo(cfg Config, rules engine.Rules, bots []engine.Level) (*Session, error) {
	rules.Players = 1 + len(bots)
	name, offline := "Solo", cfg.node()
	if len(bots) > 0 {
		name = "Against bots"
	}
	offline.Offline = true
	return open(cfg, offline, name, rules, bots)
}

func open(cfg Config, nodeCfg node.Config, name string, rules engine.Rules, bots []engine.Level) (*Session, error) {
	if err := rules.Check(); err != nil {
		return nil, err
	}
	return start(cfg, func(d *driver) (*node.Node, error) {
		d.rules, d.bots = rules, bots
		return set.Host(nodeCfg, d, name)
	})
}

// Join takes a seat at a table that Find or Browse has found, or watches it. It
// returns once this peer has caught up and been seated; ctx bounds that alone.
// If cfg.DataDir had a seat there under cfg.Name, that is the seat it takes.
func Join(ctx context.Context, cfg Config, target Nearby, watch bool) (*Session, error) {
	return start(cfg, func(d *driver) (*node.Node, error) {
		d.mustSit = true
		return set.Join(ctx, cfg.node(), d, node.Nearby(target), watch)
	})
}

// Rejoin takes back the seat that cfg.DataDir had at a table, under cfg.Name if
// that is set, or fails with ErrNoSeat. It needs no address and no password.
func Rejoin(ctx context.Context, cfg Config, table consensus.ID) (*Session, error) {
	return start(cfg, func(d *driver) (*node.Node, error) {
		d.mustSit = true
		return set.Rejoin(ctx, cfg.node(), d, table)
	})
}

// Unfinished names the table that Resume would return to.
func Unfinished(dataDir string) (name string, ok bool) {
	name, ok = set.Unfinished(dataDir)
	return engine.Clean(name, engine.MaxChat), ok
}

// Resume returns to the last played session in cfg.DataDir that no other process
// holds; one played as cfg.Name comes first. It needs no password. It does not
// wait for the table: Snapshot.Ready says when the seat is back.
func Resume(cfg Config) (*Session, error) {
	return start(cfg, func(d *driver) (*node.Node, error) { return set.Resume(cfg.node(), d) })
}

func start(cfg Config, begin func(*driver) (*node.Node, error)) (*Session, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	s := &Session{shown: -1}
	s.driver = &driver{options: options{session: s, cfg: cfg}}
	var err error
	if s.node, err = begin(s.driver); err != nil {
		return nil, err
	}
	return s, nil
}
