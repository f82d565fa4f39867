package consensus

import (
	"fmt"

	"lanset/consensus/internal/wire"
)

// archive finds closed epochs in the journal. Only the one used last is kept in
// memory, so a table's footprint does not grow with its history.
type archive struct {
	start   int64 // where the first epoch begins in the journal
	entries []archiveEntry
	cached  *closed
}

type archiveEntry struct {
	table   ID
	present []int
	end     int64
}

// closed is an epoch's decided events and its encoded decision.
type closed struct {
	log      *eventLog
	decision []byte
}

func (a *archive) add(log *eventLog, present []int, d *decision, end int64) {
	a.entries = append(a.entries, archiveEntry{table: log.table, present: present, end: end})
	a.cached = trim(log, d.value.Cut, d.item)
}

// trim copies a log up to a cut that it has reached.
func trim(log *eventLog, cut []wire.Head, decision wire.Item) *closed {
	trimmed := &eventLog{table: log.table, epoch: log.epoch}
	for slot, c := range log.chains {
		trimmed.chains = append(trimmed.chains, &chain{peer: c.peer, key: c.key, events: c.events[:cut[slot].Count]})
	}
	return &closed{log: trimmed, decision: decision.Encode()}
}

// unread is how many bytes of the journal it would take to load an epoch.
func (a *archive) unread(number uint64) int64 {
	switch number {
	case a.cached.log.epoch:
		return 0
	case 0:
		return a.entries[0].end - a.start
	}
	return a.entries[number].end - a.entries[number-1].end
}

func (r *Replica) closedEpoch(number uint64) (*closed, error) {
	a := &r.archive
	entry, size := a.entries[number], a.unread(number)
	if size == 0 {
		return a.cached, nil
	}
	records, err := r.journal.Read(entry.end-size, entry.end)
	if err != nil {
		return nil, err
	}
	log := newEventLog(entry.table, number, entry.present, r.ledger.roster)
	for item := range wire.Items(records) {
		var d wire.Decision
		var v wire.Value
		if e, err := openEvent(item, entry.table); err == nil && log.of(e.Author) != nil {
			log.of(e.Author).add(e)
		} else if item.Open(&d) == nil && d.Value.Open(&v) == nil && len(v.Cut) == len(log.chains) && log.reach(v.Cut) {
			a.cached = trim(log, v.Cut, item)
			return a.cached, nil
		}
	}
	return nil, fmt.Errorf("%w: epoch %d is incomplete", ErrDamaged, number)
}

// inOrder returns the events in their final order.
func (c *closed) inOrder() []*event {
	var events []*event
	for e := c.log.first(nil); e != nil; e = c.log.first(nil) {
		c.log.settle(e)
		events = append(events, e)
	}
	for _, chain := range c.log.chains {
		chain.applied = 0
	}
	return events
}
