package sim

import (
	"cmp"
	"math/rand/v2"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
)

// Game is any game's rules, with a way to play it.
type Game struct {
	New   game.Factory
	Setup []byte
	// Play returns the move that a player makes now, or nil, and the positions of
	// any private cards that it shows. Each present peer with no move on its way is
	// asked about twenty times a simulated second.
	Play func(Turn) (move []byte, open []int)
	// Check, if set, is what must hold of the game after every step.
	Check func(game.Machine) error
	// MinPeers is how many the game needs to its end, if one is not enough. Nobody
	// leaves for good, or cheats, where that would leave fewer.
	MinPeers int
}

// Turn is what a simulated player can see.
type Turn struct {
	Machine game.Machine // to read
	Self    int          // this peer's number
	Peek    game.Peek
	Random  *rand.Rand // follows from the seed
}

// RunGame plays any game under the simulator's faults, until its Finished is 1 for
// every peer. Config.Mode is not used. An error says which check failed.
func RunGame(cfg Config, g Game) (Report, error) {
	w := newWorld(cfg.Seed, cfg.Log)
	w.game, w.storm.needed = &anyGame{Game: g, w: w}, g.MinPeers
	cfg.Peers = cmp.Or(cfg.Peers, max(2, g.MinPeers)+int(cfg.Seed%3))
	return w.play(cfg, supervisor{gathers: true, games: 1, patience: stuckAfter})
}

// anyGame installs a Game.
type anyGame struct {
	Game
	w    *world
	snap bool // every move is a claim
}

func (g *anyGame) audit(machine game.Machine) error {
	if g.Check == nil {
		return nil
	}
	return g.Check(machine)
}

// config keeps the machine that it builds in p.
func (g *anyGame) config(p *player, onStep func(consensus.Step, game.Machine)) consensus.Config {
	return consensus.Config{
		Game: func(setup []byte) (_ game.Machine, err error) {
			p.machine, err = g.New(setup)
			return p.machine, err
		},
		OnStep: func(step consensus.Step) { onStep(step, p.machine) },
	}
}

func (g *anyGame) start(n *node, begin func(consensus.Config) (*consensus.Replica, error)) (_ program, err error) {
	p := &player{n: n, play: g.Play}
	cfg := g.config(p, n.stepped)
	cfg.Name, cfg.Secret, cfg.Disk = n.name, n.secret, n.disk
	p.Replica, err = begin(cfg)
	return p, err
}

func (g *anyGame) open(n *node) (program, error) {
	return g.start(n, func(cfg consensus.Config) (*consensus.Replica, error) {
		return consensus.Open(cfg, "simulation", g.Setup)
	})
}

func (g *anyGame) join(n *node, id consensus.ID, via consensus.Key, watch bool) (program, error) {
	return g.start(n, func(cfg consensus.Config) (*consensus.Replica, error) { return consensus.Join(cfg, id, via, watch) })
}

func (g *anyGame) resume(n *node) (program, error) { return g.start(n, consensus.Resume) }

func (g *anyGame) verify(transcript []byte) (consensus.Summary, error) {
	cfg := g.config(&player{}, func(step consensus.Step, machine game.Machine) { g.w.checks.check("the transcript", step, machine) })
	return consensus.Verify(transcript, cfg.Game, cfg.OnStep)
}

// player is one peer of a Game.
type player struct {
	*consensus.Replica
	n       *node
	machine game.Machine
	play    func(Turn) ([]byte, []int)
	thinkAt time.Duration
}

func (p *player) Flush(now time.Duration) ([]consensus.Packet, time.Duration) {
	if p.play == nil {
		return p.Replica.Flush(now)
	}
	if now >= p.thinkAt {
		p.thinkAt = now + p.n.w.between(time.Millisecond, 100*time.Millisecond)
		p.fidget()
	}
	packets, wake := p.Replica.Flush(now)
	return packets, min(wake, p.thinkAt)
}

func (p *player) fidget() {
	p.TakeVoid()
	s := p.standing()
	if p.play == nil || !s.ready || s.watching || s.Frozen || len(p.Pending()) > 0 {
		return
	}
	if move, open := p.play(Turn{Machine: p.machine, Self: s.Self, Peek: p.Peek, Random: p.n.w.random}); move != nil {
		// A move that is refused or void is made again, if the player still wants to.
		_ = p.Submit(p.n.clock(), move, open)
		p.n.flushIn(0)
	}
}

func (p *player) carryOn() {
	_ = p.CarryOn(p.n.clock(), false) // refused unless the table is paused
	p.n.flushIn(0)
}

func (p *player) standing() standing {
	s := standing{Info: p.Info(), watching: p.Watching()}
	seated := s.Self >= 0 && s.Peers[s.Self].Status != game.Left
	s.ready = s.CaughtUp && (s.watching || seated)
	s.refused = s.CaughtUp && !s.ready && (p.machine.Room() == 0 || deserted(s.Peers))
	return s
}
