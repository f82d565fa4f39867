package consensus

import "lanset/consensus/internal/wire"

// TakeGossip returns, once, packets to pass to a few peers chosen at random, as
// a gossip protocol does. Each holds one move: ours or another's when we first
// hold it, and again for as long as it is not final. Call it after Flush.
// Whoever gets such a packet hands it to Receive like any other.
//
// Gossip is a second road beside the direct send. A caller may ignore it.
func (r *Replica) TakeGossip() [][]byte {
	moves := r.net.gossip
	r.net.gossip = nil
	return moves
}

// gossip queues the moves that are due for it. It follows publish, so our own
// are on the disk. At a table of two there is nobody to pass a move on.
func (r *Replica) gossip() {
	if !r.playing() || !r.running() || len(r.ledger.present) < 3 {
		return
	}
	for _, c := range r.ledger.log.chains {
		for _, e := range c.events[c.applied:] {
			if !e.isMove() || e.weight() > 1 || !r.due(e.gossipAt) {
				continue
			}
			e.gossipAt = r.now + gossipEvery
			r.due(e.gossipAt)
			packets := wire.Pack(wire.Header{Table: wire.Tag(r.table[:]), From: r.key}, [][]byte{e.encoded})
			if len(packets) == 1 && len(r.net.gossip) < maxGossip {
				r.net.gossip = append(r.net.gossip, packets[0])
			}
		}
	}
}
