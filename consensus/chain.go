package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/wire"
)

// event is a decoded event with the bytes that it travels as.
type event struct {
	wire.Event
	item     wire.Item
	encoded  []byte
	hash     wire.Hash
	arrived  time.Duration
	gossipAt time.Duration
}

func openEvent(item wire.Item, table ID) (*event, error) {
	e := &event{item: item}
	if err := item.Open(&e.Event); err != nil {
		return nil, err
	}
	e.encoded, e.hash = item.Encode(), item.Hash(table)
	return e, nil
}

func (e *event) weight() int { return weigh(len(e.Body) + len(e.Proof)) }

func weigh(size int) int { return 1 + size>>10 }

func (e *event) isMove() bool { return !e.Deal && len(e.Body) > 0 }

func (e *event) label() string {
	switch {
	case e.Deal:
		return deal.Label(e.Body)
	case e.isMove():
		return "move"
	}
	return "timer"
}

// chain is one author's events in one epoch.
type chain struct {
	peer int
	key  Key

	events []*event // linked by their hashes, from seq 1
	loose  []*event // past a gap, or on another branch of a fork
	weight int      // of both

	applied     int // events that are final
	acked       int // events that we have acknowledged
	ackedWeight int

	fork []*event // the earliest two events found with one seq
}

// head is the hash of the first count events.
func (c *chain) head(count int) wire.Hash {
	if count == 0 {
		return wire.Hash{}
	}
	return c.events[count-1].hash
}

func (c *chain) has(e *event) bool {
	return e.Seq <= len(c.events) && c.head(e.Seq) == e.hash || c.looseBy(e.hash) != nil
}

// wants reports whether an event is new and within the author's bounds.
func (c *chain) wants(e *event) bool {
	switch {
	case c.has(e):
		return false
	case e.Seq <= len(c.events) && c.fork == nil:
		// There is always room for the first proof of a fork.
		return true
	case e.Seq == len(c.events)+1 && e.Prev == c.head(len(c.events)):
		return c.weight+e.weight() <= maxWeight
	}
	// Loose events get less room, so that they cannot crowd out the missing one.
	return len(c.loose) < maxLoose && c.weight+e.weight() <= honestWeight
}

// polluted reports whether the author has sent what no honest one does. That may
// leave no room for the events that we need.
func (c *chain) polluted() bool { return c.fork != nil || c.weight > honestWeight }

// rewind forgets all that is not final.
func (c *chain) rewind() {
	c.events, c.loose, c.fork = slices.Clone(c.events[:c.applied]), nil, nil
	c.acked, c.weight = min(c.acked, c.applied), 0
	for _, e := range c.events {
		c.weight += e.weight()
	}
}

func (c *chain) looseBy(hash wire.Hash) *event {
	for _, e := range c.loose {
		if e.hash == hash {
			return e
		}
	}
	return nil
}

func (c *chain) add(e *event) {
	// An event stands twice in the journal if it came again after a rewind.
	if c.has(e) {
		return
	}
	c.weight += e.weight()
	c.loose = append(c.loose, e)
	for {
		count := len(c.events)
		i := slices.IndexFunc(c.loose, func(e *event) bool { return e.Seq == count+1 && e.Prev == c.head(count) })
		if i < 0 {
			break
		}
		c.events = append(c.events, c.loose[i])
		c.loose = slices.Delete(c.loose, i, i+1)
	}
	for _, e := range c.loose {
		if e.Seq <= len(c.events) && (c.fork == nil || e.Seq < c.fork[0].Seq) {
			c.fork = []*event{c.events[e.Seq-1], e}
		}
	}
}

// reach reports whether the chain leads to a head. If the head lies on another
// branch of a fork, and we hold all of that branch, the chain changes over.
func (c *chain) reach(head wire.Head) bool {
	var branch []*event
	for head.Count > len(c.events) || c.head(head.Count) != head.Hash {
		e := c.looseBy(head.Hash)
		if e == nil || e.Seq != head.Count {
			return false
		}
		branch = append(branch, e)
		head = wire.Head{Count: e.Seq - 1, Hash: e.Prev}
	}
	if len(branch) == 0 {
		return true
	}
	if head.Count < c.applied {
		return false
	}
	slices.Reverse(branch)
	c.loose = slices.DeleteFunc(c.loose, func(e *event) bool { return slices.Contains(branch, e) })
	c.loose = append(c.loose, c.events[head.Count:]...)
	c.events = append(c.events[:head.Count:head.Count], branch...)
	c.acked = min(c.acked, head.Count)
	return true
}
