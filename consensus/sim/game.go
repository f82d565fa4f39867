package sim

import (
	"cmp"
	"math/rand/v2"
	"time"

	"lanset/consensus/driver"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// Game is any game's rules, with a way to play it.
type Game struct {
	New   game.Factory
	Setup []byte
	// Kind and Version, if set, name the game in its transcript.
	Kind, Version string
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
	Self    int          // this player's seat
	Peek    game.Peek
	Random  *rand.Rand // follows from the seed
}

// RunGame plays any game under the simulator's faults, until its Finished is 1 for
// every peer. Config.Mode is not used. An error says which check failed.
func RunGame(cfg Config, g Game) (Report, error) {
	w := newWorld(cfg.Seed, cfg.Log)
	g.install(w)
	cfg.Peers = cmp.Or(cfg.Peers, max(2, g.MinPeers)+int(cfg.Seed%3))
	w.after(0, func() { w.chatter(100*time.Millisecond/time.Duration(cfg.Peers), endWithin) })
	return w.play(cfg, supervisor{gathers: true, games: 1, patience: stuckAfter})
}

// toolkit is for a node that plays a Game, and is not down.
func (n *node) toolkit() *controls[Turn, driver.Move, string] {
	return n.controls.(*controls[Turn, driver.Move, string])
}

func (g Game) install(w *world) {
	view := func(machine game.Machine, seat int, peek game.Peek) Turn { return Turn{machine, seat, peek, w.random} }
	install(w, driver.Toolkit(seats.Setup{Kind: g.Kind, Version: g.Version, Game: g.Setup}, g.New, view))
	w.fidget, w.checks.audit, w.storm.needed = g.move, g.Check, g.MinPeers
}

// move is made again if it comes to nothing, should the player still want to.
func (g Game) move(n *node) {
	if s := n.toolkit().snapshot(); g.Play != nil && s.MayPlay() && !s.Link.Frozen {
		if body, open := g.Play(s.View); body != nil {
			n.toolkit().act(driver.Move{Body: body, Open: open})
		}
	}
}
