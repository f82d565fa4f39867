package consensus

import (
	"cmp"
	"slices"
	"time"

	"lanset/consensus/internal/deal"
	"lanset/consensus/internal/wire"
)

// watch notices peers that hold up the table or have fallen silent. A false
// alarm is cheap: whoever promises in the Paxos that follows stays present.
type watch struct {
	eventSince time.Duration // since when the earliest event has not been final
	dealSince  time.Duration // since when a deal has been where dealState says
	dealState  dealState

	since    time.Duration         // silence counts from here at the earliest
	suspects map[int]time.Duration // watched at the transport's hint, since when
	pingedAt time.Duration
	surveyAt time.Duration

	silent bool // a peer that only we watch has stopped answering
	stuck  bool // the table has waited too long
	blames map[int]wire.Offence
}

type dealState struct {
	answered, owing int
	progress        deal.Progress
}

func newWatch(now time.Duration) watch {
	w := watch{pingedAt: never, surveyAt: never, suspects: map[int]time.Duration{}, blames: map[int]wire.Offence{}}
	w.restart(now)
	return w
}

// restart forgets how long we have waited, as when we were not listening.
func (w *watch) restart(now time.Duration) { w.since, w.eventSince, w.dealSince = now, never, never }

// Suspect passes on a hint that a peer is dead. It is checked, not believed.
func (r *Replica) Suspect(now time.Duration, key Key) {
	r.setTime(now)
	if !r.playing() {
		return
	}
	if peer := r.ledger.roster.find(key); peer != r.ledger.self && r.ledger.roster.is(peer, member.present) {
		if _, ok := r.ep.watch.suspects[peer]; !ok {
			r.ep.watch.suspects[peer] = r.now
		}
	}
}

// crowd is the extra time that a big table gets, whose every step is more work.
func (r *Replica) crowd() time.Duration {
	return time.Duration(max(len(r.ledger.present)-8, 0)) * 30 * time.Millisecond
}

func (r *Replica) patience() time.Duration {
	if r.ledger.dealer.Slow() {
		return 3*patience + r.crowd()
	}
	return patience + r.crowd()
}

func (r *Replica) grace() time.Duration { return grace + r.crowd() }

func (r *Replica) blame(peer int, offence wire.Offence) {
	r.ep.watch.blames[peer], r.ep.watch.stuck = offence, true
}

func (r *Replica) watch() {
	if w := &r.ep.watch; !w.stuck && len(r.ledger.present) > 1 {
		r.watchEvents()
		r.watchDeal()
		r.watchNeighbour()
	}
}

func (r *Replica) watchEvents() {
	l, w := r.ledger, &r.ep.watch
	e := l.log.first(nil)
	switch {
	case e == nil || !r.since(&w.eventSince, r.patience()):
	case e.Time.Race > l.race:
		// Whatever opened that race would come before it, and we would hold it.
		r.blame(e.Author, wire.BadClock)
	default:
		r.heldUpBy(r.waitsFor(e), wire.Stalling)
	}
}

func (r *Replica) watchDeal() {
	l, w := r.ledger, &r.ep.watch
	debtors := l.dealer.Owing()
	if state := (dealState{l.answered, len(debtors), l.dealer.Progress()}); state != w.dealState {
		w.dealState, w.dealSince = state, never
	}
	if len(debtors) > 0 && r.since(&w.dealSince, r.patience()) && !w.stuck {
		// A part that is on its way waits for acknowledgements, not for its author.
		if l.log.first(nil) != nil {
			debtors = r.debtors()
		}
		r.heldUpBy(debtors, wire.Withholding)
	}
}

// heldUpBy closes the epoch. A peer that is alive and promises stays present the
// first time, as it may only have been slow.
func (r *Replica) heldUpBy(peers []int, offence wire.Offence) {
	r.ep.watch.stuck = true
	for _, peer := range peers {
		p := r.peers[peer]
		if peer != r.ledger.self && r.now-p.stalledAt < forgiveAfter && r.now-p.heard < r.grace() {
			r.blame(peer, offence)
		}
		p.stalledAt = r.now
	}
}

