package consensus

import (
	"bytes"
	"encoding/binary"
	"slices"

	"lanset/consensus/internal/wire"
)

// eventLog is one epoch's chains, one for each present peer. A chain's index
// is its slot.
type eventLog struct {
	table  ID
	epoch  uint64
	chains []*chain
	last   *event // the latest final event
}

func newEventLog(table ID, epoch uint64, present []int, members roster) *eventLog {
	log := &eventLog{table: table, epoch: epoch}
	for _, peer := range present {
		log.chains = append(log.chains, &chain{peer: peer, key: members[peer].key})
	}
	return log
}

// slot returns -1 for a peer that is not present.
func (g *eventLog) slot(peer int) int {
	return slices.IndexFunc(g.chains, func(c *chain) bool { return c.peer == peer })
}

// of returns nil for a peer that is not present.
func (g *eventLog) of(peer int) *chain {
	if slot := g.slot(peer); slot >= 0 {
		return g.chains[slot]
	}
	return nil
}

func (g *eventLog) forked() bool {
	return slices.ContainsFunc(g.chains, func(c *chain) bool { return c.fork != nil })
}

// before orders events by time. A tie goes by a hash that neither author can
// steer without giving up the tie.
func (g *eventLog) before(a, b *event) bool {
	if a.Time != b.Time {
		return a.Time.Before(b.Time)
	}
	when := binary.BigEndian.AppendUint64(nil, g.epoch)
	when = binary.BigEndian.AppendUint64(when, uint64(a.Time.Race))
	when = binary.BigEndian.AppendUint64(when, uint64(a.Time.Tick))
	x, y := wire.Sum("tie", when, g.of(a.Author).key[:]), wire.Sum("tie", when, g.of(b.Author).key[:])
	return bytes.Compare(x[:], y[:]) < 0
}

// backdated reports whether an event would come before one that is final.
func (g *eventLog) backdated(e *event) bool { return g.last != nil && g.before(e, g.last) }

// first returns the earliest event that is not final, within a cut if given one.
func (g *eventLog) first(cut []wire.Head) *event {
	var first *event
	for slot, c := range g.chains {
		if c.applied == len(c.events) || cut != nil && c.applied >= cut[slot].Count {
			continue
		}
		if e := c.events[c.applied]; first == nil || g.before(e, first) {
			first = e
		}
	}
	return first
}

// settle marks the event that first returned as final.
func (g *eventLog) settle(e *event) {
	g.of(e.Author).applied++
	g.last = e
}

// reach reports whether we hold every event of a cut.
func (g *eventLog) reach(cut []wire.Head) bool {
	all := true
	for slot, c := range g.chains {
		all = c.reach(cut[slot]) && all
	}
	return all
}

// continues reports whether a cut that we have reached begins with exactly the
// events that are final here.
func (g *eventLog) continues(cut []wire.Head) bool {
	for slot, c := range g.chains {
		if cut[slot].Count < c.applied {
			return false
		}
	}
	next := g.first(cut)
	return next == nil || !g.backdated(next)
}

// digest hashes the heads at some counts, if we hold that many.
func (g *eventLog) digest(counts []int) (wire.Hash, bool) {
	if len(counts) != len(g.chains) {
		return wire.Hash{}, false
	}
	heads := make([]byte, 0, len(counts)*len(wire.Hash{}))
	for slot, c := range g.chains {
		if counts[slot] > len(c.events) {
			return wire.Hash{}, false
		}
		head := c.head(counts[slot])
		heads = append(heads, head[:]...)
	}
	return wire.Sum("heads", heads), true
}

// matches reports whether we hold just the events that a status acknowledges.
func (g *eventLog) matches(s *status) bool {
	digest, ok := g.digest(s.Counts)
	return ok && digest == s.Digest
}
