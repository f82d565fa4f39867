package eventlog

import (
	"slices"
	"time"

	"lanset/consensus/internal/list"
	"lanset/consensus/internal/wire"
)

// An event's weight is 1, plus 1 for each whole KiB. These bound one chain, so a
// peer holds at most 1 MiB of each author, however long the table lasts.
const (
	// MaxWeight is the most that is kept, and HonestWeight the most that an honest
	// peer writes before it waits for the next epoch.
	MaxWeight    = 1024
	HonestWeight = MaxWeight * 3 / 4
	// MaxLoose events may wait for a gap in their chain to fill.
	MaxLoose = 256
)

// Event is a decoded event with the bytes that it travels as.
type Event struct {
	wire.Event
	Item    wire.Item
	Encoded []byte
	Hash    wire.Hash
	Arrived time.Duration // when this peer first held it
	Direct  bool          // it came straight from its author
}

// OpenEvent decodes an event. It does not check the signature.
func OpenEvent(item wire.Item, table wire.Hash) (*Event, error) {
	e := &Event{Item: item, Encoded: item.Encode(), Hash: item.Hash(table)}
	return e, item.Open(&e.Event)
}

// Weight is what an event counts for against its author's bounds.
func Weight(e *wire.Event) int { return 1 + (len(e.Body)+len(e.Proof))>>10 }

// IsMove tells a move from a timer, a remark or a step of a deal.
func (e *Event) IsMove() bool { return e.Decides() && len(e.Body) > 0 }

// Decides reports whether the event can settle a race. A timer can, as a move can: it may
// ring a bell, or end the delay of a rival's claim.
func (e *Event) Decides() bool { return !e.Deal && e.More.Late == nil }

// Chain is one author's events in one epoch. Only its methods change it.
type Chain struct {
	Peer int
	Key  wire.Key

	Events []*Event // linked by their hashes, from seq 1
	Loose  []*Event // past a gap, or on another branch of a fork
	Weight int      // of both
	Fork   []*Event // the earliest two events found with one seq

	Final              int // how many of Events are final
	Acked, AckedWeight int // how many we have acknowledged, and their weight

	// The author's latest status that matches our chains, and the one that did when the
	// latest event became final.
	acknowledges, witness *Status
}

// Head names the first count events.
func (c *Chain) Head(count int) wire.Head {
	if count == 0 {
		return wire.Head{}
	}
	return wire.Head{Count: count, Hash: c.Events[count-1].Hash}
}

// Pending returns the events that are not yet final.
func (c *Chain) Pending() []*Event { return c.Events[c.Final:] }

// Continues reports whether an event is the next of the chain.
func (c *Chain) Continues(e *Event) bool {
	return e.Seq == len(c.Events)+1 && e.Prev == c.Head(len(c.Events)).Hash
}

func (c *Chain) has(e *Event) bool {
	return e.Seq <= len(c.Events) && c.Head(e.Seq).Hash == e.Hash || c.looseBy(e.Hash) != nil
}

func (c *Chain) looseBy(hash wire.Hash) *Event {
	return list.Find(c.Loose, func(e *Event) bool { return e.Hash == hash })
}

// Wants reports whether an event is new and within the author's bounds.
func (c *Chain) Wants(e *Event) bool {
	switch weight := c.Weight + Weight(&e.Event); {
	case c.has(e):
		return false
	case e.Seq <= len(c.Events) && c.Fork == nil:
		return true // there is always room for the first proof of a fork
	case c.Continues(e):
		return weight <= MaxWeight
	default:
		// Loose events get less room, so that they cannot crowd out the missing one.
		return len(c.Loose) < MaxLoose && weight <= HonestWeight
	}
}

// Add keeps an event, in whatever order it comes. A repeat changes nothing.
func (c *Chain) Add(e *Event) {
	if c.has(e) {
		return
	}
	c.Weight += Weight(&e.Event)
	c.Loose = append(c.Loose, e)
	for i := slices.IndexFunc(c.Loose, c.Continues); i >= 0; i = slices.IndexFunc(c.Loose, c.Continues) {
		c.Events = append(c.Events, c.Loose[i])
		c.Loose = slices.Delete(c.Loose, i, i+1)
	}
	for _, e := range c.Loose {
		if e.Seq <= len(c.Events) && (c.Fork == nil || e.Seq < c.Fork[0].Seq) {
			c.Fork = []*Event{c.Events[e.Seq-1], e}
		}
	}
}

// Acknowledge counts the next event as acknowledged.
func (c *Chain) Acknowledge() {
	c.AckedWeight += Weight(&c.Events[c.Acked].Event)
	c.Acked++
}

// Polluted reports whether the author has sent what no honest one does. That may
// leave no room for the events that we need.
func (c *Chain) Polluted() bool { return c.Fork != nil || c.Weight > HonestWeight }

// Rewind forgets all that is not final.
func (c *Chain) Rewind() {
	c.Events, c.Loose, c.Fork = slices.Clone(c.Events[:c.Final]), nil, nil
	c.Acked, c.Weight = min(c.Acked, c.Final), 0
	for _, e := range c.Events {
		c.Weight += Weight(&e.Event)
	}
}

// branch returns the loose events that lead from the chain to a head, and how many of
// the chain's own come before them. It reports false if some are missing, or would
// replace a final event.
func (c *Chain) branch(head wire.Head) (events []*Event, from int, ok bool) {
	for head.Count > len(c.Events) || c.Head(head.Count) != head {
		e := c.looseBy(head.Hash)
		if e == nil || e.Seq != head.Count {
			return nil, 0, false
		}
		events = slices.Insert(events, 0, e)
		head = wire.Head{Count: e.Seq - 1, Hash: e.Prev}
	}
	return events, head.Count, len(events) == 0 || head.Count >= c.Final
}

// Reach reports whether the chain leads to a head. If the head lies on another
// branch of a fork, and we hold all of that branch, the chain changes over.
func (c *Chain) Reach(head wire.Head) bool {
	branch, from, ok := c.branch(head)
	if ok && len(branch) > 0 {
		c.Loose = slices.DeleteFunc(c.Loose, func(e *Event) bool { return slices.Contains(branch, e) })
		c.Loose = append(c.Loose, c.Events[from:]...)
		c.Events = append(c.Events[:from:from], branch...)
		c.Acked = min(c.Acked, from)
	}
	return ok
}
