package consensus

import (
	"time"

	"lanset/consensus/internal/list"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

const (
	requestEvery = 100 * time.Millisecond
	// A leaver has handOverWithin for its share of the key, and leaveWithin in all. It
	// needs that long only while the table finds out that a machine is dead, and then the
	// rest may have no majority without it.
	handOverWithin = 3500 * time.Millisecond
	leaveWithin    = 6 * time.Second
)

// applicant is our asking the present peers to let us in, let us back or let us go.
type applicant struct {
	leaving timing.Timer
	sentAt  time.Duration
}

// Leave gives up this peer's place. The table may need it a little longer.
func (r *Replica) Leave(now time.Duration) {
	r.setTime(now)
	if a := &r.applicant; !a.leaving.Running {
		a.leaving.Start(r.now)
		a.sentAt = timing.LongAgo
		r.ledger.Dealer.Leave()
	}
}

func (r *Replica) applyAt() time.Duration {
	a := &r.applicant
	return timing.Next(r.now, r.requestAt(), a.leaving.After(handOverWithin), a.leaving.After(leaveWithin))
}

func (r *Replica) requestAt() time.Duration {
	return r.applicant.sentAt + requestEvery + r.live.Crowd()
}

// apply sends a membership request, if we want one granted.
func (r *Replica) apply() {
	l, a := r.ledger, &r.applicant
	wanted := l.Own() == nil && !r.me.Watch && r.follower.Current() && (r.stay || l.HasPlace(l.Self))
	if a.leaving.Running {
		handingOver := l.Dealer.HandingOver() && r.now < a.leaving.After(handOverWithin)
		wanted = l.IsActive(l.Self) && !handingOver
	}
	if !wanted || r.now < r.requestAt() {
		return
	}
	a.sentAt = r.now
	request := wire.MemberRequest{Epoch: l.Epoch, Key: r.key, Name: r.me.Name, Leave: a.leaving.Running}
	item := wire.Sign(&request, l.ID, r.private)
	r.closer.Door.Handle(r.now, item)
	r.outbox.Send(l.Keys(l.Present...), item.Encode())
}

// finishLeaving lets a leaver go once a majority of the new voters has begun the epoch
// without it, or has gone too. Until then they may need its vote for the old one.
func (r *Replica) finishLeaving() {
	l, leaving := r.ledger, r.applicant.leaving
	if !leaving.Running || r.gone {
		return
	}
	served := list.Where(l.Voters, func(peer int) bool { return r.live.Gone(peer) || l.Log.Status(peer) != nil })
	released := !l.IsActive(l.Self) && l.Majority(len(served))
	deserted := !l.Majority(len(l.Voters) - len(list.Where(l.Voters, r.live.Gone)))
	stuck := !r.running() || r.paused() && !r.pause.forKey || r.now >= leaving.After(leaveWithin)
	if r.gone = l.Self < 0 || released || deserted || stuck; !r.gone {
		return
	}
	r.version++
	for peer := range l.Roster {
		if l.Self >= 0 && (l.IsActive(peer) || r.live.Reachable(r.now, peer)) {
			r.send(peer, &wire.Goodbye{})
		}
	}
}
