package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/wire"
)

// paxos is our part in the single-decree Paxos that closes the epoch. It has no
// messages of its own: a status says what its author has promised and accepted.
// A ballot's owner prepares by promising it, and proposes by accepting.
type paxos struct {
	promised, accepted uint64
	value              *value
	restarted          bool     // we crashed in this epoch
	announce           [][]byte // values to send behind our next status

	wantSince  time.Duration // since when we have had a reason to close
	movedAt    time.Duration // when anyone's vote last changed
	quorumAt   time.Duration // when a majority had promised our ballot
	tries      int
	hesitation time.Duration
}

func newPaxos() paxos { return paxos{wantSince: never, quorumAt: never} }

// A ballot is a round number followed by its owner's peer number.
func ballot(round uint64, peer int) uint64 { return round*wire.MaxPeers + uint64(peer) }
func round(ballot uint64) uint64           { return ballot / wire.MaxPeers }
func owner(ballot uint64) int              { return int(ballot % wire.MaxPeers) }

// maxLeap is how many rounds above its own a peer will follow. It keeps a cheat
// from using up all ballots with one status.
const maxLeap = 1 << 20

// vote takes whichever step of the Paxos the statuses now allow.
func (r *Replica) vote() {
	l, p := r.ledger, &r.ep.paxos
	if r.ep.decision != nil || l.self < 0 {
		return
	}
	r.voteSplit()
	if !l.roster[l.self].voter {
		return
	}
	for _, s := range r.held() {
		if l.roster[s.Author].voter && s.Promised > p.promised && round(s.Promised) < round(p.promised)+maxLeap {
			r.promise(s.Promised)
		}
	}
	// Only a present peer proposes, since its chains hold every final event.
	if r.present() && r.shouldPrepare() {
		p.tries++
		r.promise(ballot(round(p.promised)+1, l.self))
	}
	switch {
	case p.accepted == p.promised:
	case owner(p.promised) == l.self:
		r.propose()
	default:
		if s := r.ep.statuses[owner(p.promised)]; s != nil && s.Accepted == p.promised {
			r.accept(r.valueBy(s.Value))
		}
	}
}

func (r *Replica) shouldPrepare() bool {
	l, p := r.ledger, &r.ep.paxos
	rank := time.Duration(l.log.slot(l.self))
	if p.promised == 0 {
		if !r.wantsClose() {
			p.wantSince = never
			return false
		}
		// Most reasons come to everyone at once, so the peers take turns.
		return r.ep.watch.silent || r.since(&p.wantSince, rank*(r.answerTime()+10*time.Millisecond))
	}
	// The ballot has got stuck. A new one helps only if we can reach a majority.
	return r.due(p.movedAt+2*r.grace()+rank*50*time.Millisecond+p.hesitation) && len(r.unreachable()) == 0
}

// freeze ends our writing and acknowledging in this epoch. No event that we
// have not acknowledged can become final, so a cut of ours misses none.
func (r *Replica) freeze() {
	if r.ep.frozenAt == never {
		r.ep.frozenAt, r.ep.frozenClock = r.now, r.clock.read(r.now)
		r.ep.ask = asking{since: never}
		r.version++
	}
}

func (r *Replica) promise(b uint64) {
	p := &r.ep.paxos
	r.freeze()
	p.promised, p.quorumAt = b, never
	p.hesitation = time.Duration(r.random.Int64N(int64(100 * time.Millisecond << min(p.tries, 4))))
	r.castVote()
}

// acceptable waits until we hold all of a value's cut: a decided cut is then
// held by a majority, and cannot be lost.
func (r *Replica) acceptable(v *value) bool {
	return v != nil && !v.Split && r.holds(v) && !r.doubts(v)
}

