package consensus

import (
	"errors"
	"slices"

	"lanset/consensus/internal/epoch"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/repair"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

var errOut = errors.New("you have been put out of this table")

// found opens the first epoch, from a genesis that ends at an offset of the journal.
func (r *Replica) found(genesis wire.Item, offset int64) error {
	if err := r.ledger.Found(genesis); err != nil {
		return err
	}
	if r.table == (ID{}) {
		r.useTable(r.ledger.ID)
	}
	r.archive = repair.NewArchive(r.peer(), offset)
	r.server = repair.NewServer(r.peer(), r.archive)
	r.beginEpoch(nil, &ledger.Decision{Value: &ledger.Value{}})
	return nil
}

func (r *Replica) useTable(id ID) {
	r.inbox.replies = append(r.inbox.replies, r.outbox.Take()...) // under the ID that they were made for
	r.table, r.outbox = id, wire.Outbox{Header: wire.Header{Table: wire.Tag(id[:]), From: r.key}}
}

// closeEpoch moves on once the epoch is decided and we hold its cut.
func (r *Replica) closeEpoch() bool {
	d, early := r.closer.Decision(), r.inbox.early
	if d == nil || !r.closer.Reach(r.now) {
		return false
	}
	r.journal.Append(d.Item.Encode())
	if r.halt(r.enterNext(d, r.journal.End())); r.halted == nil {
		for _, item := range early {
			r.handle(Key{}, item)
		}
	}
	return true
}

// enterNext applies a decision that ends at an offset of the journal.
func (r *Replica) enterNext(d *ledger.Decision, offset int64) error {
	l := r.ledger
	log, present, own, barred := l.Log, l.Present, l.Own(), l.BarredBy(d.Value)
	if err := l.Close(d.Value); err != nil {
		return err
	}
	r.archive.Add(log, present, d, offset)
	if d.Value.Split && r.table == log.Table {
		r.inbox.oldIDs = append(r.inbox.oldIDs, oldID{r.outbox.Header, log.Epoch, barred})
		r.useTable(l.ID)
	}
	r.beginEpoch(own, d)
	return nil
}

// beginEpoch resets each part. It takes our chain of the last epoch, if we had one.
func (r *Replica) beginEpoch(last *eventlog.Chain, d *ledger.Decision) {
	l := r.ledger
	var members []liveness.Member
	for peer, m := range l.Roster {
		heldUp := r.caughtUp && slices.Contains(d.Value.HeldUp, peer) // history is held against nobody
		members = append(members, liveness.Member{Status: m.Status, Voter: m.Voter, HeldUp: heldUp})
	}
	r.live.Begin(r.now, l.Self, members)
	r.clock.Begin(r.now, last != nil, d.Paused())
	if l.Old() {
		r.clock.Restart(r.now) // nobody plays in such an epoch
	}
	r.reporter.Begin()
	r.writer.Begin(r.now, last)
	r.witness.Begin(d)
	r.closer = epoch.NewCloser(epoch.Config{
		Peer: r.peer(), Reporter: r.reporter, Writer: r.writer, Witness: r.witness, Random: r.random,
	})
	r.spreader, r.asker = repair.NewSpreader(r.peer(), r.reporter), repair.NewAsker(r.closer)
	r.follower.Begin(r.asker)
	r.inbox.early, r.inbox.earlySize, r.applicant.sentAt = nil, 0, timing.LongAgo
	if l.Self >= 0 && l.Roster[l.Self].Status == game.Out {
		r.halt(errOut)
	}
	r.version++
}
