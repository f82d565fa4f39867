package consensus

import (
	"errors"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// epoch is what a live peer knows of the open epoch, beyond its final state.
type epoch struct {
	began    time.Duration
	statuses map[int]*status // the latest of each peer, ours being the last sent
	proven   []*status       // by slot: the latest whose digest we have matched
	finals   int
	cause    *event // the latest event of another that we have acknowledged

	unsent   []*event // ours
	dirty    bool     // our status has changed
	urgent   bool     // and should not wait to be coalesced
	sentAt   time.Duration
	learntAt time.Duration // when something new was last written or received

	frozenAt    time.Duration
	frozenClock wire.Time
	paxos       paxos
	split       split
	values      []*value
	wishes      []wish
	decision    *decision
	rewoundAt   time.Duration

	watch watch
	ask   asking

	early     []wire.Item // of the next epoch
	earlySize int
}

// closeEpoch moves on once the epoch is decided and we hold its cut.
func (r *Replica) closeEpoch() bool {
	d := r.ep.decision
	if d == nil {
		return false
	}
	if !r.ledger.log.reach(d.value.Cut) {
		r.makeRoom(d.value.Cut)
		return false
	}
	r.journal.Append(d.item.Encode())
	early := r.ep.early
	if err := r.enterNext(d, r.journal.End()); err != nil {
		r.halt(err)
		return false
	}
	for _, item := range early {
		r.handle(Key{}, item)
	}
	return true
}

// makeRoom forgets a cheat's events if they stand in the way of a decided cut,
// which we then ask for afresh. Before the decision that would not be safe: any
// event that we have acknowledged may be final elsewhere.
func (r *Replica) makeRoom(cut []wire.Head) {
	for slot, c := range r.ledger.log.chains {
		if c.polluted() && !c.reach(cut[slot]) && r.due(r.ep.rewoundAt+patience) {
			c.rewind()
			r.ep.rewoundAt = r.now
		}
	}
}

// enterNext applies a decision that ends at an offset of the journal.
func (r *Replica) enterNext(d *decision, offset int64) error {
	l := r.ledger
	log, before, present, barred := l.log, l.roster, l.present, r.barredBy(d.value)
	if err := l.close(d.value); err != nil {
		return err
	}
	r.archive.add(log, present, d, offset)
	if own := log.of(before.find(r.key)); own != nil {
		for _, e := range own.events[own.applied:] {
			if e.isMove() {
				r.void = append(r.void, e.Body)
			}
		}
	}
	if d.value.Split {
		r.fork = nil
		if r.table == log.table {
			r.formers = append(r.formers, former{table: log.table, epoch: log.epoch, barred: barred})
			r.table = l.id
		}
	}
	r.beginEpoch(before)
	return nil
}

func (r *Replica) beginEpoch(before roster) {
	l := r.ledger
	r.ep = &epoch{
		began: r.now, statuses: map[int]*status{}, proven: make([]*status, len(l.present)),
		sentAt: never, learntAt: r.now, frozenAt: never, rewoundAt: never,
		paxos: newPaxos(), split: split{gone: map[int]bool{}}, watch: newWatch(r.now), ask: asking{since: never},
	}
	r.clock = clock{race: r.clock.race, zero: r.now}
	if !before.is(l.self, member.present) {
		r.clock.race = l.race
	}
	for len(r.peers) < len(l.roster) {
		r.peers = append(r.peers, &peer{
			heard: never, changedAt: r.now, stalledAt: never,
			acks: rate.NewLimiter(ackRate, ackBurst), answers: rate.NewLimiter(answerRate, answerBurst),
		})
	}
	for peer, m := range before {
		if m.Status != l.roster[peer].Status {
			r.peers[peer].change(r.now, l.roster[peer].Status == game.Away && r.follower.caughtUp)
		}
	}
	if r.fork != nil && l.roster[r.fork[0].Author].Status == game.Out {
		r.fork = nil
	}
	if l.self >= 0 && l.roster[l.self].Status == game.Out {
		r.halt(errOut)
	}
	r.queue = slices.DeleteFunc(r.queue, func(d draft) bool { return d.deal })
	if !r.present() {
		r.voidQueue()
	}
	r.follower.learnt, r.follower.wishedAt = true, never
	r.version++
}

var errOut = errors.New("you have been put out of this table")