// watchNeighbour pings the next present peer around the table, so that an idle
// table notices a closed laptop at a cost that does not grow with its size.
func (r *Replica) watchNeighbour() {
	l, w := r.ledger, &r.ep.watch
	next := l.present[(l.log.slot(l.self)+1)%len(l.present)]
	var worrying []int
	for _, peer := range l.present {
		heard := max(r.peers[peer].heard, w.since)
		if since, ok := w.suspects[peer]; ok && heard <= since {
			heard = since
		} else if delete(w.suspects, peer); peer != next {
			continue
		}
		if r.due(heard + r.patience()) {
			w.silent = true
		}
		if r.due(heard + pingEvery + r.answerTime()) {
			worrying = append(worrying, peer)
		}
	}
	switch {
	case len(worrying) > 0 && r.due(w.pingedAt+pollEvery):
		for _, peer := range worrying {
			r.ping(peer, peer)
			r.ping(peer, r.relayFor(peer))
		}
		w.pingedAt = r.now
		r.due(r.now + pollEvery)
	case r.due(w.pingedAt + pingEvery):
		r.ping(next, next)
		w.pingedAt = r.now
		r.due(r.now + pingEvery)
	}
	if r.due(w.surveyAt + surveyGap) {
		w.surveyAt = r.now
		r.survey()
	}
}

// survey measures the round trip to the peer that has been quiet for longest,
// and to any that were never measured.
func (r *Replica) survey() {
	l := r.ledger
	others := r.others(l.present)
	quietest := slices.MinFunc(others, func(a, b int) int { return cmp.Compare(r.peers[a].heard, r.peers[b].heard) })
	for _, peer := range others {
		if peer == quietest || r.peers[peer].roundTrip == 0 {
			r.ping(peer, peer)
		}
	}
	r.version++
}

func (r *Replica) ping(to, via int) {
	if via >= 0 {
		r.send(r.ledger.roster[via].key, wire.Wrap(&wire.Ping{From: r.ledger.self, To: to, Epoch: r.ledger.epoch, Sent: int64(r.now)}).Encode())
	}
}

func (r *Replica) handlePing(from Key, ping *wire.Ping) {
	l := r.ledger
	sender := l.roster.find(from)
	if !l.roster.is(sender, member.active) || !l.roster.is(ping.From, member.active) || !l.roster.is(ping.To, member.active) {
		return
	}
	if ping.Epoch > l.epoch {
		r.noteAhead(l.roster[ping.From].key)
	}
	switch {
	case ping.To != l.self:
		if sender == ping.From {
			r.send(l.roster[ping.To].key, wire.Wrap(ping).Encode())
		}
	case !ping.Reply:
		r.send(from, wire.Wrap(&wire.Ping{From: ping.To, To: ping.From, Epoch: l.epoch, Sent: ping.Sent, Reply: true}).Encode())
	default:
		r.peers[ping.From].heard = r.now
		r.measure(ping.From, ping.Sent)
	}
}

func (r *Replica) measure(peer int, sent int64) {
	if sent < 0 || time.Duration(sent) > r.now {
		return
	}
	p, trip := r.peers[peer], min(max(r.now-time.Duration(sent), time.Microsecond), patience)
	if p.roundTrip == 0 || trip < p.roundTrip/2 {
		p.roundTrip = trip
	}
	p.roundTrip += (trip - p.roundTrip) / 4
}

func (r *Replica) reachable(peer int) bool {
	return peer == r.ledger.self || r.now-r.peers[peer].heard < heardWithin
}

// unreachable lists the voters that we cannot hear, if the rest cannot close
// the epoch without them.
func (r *Replica) unreachable() []int {
	l := r.ledger
	missing := slices.DeleteFunc(slices.Clone(l.voters), r.reachable)
	if majority(len(l.voters)-len(missing), len(l.voters)) {
		return nil
	}
	if len(l.voters) == 0 {
		// Those who were present have left. The away may carry on by themselves.
		return l.roster.where(func(m member) bool { return !m.active() })
	}
	return missing
}

// noticePause keeps track of whom the table is waiting for.
func (r *Replica) noticePause() {
	var waiting []int
	if r.ledger != nil && !r.playing() {
		since := max(r.ep.began, r.follower.playingAt+heardWithin-pauseAfter)
		if r.present() {
			since = r.ep.frozenAt
		}
		if r.due(max(since, r.ep.watch.since) + pauseAfter + r.crowd()) {
			waiting = r.unreachable()
		}
	}
	if r.leaveAt == never && !slices.Equal(waiting, r.waiting) {
		if r.waiting = waiting; len(waiting) > 0 {
			r.voidQueue()
		}
		r.version++
	}
}
