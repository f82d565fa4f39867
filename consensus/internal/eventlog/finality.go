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

func (g *Log) findStatus(peer int) (int, bool) {
	return slices.BinarySearchFunc(g.Statuses, peer, func(s *Status, peer int) int { return s.Author - peer })
}

// Status returns a peer's latest status, or nil.
func (g *Log) Status(peer int) *Status {
	if i, ok := g.findStatus(peer); ok {
		return g.Statuses[i]
	}
	return nil
}

// SetStatus replaces the status of its author.
func (g *Log) SetStatus(s *Status) {
	if i, ok := g.findStatus(s.Author); ok {
		g.match(g.Statuses[i]) // it may be the only one that we can match for some time
		g.Statuses[i] = s
	} else {
		g.Statuses = slices.Insert(g.Statuses, i, s)
	}
}

// Digest hashes the chains' heads at some counts, if we hold that many events.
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

// match counts a status as its author's acknowledgement, once its digest fits our chains.
// A promise is none: its author is frozen, and what it counts can no longer become final.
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

// WaitsFor lists the present peers that have not acknowledged an event. To do so, a
// peer counts the event in a status whose time is no earlier than the event's.
func (g *Log) WaitsFor(e *Event) []int {
	peers, author := make([]int, 0, len(g.Chains)), g.Slot(e.Author)
	for _, c := range g.Chains {
		if s := c.acknowledges; s == nil || s.Counts[author] < e.Seq || s.More.Time().Before(e.Time) {
			peers = append(peers, c.Peer)
		}
	}
	return peers
}

// NextFinal returns the earliest pending event once every present peer has
// acknowledged it, or nil. No earlier one can then be on its way.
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
