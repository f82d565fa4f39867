package p2p

import (
	"cmp"
	"context"

	"lanset/consensus"
	"lanset/engine"
	"lanset/p2p/node"
)

// Session is one player's place at one table. It is safe for concurrent use.
type Session = node.Session[engine.View, engine.Action, engine.News]

// Host opens a table, with this peer playing the given bots too. An empty name
// calls it after the player.
func Host(cfg Config, name string, rules engine.Rules, bots []engine.Level) (*Session, error) {
	if err := cmp.Or(cfg.Check(), rules.Check()); err != nil {
		return nil, err
	}
	return cfg.launcher(rules, bots).Host(name)
}

// Solo starts a game alone, or against bots, and opens no socket. A daily puzzle that
// was cut short goes on, since a second go would pass for the first.
func Solo(cfg Config, rules engine.Rules, bots []engine.Level) (*Session, error) {
	rules.Players = 1 + len(bots)
	if err := cmp.Or(cfg.Check(), rules.Check()); err != nil {
		return nil, err
	}
	offline := cfg.launcher(rules, bots)
	offline.Offline = true
	switch {
	case len(bots) > 0:
		return offline.Host("Against bots")
	case rules.Daily != "":
		return offline.ResumeOrHost("Daily puzzle " + rules.Daily)
	}
	return offline.Host("Solo")
}

// Join takes a seat at a table that Find or Browse has found, or watches it. It
// returns once this peer has caught up and been seated; ctx bounds that alone.
// If cfg.DataDir had a seat there under cfg.Name, that is the seat it takes.
func Join(ctx context.Context, cfg Config, target Nearby, watch bool) (*Session, error) {
	return cfg.launcher(engine.Rules{}, nil).Join(ctx, target, watch)
}

// Rejoin takes back the seat that cfg.DataDir had at a table, under cfg.Name if
// that is set, or fails with node.ErrNoSeat. It needs no address and no password.
func Rejoin(ctx context.Context, cfg Config, table consensus.ID) (*Session, error) {
	return cfg.launcher(engine.Rules{}, nil).Rejoin(ctx, table)
}

// Unfinished names the table that Resume would return to.
func Unfinished(dataDir string) (name string, ok bool) { return set.Unfinished(dataDir) }

// Resume returns to the last played session in cfg.DataDir that no other process
// holds; one played as cfg.Name comes first. It needs no password. It does not
// wait for the table: Snapshot.Ready says when the seat is back.
func Resume(cfg Config) (*Session, error) { return cfg.launcher(engine.Rules{}, nil).Resume() }
