package consensus

import (
	"errors"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

var errOut = errors.New("you have been put out of this table")

// closeEpoch moves on once the epoch is decided and we hold its cut.
func (r *Replica) closeEpoch() bool {
	if !r.closer.ready() {
		return false
	}
	d, early := r.closer.decision, r.early
	r.journal.Append(d.item.Encode())
	if err := r.enterNext(d, r.journal.End()); err != nil {
		r.halt(err)
		return true
	}
	for _, item := range early {
		r.handle(Key{}, item)
	}
	return true
}

// enterNext applies a decision that ends at an offset of the journal.
func (r *Replica) enterNext(d *decision, offset int64) error {
	l := r.ledger
	log, present, own, barred := l.log, l.present, l.own(), l.barredBy(d.value)
	if err := l.close(d.value); err != nil {
		return err
	}
	r.archive.add(log, present, d, offset)
	r.witness.evidence.votes = d.votes
	if d.value.Split {
		r.witness.evidence = evidence{} // it was signed for the old table
		if r.table == log.Table {
			r.server.oldIDs = append(r.server.oldIDs, oldID{table: log.Table, epoch: log.Epoch, barred: barred})
			r.table = l.id
		}
	}
	r.beginEpoch(own, d.value.Blames)
	return nil
}

// beginEpoch resets each part. It takes our chain of the last epoch, if we had one.
func (r *Replica) beginEpoch(last *eventlog.Chain, blamed []wire.Blame) {
	l := r.ledger
	r.began, r.newsAt, r.restarted, r.early, r.earlySize = r.now, r.now, false, nil, 0
	members := make([]liveness.Member, len(l.roster))
	for peer, m := range l.roster {
		members[peer] = liveness.Member{Status: m.Status, Voter: m.voter, Blamed: blames(blamed, peer)}
	}
	r.live.Begin(r.now, l.self, members, !r.follower.caughtUp)
	r.reporter.begin()
	r.writer.begin(last)
	r.screen.begin(last != nil)
	r.bundler = bundler{local: r.local}
	r.witness.begin()
	r.doorkeeper.requests = nil
	r.closer.begin()
	r.asker.begin()
	r.applicant.sentAt = timing.LongAgo
	if l.self >= 0 && l.roster[l.self].Status == game.Out {
		r.halt(errOut)
	}
	r.version++
}

// found builds the ledger from a genesis that ends at an offset of the journal.
func (r *Replica) found(genesis wire.Item, offset int64) error {
	l, err := newLedger(genesis, r.cfg, r.key)
	if err != nil {
		return err
	}
	r.ledger, r.archive.start = l, offset
	if r.table == (ID{}) {
		r.table = l.id
	}
	r.beginEpoch(nil, nil)
	return nil
}
