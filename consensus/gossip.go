package consensus

import (
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// TakeGossip returns, once, packets to pass to a few peers chosen at random, as
// a gossip protocol does. Each holds one move: ours or another's when we first
// hold it, and again for as long as it is not final. Call it after Flush.
// Whoever gets such a packet hands it to Receive like any other.
//
// Gossip is a second road beside the direct send. A caller may ignore it.
func (r *Replica) TakeGossip() [][]byte {
	packets := r.gossiper.packets
	r.gossiper.packets = nil
	return packets
}

// gossiper picks the moves to gossip. It runs after the reporter, so our own are
// on the disk.
type gossiper struct {
	*local
	packets  [][]byte
	deadline time.Duration
}

func (g *gossiper) NextDeadline() time.Duration { return g.deadline }

func (g *gossiper) run() {
	g.deadline = timing.Never
	// At a table of two there is nobody to pass a move on.
	if !g.playing() || !g.running() || len(g.ledger.present) < 3 {
		return
	}
	for _, c := range g.ledger.log.Chains {
		for _, e := range filter(c.Pending(), (*eventlog.Event).IsMove) {
			if g.now >= e.GossipAt {
				e.GossipAt = g.now + gossipEvery
				packets := wire.Pack(wire.Header{Table: wire.Tag(g.table[:]), From: g.key}, [][]byte{e.Encoded})
				if len(packets) == 1 && len(g.packets) < maxGossip {
					g.packets = append(g.packets, packets[0])
				}
			}
			g.deadline = min(g.deadline, e.GossipAt)
		}
	}
}
