package sim

import (
	"lanset/consensus"
	"lanset/consensus/driver"
)

// install has every node of a world run one game, on the driver that real nodes run.
func install[V, A, N any](w *world, g driver.Game[V, A, N]) {
	w.replay = g.Verify
	w.start = func(n, via *node, watch bool) (err error) {
		var d *driver.Driver[V, A, N]
		cfg := driver.Config{Name: n.player, As: n.as, Secret: n.secret, Disk: n.disk, MustSit: true, OnStep: n.stepped}
		switch {
		case n.key != consensus.Key{}:
			d, err = g.Resume(cfg)
		case via != nil:
			d, err = g.Join(cfg, via.program.Info().ID, via.key, watch)
		default:
			d, err = g.Open(cfg, "simulation")
		}
		if err == nil {
			n.program, n.controls, n.version = d.Peer, &controls[V, A, N]{n, d}, 0
		}
		return err
	}
}

// controls are what a player has of a node's program: its screen and its keys. They are the
// only part that knows the game's types.
type controls[V, A, N any] struct {
	n      *node
	driver *driver.Driver[V, A, N]
}

func (c *controls[V, A, N]) snapshot() driver.Snapshot[V, A, N] {
	return c.driver.Snapshot(c.n.clock())
}

func (c *controls[V, A, N]) do(intent driver.Intent[A]) {
	c.driver.Do(c.n.clock(), intent)
	c.n.flushIn(0)
}

func (c *controls[V, A, N]) act(action A) { c.do(driver.Intent[A]{Action: &action}) }

func (c *controls[V, A, N]) carryOn() { c.do(driver.Intent[A]{CarryOn: true}) }
