package repair

import (
	"fmt"

	"lanset/consensus/internal/author"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/journal"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/wire"
)

// Archive finds closed epochs in the journal. Only the one used last is kept in
// memory, so a table's footprint does not grow with its history.
type Archive struct {
	peer    author.Peer
	offsets []int64 // where each epoch begins in the journal, the open one included
	entries []entry

	log      *eventlog.Log
	decision []byte
}

type entry struct {
	table   ledger.ID
	present []int
}

// NewArchive takes the offset at which the first epoch begins.
func NewArchive(peer author.Peer, start int64) *Archive {
	return &Archive{peer: peer, offsets: []int64{start}}
}

// Add takes an epoch that has just closed, and whose decision ends at an offset.
func (a *Archive) Add(log *eventlog.Log, present []int, d *ledger.Decision, end int64) {
	a.offsets, a.entries = append(a.offsets, end), append(a.entries, entry{log.Table, present})
	a.log, a.decision = log.Trim(d.Value.Cut), d.Item.Encode()
}

// unread is how many bytes of the journal it would take to load an epoch.
func (a *Archive) unread(number uint64) int64 {
	if number == a.log.Epoch {
		return 0
	}
	return a.offsets[number+1] - a.offsets[number]
}

// Load returns a closed epoch's decided events, and its encoded decision.
func (a *Archive) Load(number uint64) (*eventlog.Log, []byte, error) {
	if number == a.log.Epoch {
		return a.log, a.decision, nil
	}
	records, err := a.peer.Journal.Read(a.offsets[number], a.offsets[number+1])
	if err != nil {
		return nil, nil, err
	}
	table := a.entries[number].table
	log := a.peer.Ledger.NewLog(table, number, a.entries[number].present)
	for item := range wire.Items(records) {
		var d wire.Decision
		var v wire.Value
		if e, err := eventlog.OpenEvent(item, table); err == nil && log.Of(e.Author) != nil {
			log.Of(e.Author).Add(e)
		} else if item.Open(&d) == nil && d.Value.Open(&v) == nil && len(v.Cut) == len(log.Chains) && log.Reach(v.Cut) {
			a.log, a.decision = log.Trim(v.Cut), item.Encode()
			return a.log, a.decision, nil
		}
	}
	return nil, nil, fmt.Errorf("%w: epoch %d is incomplete", journal.ErrDamaged, number)
}
