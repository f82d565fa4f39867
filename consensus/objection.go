package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// acceptor holds a valid value against what we know. If it objects, we start a ballot
// of our own. It gives way if there is no other way to close the epoch: the proposer
// may be honest and have missed something, and its value may be decided.
type acceptor struct {
	*local
	reporter *reporter
	witness  *witness
	voter    *paxos.Voter
	objected timing.Timer // since we first objected to a value
}

// acceptable waits until we hold all of a value's cut: a decided cut is then
// held by a majority, and cannot be lost.
func (a *acceptor) acceptable(v *value) bool {
	return a.weighable(v) && (v.hash == a.voter.Value || !a.refuses(v) && !a.undecided(v))
}

func (a *acceptor) weighable(v *value) bool { return v != nil && !v.Split && a.holds(v) }

func (a *acceptor) holds(v *value) bool {
	return a.ledger.log.Reach(v.Cut) && a.ledger.log.Continues(v.Cut)
}

// refuses reports whether we object to a value, and do not yet give way.
func (a *acceptor) refuses(v *value) bool {
	if !a.weighable(v) || v.hash == a.voter.Value {
		return false
	}
	if a.retiresEarly(v) {
		return true
	}
	if !a.objects(v) {
		return false
	}
	a.objected.Start(a.now)
	return a.now < a.objected.After(objectFor) && (a.now < a.clock.Frozen.After(pauseAfter) || a.otherWay(v))
}

// otherWay reports whether we can reach a majority that has not accepted a value.
func (a *acceptor) otherWay(v *value) bool {
	l := a.ledger
	return l.majority(len(filter(l.voters, func(peer int) bool {
		s := l.log.Status(peer)
		return a.live.Reachable(a.now, peer) && (s == nil || !v.is(s.Value))
	})))
}

func (a *acceptor) objects(v *value) bool {
	l := a.ledger
	if a.hurriesClock(v) {
		return true
	}
	if l.protocol < 2 || v.More.Proposer == l.self {
		return false
	}
	return a.witness.convicted(v.More.Proposer) || a.setsClockBack(v) || len(a.witness.backdaters) > 0 && a.contradicted(v.Cut) ||
		slices.ContainsFunc(l.voters, func(peer int) bool { return a.wrongs(v, peer) })
}

// wrongs reports whether a value calls away a peer that is there, leaves out a good
// event of one that stays, or keeps one that all know to withhold.
func (a *acceptor) wrongs(v *value, peer int) bool {
	l := a.ledger
	if !slices.Contains(v.Present, peer) {
		welcome := l.roster[peer].present() || a.now >= a.live.WelcomeAt(peer)+time.Second
		return welcome && !l.explains(v, peer) && !a.witness.convicted(peer) && a.promised(peer)
	}
	if l.idle[peer] >= idleEpochs && v.seconded(peer) && peer != l.self {
		return l.majority(l.accountedFor(v) - 1)
	}
	chain := l.log.Of(peer)
	if chain == nil || a.witness.convicted(peer) {
		return false
	}
	count := v.Cut[l.log.Slot(peer)].Count
	return count < min(l.written(v, peer), len(chain.Events)) && !a.restarted && !a.badClock(chain, chain.Events[count])
}

// promised reports whether a peer has promised the ballot that we have.
func (a *acceptor) promised(peer int) bool {
	s := a.ledger.log.Status(peer)
	return peer == a.ledger.self || s != nil && s.Promised >= a.voter.Promised
}

// hurriesClock reports whether a value has a time too far ahead in it.
func (a *acceptor) hurriesClock(v *value) bool {
	if !a.present() || a.restarted || len(a.ledger.present) <= 2 {
		return false
	}
	ahead := a.tooFarAhead(v.Time)
	for slot, chain := range a.ledger.log.Chains {
		for i := chain.Acked; i < v.Cut[slot].Count; i++ {
			ahead = ahead || a.tooFarAhead(chain.Events[i].Time)
		}
	}
	return ahead
}

// setsClockBack reports whether a value would restart a race's reaction clocks.
func (a *acceptor) setsClockBack(v *value) bool {
	if !a.present() || a.restarted || a.clock.Stopped.Running || v.Time.Race > a.clock.Race {
		return false
	}
	behind := a.clock.Frozen.Since - a.clock.Zero
	if v.Time.Race == a.clock.Race {
		behind -= v.Time.Elapsed()
	}
	return behind > maxAhead
}

// retiresEarly reports whether a value takes the vote from a peer that we saw present
// a short while ago. We need never give way on that, since the while passes.
func (a *acceptor) retiresEarly(v *value) bool {
	return !a.reporter.next.Carry && slices.ContainsFunc(v.Retire, func(peer int) bool {
		at, seen := a.witness.presentAt[peer]
		return seen && a.now < at+liveness.RetireAfter/2
	})
}

// undecided reports whether what would make us object may be on its way: the promise
// of a peer that is called away, an event that is left out, or proof of backdating.
func (a *acceptor) undecided(v *value) bool {
	l := a.ledger
	if l.protocol < 2 || v.More.Proposer == l.self || a.now >= a.waitedAt() {
		return false
	}
	return a.contradicted(v.Cut) || slices.ContainsFunc(l.log.Chains, func(chain *eventlog.Chain) bool {
		if slices.Contains(v.Present, chain.Peer) {
			return l.written(v, chain.Peer) > len(chain.Events)
		}
		return !l.explains(v, chain.Peer) && !a.promised(chain.Peer) && !a.live.Quiet(a.now, chain.Peer)
	})
}

// waitedAt is when we have waited long enough for that. An honest proposer has by
// then waited longer.
func (a *acceptor) waitedAt() time.Duration { return a.voter.PromisedAt + a.live.Grace()/2 }

func (a *acceptor) NextDeadline() time.Duration {
	if !a.frozen() {
		return timing.Never
	}
	return timing.Next(a.now, a.waitedAt(), a.objected.After(objectFor), a.clock.Frozen.After(pauseAfter))
}

// contradicted reports whether a cut has an event that would come before some
// promiser's last final one, though that peer has not acknowledged it. Either the
// event is backdated, or the promise is a lie.
func (a *acceptor) contradicted(cut []wire.Head) bool {
	l := a.ledger
	for _, s := range l.log.Statuses {
		if s.Step <= l.step || len(s.Counts) != len(cut) || a.witness.convicted(s.Author) {
			continue
		}
		for slot, chain := range l.log.Chains {
			if count := s.Counts[slot]; count < cut[slot].Count && l.step+l.log.Before(chain.Events[count]) < s.Step {
				return true
			}
		}
	}
	return false
}
