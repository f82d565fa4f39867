package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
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
	return max(r.ledger.at, r.ledger.when(r.clock.Read(r.now))), r.clock.Race
}

// Info describes the replica.
func (r *Replica) Info() Info {
	info := Info{
		ID: r.table, Self: -1, CaughtUp: r.follower.caughtUp, Waiting: r.waiting, NeedsKey: r.needsKey,
		Trouble: r.trouble, Resending: len(filter(r.writer.queue, func(d draft) bool { return d.lost.Running })),
		Stalled: r.stalled, Halted: r.halted, Gone: r.gone,
	}
	l := r.ledger
	if l == nil {
		return info
	}
	info.Name, info.Self, info.Peers = l.name, l.self, slices.Clone(l.described)
	info.Epoch, info.Step, info.Hash, info.Time = l.epoch, l.step, l.hash(), exportTime(r.clock.Read(r.now))
	info.Frozen, info.Sealed, info.Protocol = r.frozen(), l.provable, l.protocol
	progress := l.dealer.Progress()
	info.DealStage, info.DealDone, info.DealTotal = progress.Stage, progress.Done, progress.Total

	for _, peer := range l.active {
		s := l.log.Status(peer)
		info.Peers[peer].CarriesOn, info.Peers[peer].RoundTrip = s != nil && s.Carry, r.live.RoundTrip(peer)
		info.Peers[peer].Silent = r.live.Silence(r.now, peer, r.now > r.clock.Frozen.After(liveness.HeardWithin))
	}
	var unfinal []*eventlog.Event
	for _, c := range l.log.Chains {
		if n := len(c.Events); n > 0 {
			info.Peers[c.Peer].Time = exportTime(c.Events[n-1].Time)
		}
		unfinal = append(unfinal, c.Events[c.Final:min(c.Final+maxUnfinal, len(c.Events))]...)
	}
	slices.SortStableFunc(unfinal, l.log.Compare)
	for _, e := range unfinal[:min(len(unfinal), maxUnfinal)] {
		info.Unfinal = append(info.Unfinal, Unfinal{Peer: e.Author, Time: exportTime(e.Time), Label: label(e), WaitsFor: l.log.WaitsFor(e)})
	}
	return info
}
