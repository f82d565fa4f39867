// Package eventlog holds one epoch's events: each author's [Chain], the one order
// of them all, the Lamport [Clock] that stamps them, and the statuses that say
// when one is final. It knows no game, and sends and stores nothing.
package eventlog

import (
	"slices"

	"lanset/consensus/internal/wire"
)

// Log is one epoch's events and statuses. A cut is one head for each chain.
type Log struct {
	Table  wire.Hash
	Epoch  uint64
	Chains []*Chain // one for each present peer; a chain's index is its slot
	Finals int      // how many events are final
	// Statuses has the latest of each peer, in the peers' order. Ours is the last
	// that we sent.
	Statuses []*Status

	last *Event // the latest final event
}

// Slot returns -1 for a peer that is not present.
func (g *Log) Slot(peer int) int {
	return slices.IndexFunc(g.Chains, func(c *Chain) bool { return c.Peer == peer })
}

// Of returns a peer's chain, or nil if it is not present.
func (g *Log) Of(peer int) *Chain {
	if slot := g.Slot(peer); slot >= 0 {
		return g.Chains[slot]
	}
	return nil
}

// Pending yields the events that are held but not final, chain by chain.
func (g *Log) Pending(yield func(*Event) bool) {
	for _, c := range g.Chains {
		for _, e := range c.Pending() {
			if !yield(e) {
				return
			}
		}
	}
}

// AnyPending reports whether some event that is held but not final passes a test.
func (g *Log) AnyPending(test func(*Event) bool) bool {
	return slices.ContainsFunc(g.Chains, func(c *Chain) bool { return slices.ContainsFunc(c.Pending(), test) })
}

// Holds reports whether we hold every event of a cut, on whatever branch.
func (g *Log) Holds(cut []wire.Head) bool {
	for slot, c := range g.Chains {
		if _, _, ok := c.branch(cut[slot]); !ok {
			return false
		}
	}
	return true
}

// Reach is Holds, and also has each chain change over to the cut's branch.
func (g *Log) Reach(cut []wire.Head) bool {
	all := true
	for slot, c := range g.Chains {
		all = c.Reach(cut[slot]) && all
	}
	return all
}

// Trim copies the events of a cut that we have reached, with none of them final.
func (g *Log) Trim(cut []wire.Head) *Log {
	trimmed := &Log{Table: g.Table, Epoch: g.Epoch}
	for slot, c := range g.Chains {
		trimmed.Chains = append(trimmed.Chains, &Chain{Peer: c.Peer, Key: c.Key, Events: c.Events[:cut[slot].Count]})
	}
	return trimmed
}
