package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
	"lanset/internal/smallfile"
	"lanset/p2p/internal/advert"
)

// Game is a kind of game whose state is an M, and which shows each player a V.
type Game[M game.Machine, V any] struct {
	Kind
	// New builds the state from the setup bytes that were given to Host.
	New func(setup []byte) (M, error)
	// View says what a peer may see; self is -1 for a spectator. The state goes on
	// changing, so the view must share no slice or map with it.
	View func(state M, self int, peek game.Peek) V
}

// Snapshot is a table at one moment.
type Snapshot[V any] struct {
	View V
	Race int // for Shown
	Status
	Link    consensus.Info
	Ready   bool  // this peer has caught up and, unless it watches, been seated
	Pending bool  // a move of ours is not yet final
	Refused error // why our latest move does not count
	Err     error // why this peer cannot go on
}

// MayPlay reports whether the table would take a move now, with none of ours on its way.
func (s Snapshot[V]) MayPlay() bool {
	return s.Ready && !s.Pending && !s.Ended && ownStatus(s.Link) == game.Present && len(s.Link.Waiting) == 0 && cmp.Or(s.Link.Stalled, s.Err) == nil
}

// Table is one player's place in a Game. It is safe for concurrent use.
type Table[V any] struct {
	*Node
	driver *gameDriver[V]
}

// Host opens a table. An empty name calls it after the player.
func (g Game[M, V]) Host(cfg Config, name string, setup []byte) (*Table[V], error) {
	name = cmp.Or(name, cmp.Or(cfg.Name, "player")+"'s table")
	return g.start(setup, func(d Driver) (*Node, error) { return g.Kind.Host(cfg, d, name) })
}

// Join takes a seat at a table, or watches it. The target is as for Find: a table's
// name, a machine's name or address, or empty for the only table nearby.
func (g Game[M, V]) Join(ctx context.Context, cfg Config, target string, watch bool) (*Table[V], error) {
	found, err := g.Find(ctx, cfg, target)
	if err != nil {
		return nil, err
	}
	return g.start(nil, func(d Driver) (*Node, error) { return g.Kind.Join(ctx, cfg, d, found, watch) })
}

// Resume returns to the unfinished game in cfg.DataDir.
func (g Game[M, V]) Resume(cfg Config) (*Table[V], error) {
	return g.start(nil, func(d Driver) (*Node, error) { return g.Kind.Resume(cfg, d) })
}

// Factory is New as the consensus, the simulator and the trace take it.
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
	_, err = consensus.Verify(transcript, func(setup []byte) (_ game.Machine, err error) {
		state, err = g.New(setup)
		return state, err
	}, nil)
	if err != nil {
		return nil, end, fmt.Errorf("%s is not a sound game of %s: %w", path, g.Kind, err)
	}
	return transcript, g.View(state, -1, func(int) (int, bool) { return game.Hidden, false }), nil
}

func (g Game[M, V]) start(setup []byte, begin func(Driver) (*Node, error)) (*Table[V], error) {
	if g.Kind == "" || len(g.Kind) > advert.MaxGame {
		return nil, fmt.Errorf("a game's Kind must be a name of 1 to %d bytes", advert.MaxGame)
	}
	d := &gameDriver[V]{setup: setup}
	d.newGame = func(setup []byte) (game.Machine, error) {
		state, err := g.New(setup)
		if err == nil {
			d.machine, d.view = state, func(self int) V { return g.View(state, self, d.replica.Peek) }
		}
		return state, err
	}
	n, err := begin(d)
	if err != nil {
		return nil, err
	}
	return &Table[V]{n, d}, nil
}

// Snapshot returns the latest state. A move is Pending from the moment that Play returns.
func (t *Table[V]) Snapshot() Snapshot[V] {
	s := t.driver.published.Load()
	snapshot := s.Snapshot
	snapshot.Pending = s.Pending || s.moves < t.driver.asked.Load() && !s.Ended
	return snapshot
}

// Play makes a move, which shows the private cards at the positions in open. It
// never blocks.
func (t *Table[V]) Play(move []byte, open ...int) {
	d, move, open := t.driver, slices.Clone(move), slices.Clone(open)
	d.asked.Add(1)
	if !t.Do(func(now time.Duration) { d.moves, d.next.Refused = d.moves+1, d.replica.Submit(now, move, open) }) {
		d.asked.Add(-1)
	}
}