// doubts reports whether a value would bring in an absurd clock, so that another
// peer should propose. The doubt passes: it may be our clock that is wrong, and
// the value may be decided already.
func (r *Replica) doubts(v *value) bool {
	l := r.ledger
	if !r.present() || r.ep.paxos.restarted || len(l.present) <= 2 {
		return false
	}
	ahead := r.lead(v.Time) > maxAhead
	for slot, c := range l.log.chains {
		for i := c.acked; i < v.Cut[slot].Count; i++ {
			ahead = ahead || r.lead(c.events[i].Time) > maxAhead
		}
	}
	return ahead && !r.due(r.ep.frozenAt+doubtFor)
}

// accept takes a value for the promised ballot, if it can.
func (r *Replica) accept(v *value) bool {
	if !r.acceptable(v) {
		return false
	}
	p := &r.ep.paxos
	p.accepted, p.value = p.promised, v
	r.castVote()
	return true
}

func (r *Replica) holds(v *value) bool {
	return r.ledger.log.reach(v.Cut) && r.ledger.log.continues(v.Cut)
}

func (r *Replica) castVote() {
	ep, p := r.ep, &r.ep.paxos
	vote := wire.Vote{Promised: p.promised, Accepted: p.accepted}
	if p.value != nil {
		vote.Value = p.value.item
	}
	r.record(&vote)
	ep.dirty, ep.urgent, ep.learntAt, p.movedAt = true, true, r.now, r.now
}

// propose picks our ballot's value once a majority has promised.
func (r *Replica) propose() {
	l, p := r.ledger, &r.ep.paxos
	promises := slices.DeleteFunc(r.held(), func(s *status) bool {
		return s.Author == l.self || s.Promised != p.promised || !l.roster[s.Author].voter
	})
	if !majority(len(promises)+1, len(l.voters)) {
		return
	}
	late := r.since(&p.quorumAt, r.grace())
	if late {
		// Any majority will do, so a cheat cannot block us with a value, or a cut,
		// that it keeps to itself.
		promises = slices.DeleteFunc(promises, func(s *status) bool {
			return s.Accepted > 0 && !r.acceptable(r.valueBy(s.Value))
		})
		if !majority(len(promises)+1, len(l.voters)) {
			return
		}
	}
	// The value accepted last may have been decided, so it must stand.
	promisers, latest, v := []int{l.self}, p.accepted, p.value
	for _, s := range promises {
		promisers = append(promisers, s.Author)
		if s.Accepted > latest {
			latest, v = s.Accepted, r.valueBy(s.Value)
		}
	}
	if latest == 0 && (late || r.heardAll(promisers)) {
		v = r.compose(promisers)
	}
	if r.accept(v) {
		p.announce = append(p.announce, v.item.Encode())
	}
}

// heardAll reports whether every peer that may stay present has promised, and
// we hold its last events.
func (r *Replica) heardAll(promisers []int) bool {
	l := r.ledger
	for slot, c := range l.log.chains {
		if r.ep.watch.blames[c.peer] != 0 || c.fork != nil {
			continue
		}
		if !slices.Contains(promisers, c.peer) {
			return false
		}
		if s := r.ep.statuses[c.peer]; s != nil && slot < len(s.Counts) && s.Counts[slot] > len(c.events) {
			return false
		}
	}
	return true
}

func (r *Replica) valueBy(hash []byte) *value {
	for _, v := range r.ep.values {
		if v.is(hash) {
			return v
		}
	}
	return nil
}

// keepValue holds a value, and lets go of those that no status names any more.
func (r *Replica) keepValue(v *value) {
	ep := r.ep
	ep.values = slices.DeleteFunc(ep.values, func(old *value) bool {
		return old.hash == v.hash || old != ep.paxos.value && old != ep.split.value && !r.named(old.hash)
	})
	ep.values = append(ep.values, v)
}

func (r *Replica) named(hash wire.Hash) bool {
	return slices.ContainsFunc(r.held(), func(s *status) bool {
		return slices.Equal(s.Value, hash[:]) || slices.Equal(s.Split, hash[:])
	})
}
