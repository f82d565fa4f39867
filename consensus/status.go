package consensus

import (
	"errors"
	"slices"

	"lanset/consensus/internal/wire"
)

// status is a decoded status with the bytes that it travels as.
type status struct {
	wire.Status
	item    wire.Item
	encoded []byte
	proven  bool // its digest matches our chains
}

// openStatus returns a status of another epoch too, along with its error.
func (l *ledger) openStatus(item wire.Item) (*status, error) {
	s := &status{item: item}
	if err := item.Open(&s.Status); err != nil {
		return nil, err
	}
	if s.Epoch != l.epoch || !l.roster.is(s.Author, member.active) {
		return s, errors.New("a status is not of this epoch")
	}
	return s, nil
}

func (l *ledger) signed(s *status) bool {
	return s.item.SignedBy(l.roster[s.Author].key, s.item.Hash(l.id))
}

// held returns the statuses in the order of their authors.
func (r *Replica) held() []*status {
	statuses := make([]*status, 0, len(r.ep.statuses))
	for _, peer := range r.ledger.active {
		if s := r.ep.statuses[peer]; s != nil {
			statuses = append(statuses, s)
		}
	}
	return statuses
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
