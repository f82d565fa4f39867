package consensus

import (
	"fmt"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
)

// archive finds closed epochs in the journal. Only the one used last is kept in
// memory, so a table's footprint does not grow with its history.
type archive struct {
	*local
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
	log      *eventlog.Log
	cut      []wire.Head
	decision []byte
}

func (a *archive) add(log *eventlog.Log, present []int, d *decision, end int64) {
	a.entries = append(a.entries, archiveEntry{table: log.Table, present: present, end: end})
	a.cached = &closed{log.Trim(d.value.Cut), d.value.Cut, d.item.Encode()}
}

// unread is how many bytes of the journal it would take to load an epoch.
func (a *archive) unread(number uint64) int64 {
	switch number {
	case a.cached.log.Epoch:
		return 0
	case 0:
		return a.entries[0].end - a.start
	}
	return a.entries[number].end - a.entries[number-1].end
}

func (a *archive) load(number uint64) (*closed, error) {
	entry, size := a.entries[number], a.unread(number)
	if size == 0 {
		return a.cached, nil
	}
	records, err := a.journal.Read(entry.end-size, entry.end)
	if err != nil {
		return nil, err
	}
	log := a.ledger.roster.newLog(entry.table, number, entry.present)
	for item := range wire.Items(records) {
		var d wire.Decision
		var v wire.Value
		if e, err := eventlog.OpenEvent(item, entry.table); err == nil && log.Of(e.Author) != nil {
			log.Of(e.Author).Add(e)
		} else if item.Open(&d) == nil && d.Value.Open(&v) == nil && len(v.Cut) == len(log.Chains) && log.Reach(v.Cut) {
			a.cached = &closed{log.Trim(v.Cut), v.Cut, item.Encode()}
			return a.cached, nil
		}
	}
	return nil, fmt.Errorf("%w: epoch %d is incomplete", ErrDamaged, number)
}
