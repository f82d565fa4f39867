package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/wire"
)

// Nothing is resent blindly. A peer that is waiting says what it holds, and is
// answered with what it lacks, whoever wrote it. That one exchange repairs
// loss, relays between peers that cannot reach each other, and catches up
// joiners, spectators and sleepers.

// asking paces a member's asks in one epoch.
type asking struct {
	since  time.Duration // when we began to wait, or last asked
	rounds int           // since the final state last moved
	ahead  []int         // peers seen in a later epoch
}

// longestTrip is the round trip to the farthest present peer.
func (r *Replica) longestTrip() time.Duration {
	var trip time.Duration
	for _, peer := range r.ledger.present {
		trip = max(trip, r.peers[peer].roundTrip)
	}
	return trip
}

// lull is how long a wave of messages may pause before it counts as over. The
// work of one wave grows with the square of the table's size.
func (r *Replica) lull() time.Duration {
	n := time.Duration(len(r.ledger.present))
	return r.longestTrip()/8 + 2*time.Millisecond + n*n*60*time.Microsecond
}

// answerTime is how long it should take to hear back from any present peer.
func (r *Replica) answerTime() time.Duration { return min(r.longestTrip()+r.lull(), maxAskGap) }

func (r *Replica) noteAhead(from Key) {
	if peer := r.ledger.roster.find(from); peer >= 0 && !slices.Contains(r.ep.ask.ahead, peer) {
		r.ep.ask.ahead = append(r.ep.ask.ahead, peer)
		if len(r.ep.ask.ahead) == 1 {
			// The new epoch may have us in it, and its clocks are running.
			r.follower.polledAt = never
		}
	}
}

func (r *Replica) repair() {
	l, f := r.ledger, &r.follower
	if l != nil {
		r.noteProgress()
	}
	if f.echoed && !f.current && f.learnt {
		r.ask(f.source)
		f.polledAt = r.now
	}
	f.echoed = false
	if !r.present() {
		r.poll()
	}
	if r.present() || l != nil && r.ep.frozenAt != never {
		r.askWhenLate()
	}
}

// askWhenLate asks the peers that we are waiting for, once things go quiet.
func (r *Replica) askWhenLate() {
	l, ep, a := r.ledger, r.ep, &r.ep.ask
	awaited := r.awaited()
	if len(awaited) == 0 {
		a.since, a.rounds = never, 0
		return
	}
	if a.since == never {
		a.since = r.now
	}
	gap := min(r.answerTime()<<min(a.rounds/4, 5), maxAskGap)
	if l.dealer.Slow() && l.log.first(nil) == nil && r.playing() {
		gap = maxAskGap
	}
	overdue := a.since + gap
	if a.rounds == 0 && r.missedOne() {
		overdue = a.since
	}
	if !r.due(min(max(overdue, ep.learntAt+r.lull()), a.since+maxAskGap+r.crowd())) {
		return
	}
	a.since, a.ahead = r.now, nil
	a.rounds++
	r.due(r.now + gap)

	r.random.Shuffle(len(awaited), func(i, j int) { awaited[i], awaited[j] = awaited[j], awaited[i] })
	asked := awaited[:min(len(awaited), maxAsked)]
	if relay := r.relayFor(asked...); relay >= 0 {
		asked = append(asked, relay)
	}
	var keys []Key
	for _, peer := range asked {
		r.offer(peer)
		keys = append(keys, l.roster[peer].key)
	}
	r.ask(keys...)
}

// missedOne reports whether a status counts an event that we lack. The event had
// a shorter way to come, so there is no use in waiting for it.
func (r *Replica) missedOne() bool {
	return slices.ContainsFunc(r.held(), func(s *status) bool { return !s.proven && len(s.Counts) > 0 })
}

// awaited lists the peers from which something is due.
func (r *Replica) awaited() []int {
	l, ep := r.ledger, r.ep
	peers := slices.Clone(ep.ask.ahead)
	if ep.frozenAt != never {
		return r.others(append(peers, r.slowVoters()...))
	}
	if e := l.log.first(nil); e != nil {
		peers = append(peers, r.waitsFor(e)...)
	}
	peers = append(peers, r.debtors()...)
	for _, c := range l.log.chains {
		if s := ep.statuses[c.peer]; s != nil && !s.proven || len(c.loose) > 0 {
			peers = append(peers, c.peer)
		}
	}
	slices.Sort(peers)
	return r.others(slices.Compact(peers))
}

// slowVoters lists who is behind in closing the epoch. If that drags on, it is
// everyone, which also tells us who can be reached.
func (r *Replica) slowVoters() []int {
	l, ep, p := r.ledger, r.ep, &r.ep.paxos
	slow := slices.DeleteFunc(r.others(l.present), func(peer int) bool {
		s := ep.statuses[peer]
		return peer != owner(p.promised) && s != nil && s.Promised >= p.promised && s.Accepted >= p.accepted
	})
	if len(slow) == 0 || r.now-ep.frozenAt > pauseAfter {
		return l.active
	}
	return slow
}

// offer sends a peer our status and the small events of ours that it has not
// acknowledged, in case it is we who were not heard.
func (r *Replica) offer(peer int) {
	l, ep := r.ledger, r.ep
	key := l.roster[peer].key
	if slot := l.log.slot(l.self); slot >= 0 && r.playing() {
		own := l.log.chains[slot]
		from := own.applied
		if s := ep.statuses[peer]; s != nil && slot < len(s.Counts) {
			from = min(s.Counts[slot], len(own.events))
		}
		for _, e := range own.events[from:min(from+maxAsked, len(own.events))] {
			if e.weight() == 1 {
				r.send(key, e.encoded)
			}
		}
	}
	if own := ep.statuses[l.self]; own != nil {
		r.send(key, own.encoded)
	}
}

func (r *Replica) ask(keys ...Key) {
	ask := wire.Ask{Sent: int64(r.now), Genesis: r.ledger == nil}
	if !ask.Genesis {
		r.describeHeld(&ask)
	}
	r.follower.learnt = false
	encoded := wire.Wrap(&ask).Encode()
	for _, key := range keys {
		if key != (Key{}) {
			r.send(key, encoded)
		}
	}
}

func (r *Replica) describeHeld(ask *wire.Ask) {
	l, ep := r.ledger, r.ep
	ask.Epoch = l.epoch
	// Waiting long may mean a fork, which the heads bring to light. We may then
	// need the other branch, so every second ask starts from before it.
	suspicious := ep.ask.rounds > 2 || !r.present()
	for _, c := range l.log.chains {
		count := len(c.events)
		if c.fork != nil && r.random.IntN(2) == 0 {
			count = min(count, c.fork[0].Seq-1)
		}
		ask.Counts = append(ask.Counts, count)
		if head := c.head(count); suspicious {
			ask.Heads = append(ask.Heads, wire.Prefix(head[:]))
		}
	}
	for _, s := range r.held() {
		ask.Statuses = append(ask.Statuses, wire.Held{Peer: s.Author, Version: s.Version})
		for _, hash := range [][]byte{s.Value, s.Split} {
			if len(hash) > 0 && len(ask.Values) < maxAsked && r.valueBy(hash) == nil && !slices.Contains(ask.Values, wire.Hash(hash)) {
				ask.Values = append(ask.Values, wire.Hash(hash))
			}
		}
	}
}
