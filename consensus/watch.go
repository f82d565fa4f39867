package consensus

import (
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
