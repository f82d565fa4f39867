package consensus

import (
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
