package consensus

import (
	"slices"
	"time"
)

// maxUnfinal events are listed in an Info.
const maxUnfinal = 16

// Version changes whenever Info, Pending or the game's state does, clocks aside.
func (r *Replica) Version() uint64 { return r.version }

// Clock reads the game clock, and says which race has been shown.
func (r *Replica) Clock(now time.Duration) (at time.Duration, race int) {
	r.setTime(now)
	if r.ledger == nil {
		return 0, 0
	}
	return max(r.ledger.at, r.ledger.when(r.reading())), r.clock.race
}

// Info describes the replica.
func (r *Replica) Info() Info {
	info := Info{
		ID: r.table, Self: -1, CaughtUp: r.follower.caughtUp, Waiting: r.waiting,
		Stalled: r.stalled, Halted: r.halted, Gone: r.gone,
	}
	l, ep := r.ledger, r.ep
	if l == nil {
		return info
	}
	info.Name, info.Self, info.Peers = l.name, l.self, slices.Clone(l.described)
	info.Epoch, info.Step, info.Hash, info.Time = l.epoch, l.step, l.hash(), exportTime(r.reading())
	info.Frozen, info.Sealed = ep.frozenAt != never, l.sealed
	progress := l.dealer.Progress()
	info.DealStage, info.DealDone, info.DealTotal = progress.Stage, progress.Done, progress.Total

	for _, peer := range l.active {
		s := ep.statuses[peer]
		info.Peers[peer].CarriesOn, info.Peers[peer].RoundTrip = s != nil && s.Carry, r.peers[peer].roundTrip
	}
	var unfinal []*event
	for _, c := range l.log.chains {
		if n := len(c.events); n > 0 {
			info.Peers[c.peer].Time = exportTime(c.events[n-1].Time)
		}
		unfinal = append(unfinal, c.events[c.applied:min(c.applied+maxUnfinal, len(c.events))]...)
	}
	slices.SortStableFunc(unfinal, func(a, b *event) int {
		if l.log.before(a, b) {
			return -1
		}
		return 1
	})
	for _, e := range unfinal[:min(len(unfinal), maxUnfinal)] {
		info.Unfinal = append(info.Unfinal, Unfinal{Peer: e.Author, Time: exportTime(e.Time), Label: e.label(), WaitsFor: r.waitsFor(e)})
	}
	return info
}
