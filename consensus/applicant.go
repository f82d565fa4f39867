package consensus

import (
	"time"

	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// Leave gives up this peer's place. The table may need it a little longer.
func (r *Replica) Leave(now time.Duration) {
	r.setTime(now)
	if a := &r.applicant; !a.leaving.Running {
		a.leaving.Start(r.now)
		a.sentAt = timing.LongAgo
		if r.ledger != nil {
			r.ledger.dealer.Leave()
		}
	}
}

// applicant asks the present peers to let us in, let us back or let us go.
type applicant struct {
	*local
	doorkeeper *doorkeeper
	follower   *follower
	leaving    timing.Timer
	sentAt     time.Duration
	stay       bool // see Config.Stay
}

func (a *applicant) NextDeadline() time.Duration {
	return timing.Next(a.now, a.sentAt+requestEvery, a.leaving.After(handOverWithin), a.leaving.After(leaveWithin))
}

func (a *applicant) run() {
	l := a.ledger
	wanted := !a.present() && !a.me.Watch && a.follower.current && (a.stay || l.hasPlace(l.self))
	if a.leaving.Running {
		handingOver := l.dealer.HandingOver() && a.now < a.leaving.After(handOverWithin)
		wanted = l.roster.is(l.self, member.active) && !handingOver
	}
	if !wanted || a.now < a.sentAt+requestEvery {
		return
	}
	a.sentAt = a.now
	q := memberRequest{MemberRequest: wire.MemberRequest{Epoch: l.epoch, Key: a.key, Name: a.me.Name, Leave: a.leaving.Running}}
	q.item = wire.Sign(&q.MemberRequest, l.id, a.private)
	a.doorkeeper.keepRequest(q)
	a.send(l.present, q.item.Encode())
}

// hasPlace reports whether a peer's request to join or come back could be met.
func (l *ledger) hasPlace(peer int) bool {
	returner, ok := l.machine.(game.Returner)
	return l.roster.is(peer, member.active) || l.machine.Room() > 0 || ok && peer >= 0 && returner.MayReturn(peer)
}

// finishLeaving lets a leaver go once a majority of the new voters has begun
// the epoch without it. Until then they may need its vote for the old one.
func (a *applicant) finishLeaving() {
	if !a.leaving.Running || a.gone {
		return
	}
	l := a.ledger
	a.gone = l == nil || l.self < 0 || !a.running() || len(a.waiting) > 0 && !a.needsKey || a.now >= a.leaving.After(leaveWithin)
	if !a.gone && !l.roster[l.self].active() {
		a.gone = len(l.voters) == 0 || l.majority(len(l.votes(l.log.Statuses)))
	}
	if a.gone {
		a.version++
	}
}