// gameDriver is the Driver of every Game.
type gameDriver[V any] struct {
	setup   []byte
	newGame game.Factory
	machine game.Machine // nil until a joiner has the table's setup
	view    func(self int) V
	replica *consensus.Replica
	resumed bool
	begun   bool  // somebody has moved
	moves   int64 // the calls of Play that have been run
	next    Snapshot[V]

	asked     atomic.Int64 // the calls of Play
	published atomic.Pointer[published[V]]
}

type published[V any] struct {
	Snapshot[V]
	moves int64
}

func (d *gameDriver[V]) begin(cfg consensus.Config, begin makeReplica) (_ *consensus.Replica, err error) {
	cfg.Game, cfg.OnStep = d.newGame, func(s consensus.Step) { d.begun = d.begun || len(s.Body) > 0 }
	d.machine, d.begun, d.next = nil, false, Snapshot[V]{}
	d.replica, err = begin(cfg)
	return d.replica, err
}

func (d *gameDriver[V]) Open(cfg consensus.Config, name string) (*consensus.Replica, error) {
	return d.begin(cfg, func(c consensus.Config) (*consensus.Replica, error) { return consensus.Open(c, name, d.setup) })
}

func (d *gameDriver[V]) Join(cfg consensus.Config, table consensus.ID, via consensus.Key, watch bool) (*consensus.Replica, error) {
	d.resumed = false
	return d.begin(cfg, func(c consensus.Config) (*consensus.Replica, error) { return consensus.Join(c, table, via, watch) })
}

func (d *gameDriver[V]) Resume(cfg consensus.Config) (*consensus.Replica, error) {
	d.resumed = true
	return d.begin(cfg, consensus.Resume)
}

func (d *gameDriver[V]) Flush(now time.Duration) ([]consensus.Packet, time.Duration) {
	return d.replica.Flush(now)
}

func (d *gameDriver[V]) Version() uint64 { return d.replica.Version() + uint64(d.moves) }

func (d *gameDriver[V]) Progress(time.Duration) Progress {
	s, phase := &d.next, Lobby
	s.Link, s.Pending = d.replica.Info(), len(d.replica.Pending()) > 0
	if len(d.replica.TakeVoid()) > 0 {
		s.Refused = errors.New("your move did not reach the table, and does not count")
	}
	if d.machine != nil {
		s.View, s.Race = d.view(s.Link.Self), d.machine.Race()
		if !s.Ready && s.Err == nil {
			s.Ready, s.Err = d.seated(s.Link)
		}
		if d.machine.Finished() > 0 {
			phase = Over
		} else if d.begun {
			phase = Playing
		}
	}
	s.Err = cmp.Or(s.Err, s.Link.Halted)
	return Progress{Link: s.Link, Ready: s.Ready, Err: s.Err, Pending: s.Pending, Phase: phase, Name: s.Link.Name, Seats: len(members(s.Link))}
}

func (d *gameDriver[V]) seated(link consensus.Info) (bool, error) {
	returner, mayReturn := d.machine.(game.Returner)
	mayReturn = mayReturn && link.Self >= 0 && returner.MayReturn(link.Self)
	switch {
	case d.replica.Watching():
		return link.CaughtUp, nil
	case link.Self >= 0 && link.Peers[link.Self].Status <= game.Away:
		back := link.Peers[link.Self].Status == game.Present && link.CaughtUp && (!d.resumed || !link.Frozen)
		return back || len(link.Waiting) > 0, nil
	case !link.CaughtUp:
	case d.resumed && d.machine.Finished() > 0:
		return true, nil // there is a result to show and to save
	case ownStatus(link) == game.Out:
		return false, errors.New("you were put out of that table")
	case len(members(link)) == 0:
		return false, errors.New("everyone has left that table")
	case d.machine.Room() <= 0 && !mayReturn:
		return false, errors.New("that table has no free seat")
	}
	return false, nil
}

func (d *gameDriver[V]) Publish(_ time.Duration, status Status) {
	d.next.Status = status
	d.published.Store(&published[V]{d.next, d.moves})
}
