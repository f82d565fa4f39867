package node

import (
	"context"
	"fmt"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/game"
	"lanset/engine/seats"
	"lanset/internal/smallfile"
	"lanset/p2p/internal/advert"
)

// Game is a kind of game whose state is an M, and which shows each player a V. Wherever
// the M speaks of a peer it has a seat, which may be a guest's.
type Game[M game.Machine, V any] struct {
	Kind
	// Version names the rules. A friend whose program has another cannot join.
	Version string
	// New builds the state from the setup bytes that were given to Host.
	New func(setup []byte) (M, error)
	// View says what a player may see; self is -1 for a spectator. The state goes on
	// changing, so the view must share no slice or map with it.
	View func(state M, self int, peek game.Peek) V
}

// Snapshot is a Table at one moment.
type Snapshot[V any] = driver.Snapshot[V, driver.Move, string]

// Table is one player's place in a Game. It is safe for concurrent use.
type Table[V any] struct {
	*Session[V, driver.Move, string]
}

// Play makes a move, which shows the private cards at the positions in open. It never blocks.
func (t *Table[V]) Play(move []byte, open ...int) {
	t.Do(driver.Intent[driver.Move]{Action: &driver.Move{Body: move, Open: open}})
}

func table[V any](s *Session[V, driver.Move, string], err error) (*Table[V], error) {
	if err != nil {
		return nil, err
	}
	return &Table[V]{s}, nil
}

// Host opens a table. An empty name calls it after the player.
func (g Game[M, V]) Host(cfg Config, name string, setup []byte) (*Table[V], error) {
	if g.Kind == "" || len(g.Kind) > advert.MaxGame {
		return nil, fmt.Errorf("a game's Kind must be a name of 1 to %d bytes", advert.MaxGame)
	}
	return table(g.launcher(cfg, setup).Host(name))
}

// Join takes a seat at a table, or watches it. The target is as for Find: a table's
// name, a machine's name or address, or empty for the only table nearby.
func (g Game[M, V]) Join(ctx context.Context, cfg Config, target string, watch bool) (*Table[V], error) {
	found, err := g.Find(ctx, cfg, target)
	if err != nil {
		return nil, err
	}
	return table(g.launcher(cfg, nil).Join(ctx, found, watch))
}

// Resume returns to the unfinished game in cfg.DataDir.
func (g Game[M, V]) Resume(cfg Config) (*Table[V], error) {
	return table(g.launcher(cfg, nil).Resume())
}

// Factory is New as the simulator and the trace take it.
func (g Game[M, V]) Factory() game.Factory {
	return func(setup []byte) (game.Machine, error) { return g.New(setup) }
}

// Verify reads a transcript and checks it by playing it. It returns the file, and a
// spectator's view of where it ends, which may be before the game does.
func (g Game[M, V]) Verify(path string) (transcript []byte, end V, err error) {
	var state M
	if transcript, err = smallfile.Read(path, smallfile.MaxTranscript); err != nil {
		return nil, end, err
	}
	_, err = g.launcher(Config{}, nil).Game.Verify(transcript, func(_ consensus.Step, m game.Machine) { state = m.(M) })
	if err != nil {
		return nil, end, fmt.Errorf("%s is not a sound game of %s: %w", path, g.Kind, err)
	}
	return transcript, g.View(state, seats.NoSeat, func(int) (int, bool) { return game.Hidden, false }), nil
}

func (g Game[M, V]) launcher(cfg Config, setup []byte) Launcher[V, driver.Move, string] {
	view := func(m game.Machine, self int, peek game.Peek) V { return g.View(m.(M), self, peek) }
	own := seats.Setup{Kind: string(g.Kind), Version: g.Version, Game: setup}
	return Launcher[V, driver.Move, string]{Kind: g.Kind, Config: cfg, Game: driver.Toolkit(own, g.Factory(), view)}
}
