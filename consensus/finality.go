package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/wire"
)

// acknowledge takes in the events of others that our clock has passed. Having
// acknowledged one, we never write an event that is ordered before it.
func (r *Replica) acknowledge() {
	ep := r.ep
	for _, c := range r.ledger.log.chains {
		for c.acked < len(c.events) {
			e := c.events[c.acked]
			if !r.ripe(c, e) {
				break
			}
			r.clock.merge(e.Time, r.now)
			c.acked++
			c.ackedWeight += e.weight()
			ep.dirty = true
			if ep.cause == nil || ep.cause.Time.Before(e.Time) {
				ep.cause = e
			}
		}
	}
}

// ripe reports whether the next event of a chain may be acknowledged now.
func (r *Replica) ripe(c *chain, e *event) bool {
	refuse := func(offence wire.Offence) bool {
		if r.due(e.arrived + r.patience()) {
			r.blame(c.peer, offence)
		}
		return false
	}
	switch {
	case r.absurd(c, e):
		return refuse(wire.BadClock)
	case e.Time.Race > r.clock.race:
		return false
	case e.Time.Race == r.clock.race && !r.due(min(r.clock.reaches(e.Time), e.arrived+setAside)):
		// Our player may yet react faster than its author did.
		return false
	case !r.allow(r.peers[c.peer].acks, e.weight()):
		r.due(r.now + time.Second/ackRate)
		return refuse(wire.Flooding)
	}
	return true
}

// absurd reports whether no honest clock could have stamped an event.
func (r *Replica) absurd(c *chain, e *event) bool {
	return e.Seq > 1 && !c.events[e.Seq-2].Time.Before(e.Time) ||
		r.ledger.log.backdated(e) ||
		r.lead(e.Time) > maxAhead
}

// publish syncs the journal, and only then sends our new events and status.
func (r *Replica) publish() {
	l, ep := r.ledger, r.ep
	restate := ep.dirty && (ep.urgent || r.acksDue())
	if !restate && len(ep.unsent) == 0 || !r.check(r.journal.Sync()) {
		return
	}
	var items [][]byte
	for _, e := range ep.unsent {
		items = append(items, e.encoded)
	}
	ep.unsent = nil
	if restate {
		r.restate()
	}
	if own := ep.statuses[l.self]; own != nil {
		items = append(items, own.encoded)
	}
	items = append(items, ep.paxos.announce...)
	ep.paxos.announce = nil
	if ep.frozenAt == never {
		r.sendAll(l.present, items...)
	} else {
		r.sendAll(l.active, items...)
	}
}

// acksDue reports whether a status that only acknowledges should go out now.
// When everyone is writing their part of a deal, one status after the last part
// does the work of one after each.
func (r *Replica) acksDue() bool {
	l := r.ledger
	if len(l.present) == 1 {
		return true
	}
	if r.midDeal() && !r.due(r.ep.learntAt+r.answerTime()) {
		return false
	}
	return r.due(r.ep.sentAt + coalesce)
}

func (r *Replica) midDeal() bool {
	l := r.ledger
	for _, c := range l.log.chains {
		if slices.ContainsFunc(c.events[c.applied:], func(e *event) bool { return !e.Deal }) {
			return false
		}
	}
	return slices.Contains(l.dealer.Owing(), l.self) && len(r.debtors()) > 0
}

// debtors lists the others whose part of a deal is due and not even on its way.
func (r *Replica) debtors() []int {
	l := r.ledger
	return slices.DeleteFunc(slices.Clone(l.dealer.Owing()), func(peer int) bool {
		c := l.log.of(peer)
		return peer == l.self || c == nil || c.applied < len(c.events)
	})
}

// restate signs a new status of our own.
func (r *Replica) restate() {
	l, ep := r.ledger, r.ep
	r.statusNo++
	s := &status{Status: wire.Status{
		Epoch: l.epoch, Author: l.self, Version: r.statusNo, Step: l.step, State: l.hash(),
		Promised: ep.paxos.promised, Accepted: ep.paxos.accepted, Carry: ep.split.willing,
	}}
	// A restarted peer has forgotten what it acknowledged, and claims nothing.
	if r.present() && !ep.paxos.restarted {
		for _, c := range l.log.chains {
			s.Counts = append(s.Counts, c.acked)
		}
		s.Digest, _ = l.log.digest(s.Counts)
	}
	if v := ep.paxos.value; v != nil {
		s.Value = v.hash[:]
	}
	if v := ep.split.value; v != nil {
		s.Split = v.hash[:]
	}
	s.item = wire.Sign(&s.Status, l.id, r.private)
	s.encoded = s.item.Encode()
	ep.statuses[l.self] = s
	ep.dirty, ep.urgent, ep.sentAt = false, false, r.now
}

// prove matches each new status against our chains. A match shows that we hold
// all that its author had written by then, and the same version of each event.
func (r *Replica) prove() {
	l, ep := r.ledger, r.ep
	for slot, peer := range l.present {
		if s := ep.statuses[peer]; s != nil && !s.proven && l.log.matches(s) {
			s.proven, ep.proven[slot] = true, s
		}
	}
}

// waitsFor lists the present peers that have not acknowledged an event.
func (r *Replica) waitsFor(e *event) []int {
	var peers []int
	author := r.ledger.log.slot(e.Author)
	for slot, s := range r.ep.proven {
		if s == nil || s.Counts[author] < e.Seq {
			peers = append(peers, r.ledger.present[slot])
		}
	}
	return peers
}

// finalize applies events for as long as the earliest has been acknowledged by
// every present peer. No earlier one can then be on its way.
func (r *Replica) finalize() bool {
	l, ep := r.ledger, r.ep
	// While an epoch closes, a chain with a fork may change over to a branch that
	// the statuses were not matched with. Only the cut then says what is final.
	if ep.decision != nil || ep.frozenAt != never && l.log.forked() {
		return false
	}
	r.prove()
	before := ep.finals
	for e := l.log.first(nil); e != nil && len(r.waitsFor(e)) == 0; e = l.log.first(nil) {
		l.apply(e)
		ep.finals++
	}
	r.compareStates()
	if ep.finals == before {
		return false
	}
	r.record(&wire.Final{Count: ep.finals})
	ep.watch.eventSince, ep.ask.since, ep.ask.rounds = never, never, 0
	return true
}

// compareStates stops the game if a present peer came to another state than we
// did by the same step.
func (r *Replica) compareStates() {
	l := r.ledger
	for _, peer := range l.present {
		s := r.ep.statuses[peer]
		if s == nil {
			continue
		}
		if hash, ok := l.hashAt(s.Step); ok && hash != s.State {
			if r.present() {
				// Our own state goes out too, so that the others stop as well.
				r.ep.dirty, r.ep.urgent = true, true
				r.publish()
			}
			r.halt(errDiverged)
			return
		}
	}
}
