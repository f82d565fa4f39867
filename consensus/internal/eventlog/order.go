package eventlog

import (
	"bytes"
	"encoding/binary"
	"time"

	"lanset/consensus/internal/wire"
)

// Clock is the Lamport clock. It reads as the race on this screen and how long
// it has been there, so an event's time is its player's reaction time.
type Clock struct {
	Race   int
	Zero   time.Duration // the local time of tick 0
	Jumped time.Duration // how far Merge has moved it in this race
	Last   wire.Time     // the latest time written or acknowledged
}

// At is what the clock reads at a local time: its race, and the microseconds since Zero.
//
//course:write
func (c *Clock) At(now time.Duration) wire.Time {
	return wire.Time{Race: c.Race, Tick: (now - c.Zero).Microseconds()}
}

// Stamp returns the time for an event that was made at t, which becomes Last. That is t
// itself if it is later than Last, and otherwise one tick after Last.
//
//course:write
func (c *Clock) Stamp(t wire.Time) wire.Time {
	if !c.Last.Before(t) {
		t = wire.Time{Race: c.Last.Race, Tick: c.Last.Tick + 1}
	}
	c.Last = t
	return t
}

// Merge puts the clock past an event that is being acknowledged: no later stamp may come
// before t. If the clock reads earlier than t, it jumps so that it reads t's tick now. Its
// race stays, and the jump is added to Jumped.
//
//course:write
func (c *Clock) Merge(now time.Duration, t wire.Time) {
	if c.Last.Before(t) {
		c.Last = t
	}
	if c.At(now).Before(t) {
		c.Jumped += c.Reaches(t) - now
		c.Zero = now - t.Elapsed()
	}
}

// Reaches returns the local time at which the clock passes a time in its race.
//
//course:write
func (c *Clock) Reaches(t wire.Time) time.Duration { return c.Zero + t.Elapsed() }

// Compare is the one order of an epoch's events: it returns -1 if a comes first, and 1 if
// b does. They go by time, and in a tie the lower lot comes first.
//
//course:write
func (g *Log) Compare(a, b *Event) int {
	if a.Time != b.Time {
		return a.Time.Compare(b.Time)
	}
	x, y := g.lot(a), g.lot(b)
	return bytes.Compare(x[:], y[:])
}

// lot settles a tie. Neither author can steer it without giving up the tie.
func (g *Log) lot(e *Event) wire.Hash {
	stamp := binary.BigEndian.AppendUint64(nil, g.Epoch)
	stamp = binary.BigEndian.AppendUint64(stamp, uint64(e.Time.Race))
	stamp = binary.BigEndian.AppendUint64(stamp, uint64(e.Time.Tick))
	return wire.Sum("tie", stamp, g.Of(e.Author).Key[:])
}

// Backdated reports whether an event would come before the last one that is final.
//
//course:write
func (g *Log) Backdated(e *Event) bool { return g.last != nil && g.Compare(e, g.last) < 0 }

// First returns the earliest event that is not final, or nil. A chain's events are in order
// already. Given a cut, it looks only at the first Count events of each chain.
//
//course:write
func (g *Log) First(cut []wire.Head) *Event {
	var first *Event
	for slot, c := range g.Chains {
		if c.Final == len(c.Events) || cut != nil && c.Final >= cut[slot].Count {
			continue
		}
		if e := c.Events[c.Final]; first == nil || g.Compare(e, first) < 0 {
			first = e
		}
	}
	return first
}

// Settle marks the event that First returned as final: its chain and the log each count
// one more, and it is the last.
//
//course:write
func (g *Log) Settle(e *Event) {
	g.Of(e.Author).Final++
	g.Finals++
	g.last = e
}

// Covers reports whether a cut is long enough to hold every final event.
//
//course:write
func (g *Log) Covers(cut []wire.Head) bool {
	for slot, c := range g.Chains {
		if cut[slot].Count < c.Final {
			return false
		}
	}
	return true
}

// Continues reports whether a cut that we have reached begins with exactly the events
// that are final here: it covers them, and its next event is not backdated.
//
//course:write
func (g *Log) Continues(cut []wire.Head) bool {
	next := g.First(cut)
	return g.Covers(cut) && (next == nil || !g.Backdated(next))
}

// Ordered returns every event, final or not, in the order in which they become final. It
// changes nothing.
//
//course:write
func (g *Log) Ordered() (events []*Event) {
	unsettled := &Log{Epoch: g.Epoch}
	for _, c := range g.Chains {
		unsettled.Chains = append(unsettled.Chains, &Chain{Peer: c.Peer, Key: c.Key, Events: c.Events})
	}
	for e := unsettled.First(nil); e != nil; e = unsettled.First(nil) {
		unsettled.Settle(e)
		events = append(events, e)
	}
	return events
}
