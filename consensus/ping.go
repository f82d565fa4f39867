package consensus

import (
	"cmp"
	"slices"
	"time"

	"lanset/consensus/internal/wire"
)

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
