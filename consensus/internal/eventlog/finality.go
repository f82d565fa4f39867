package eventlog

import (
	"slices"

	"lanset/consensus/internal/wire"
)

// Status is a decoded status with the bytes that it travels as.
type Status struct {
	wire.Status
	Item    wire.Item
	Encoded []byte
	// Matched means that its digest fits our chains. We then hold all that its
	// author had written by then, and the same version of each event.
	Matched bool
}

// findStatus returns where a peer's status is in Statuses, or where it would go.
//
//course:write
func (g *Log) findStatus(peer int) (int, bool) {
	return slices.BinarySearchFunc(g.Statuses, peer, func(s *Status, peer int) int { return s.Author - peer })
}

// Status returns a peer's latest status, or nil.
//
//course:write
func (g *Log) Status(peer int) *Status {
	if i, ok := g.findStatus(peer); ok {
		return g.Statuses[i]
	}
	return nil
}

// SetStatus keeps a status in place of its author's last. That one is first tried with
// match, since it may be the only one that fits our chains for some time.
//
//course:write
func (g *Log) SetStatus(s *Status) {
	if i, ok := g.findStatus(s.Author); ok {
		g.match(g.Statuses[i]) // it may be the only one that we can match for some time
		g.Statuses[i] = s
	} else {
		g.Statuses = slices.Insert(g.Statuses, i, s)
	}
}

// Digest names the first counts[slot] events of each chain, or reports false unless there
// is a count for each chain and we hold that many. It is wire.Sum of "heads" and one
// string of bytes: the hash of each chain's Head at its count, in turn.
//
//course:write
func (g *Log) Digest(counts []int) (wire.Hash, bool) {
	if len(counts) != len(g.Chains) {
		return wire.Hash{}, false
	}
	heads := make([]byte, 0, len(counts)*len(wire.Hash{}))
	for slot, c := range g.Chains {
		if counts[slot] > len(c.Events) {
			return wire.Hash{}, false
		}
		head := c.Head(counts[slot])
		heads = append(heads, head.Hash[:]...)
	}
	return wire.Sum("heads", heads), true
}

// match makes a status Matched, and what its author's chain acknowledges, once its digest
// fits our chains. A status of a peer that is not present counts for nothing. Nor does a
// promise: its author is frozen, and what it counts can no longer become final.
//
//course:write
func (g *Log) match(s *Status) {
	if s.Matched || s.Promised > 0 || g.Of(s.Author) == nil {
		return
	}
	if digest, ok := g.Digest(s.Counts); ok && digest == s.Digest {
		s.Matched, g.Of(s.Author).acknowledges = true, s
	}
}

// Witness returns a peer's status on whose strength the latest event became final, or
// nil. If the peer then writes an earlier event, that status is the proof.
func (g *Log) Witness(peer int) *Status { return g.Of(peer).witness }

// WaitsFor lists, in order, the present peers that have not acknowledged an event, its
// author among them. To acknowledge it, a peer counts it in a matched status whose time,
// More.Time, is no earlier than the event's.
//
//course:write
func (g *Log) WaitsFor(e *Event) []int {
	peers, author := make([]int, 0, len(g.Chains)), g.Slot(e.Author)
	for _, c := range g.Chains {
		if s := c.acknowledges; s == nil || s.Counts[author] < e.Seq || s.More.Time().Before(e.Time) {
			peers = append(peers, c.Peer)
		}
	}
	return peers
}

// NextFinal tries to match every status. It then returns the earliest pending event if it
// waits for nobody, or else nil. No earlier one can then be on its way. With an event, what
// each chain acknowledges becomes its witness.
//
//course:write
func (g *Log) NextFinal() *Event {
	for _, s := range g.Statuses {
		g.match(s)
	}
	if e := g.First(nil); e != nil && len(g.WaitsFor(e)) == 0 {
		for _, c := range g.Chains {
			c.witness = c.acknowledges
		}
		return e
	}
	return nil
}
