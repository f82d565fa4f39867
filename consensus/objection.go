package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// An acceptor holds a valid value against what it knows. If it objects, it starts a
// ballot of its own. It gives way if there is no other way to close the epoch: the
// proposer may be honest and have missed something, and its value may be decided.

// acceptable waits until we hold all of a value's cut: a decided cut is then
// held by a majority, and cannot be lost.
func (c *closer) acceptable(v *value) bool {
	return c.weighable(v) && (v.hash == c.voter.Value || !c.refuses(v) && !c.undecided(v))
}

func (c *closer) weighable(v *value) bool { return v != nil && !v.Split && c.holds(v) }

func (c *closer) holds(v *value) bool {
	return c.ledger.log.Reach(v.Cut) && c.ledger.log.Continues(v.Cut)
}

// rejects reports whether it is no use waiting for the value with a hash.
func (c *closer) rejects(hash wire.Hash) bool {
	return hash == c.invalid || c.refuses(c.valueBy(hash[:]))
}

// refuses reports whether we object to a value, and do not yet give way.
func (c *closer) refuses(v *value) bool {
	if !c.weighable(v) || v.hash == c.voter.Value {
		return false
	}
	if c.retiresEarly(v) {
		return true
	}
	if !c.objects(v) {
		return false
	}
	c.objected.Start(c.now)
	return c.now < c.objected.After(objectFor) && (c.now < c.clock.Frozen.After(pauseAfter) || c.otherWay(v))
}

// otherWay reports whether we can reach a majority that has not accepted a value.
func (c *closer) otherWay(v *value) bool {
	l := c.ledger
	return l.majority(len(filter(l.voters, func(peer int) bool {
		s := l.log.Status(peer)
		return c.live.Reachable(c.now, peer) && (s == nil || !v.is(s.Value))
	})))
}

func (c *closer) objects(v *value) bool {
	l := c.ledger
	if c.hurriesClock(v) {
		return true
	}
	if l.protocol < 2 || v.More.Proposer == l.self {
		return false
	}
	return c.convicted(v.More.Proposer) || c.setsClockBack(v) || len(c.backdaters) > 0 && c.contradicted(v.Cut) ||
		slices.ContainsFunc(l.voters, func(peer int) bool { return c.wrongs(v, peer) })
}

// wrongs reports whether a value calls away a peer that is there, leaves out a good
// event of one that stays, or keeps one that all know to withhold.
func (c *closer) wrongs(v *value, peer int) bool {
	l := c.ledger
	if !slices.Contains(v.Present, peer) {
		welcome := l.roster[peer].present() || c.now >= c.live.WelcomeAt(peer)+time.Second
		return welcome && !l.explains(v, peer) && !c.convicted(peer) && c.promised(peer)
	}
	if l.idle[peer] >= idleEpochs && v.seconded(peer) && peer != l.self {
		return l.majority(l.accountedFor(v) - 1)
	}
	chain := l.log.Of(peer)
	if chain == nil || c.convicted(peer) {
		return false
	}
	count := v.Cut[l.log.Slot(peer)].Count
	return count < min(l.written(v, peer), len(chain.Events)) && !c.restarted && !c.badClock(chain, chain.Events[count])
}

// promised reports whether a peer has promised the ballot that we have.
func (c *closer) promised(peer int) bool {
	s := c.ledger.log.Status(peer)
	return peer == c.ledger.self || s != nil && s.Promised >= c.voter.Promised
}

// hurriesClock reports whether a value has a time too far ahead in it.
func (c *closer) hurriesClock(v *value) bool {
	if !c.present() || c.restarted || len(c.ledger.present) <= 2 {
		return false
	}
	ahead := c.tooFarAhead(v.Time)
	for slot, chain := range c.ledger.log.Chains {
		for i := chain.Acked; i < v.Cut[slot].Count; i++ {
			ahead = ahead || c.tooFarAhead(chain.Events[i].Time)
		}
	}
	return ahead
}

// setsClockBack reports whether a value would restart a race's reaction clocks.
func (c *closer) setsClockBack(v *value) bool {
	if !c.present() || c.restarted || c.clock.Stopped.Running || v.Time.Race > c.clock.Race {
		return false
	}
	behind := c.clock.Frozen.Since - c.clock.Zero
	if v.Time.Race == c.clock.Race {
		behind -= v.Time.Elapsed()
	}
	return behind > maxAhead
}

// retiresEarly reports whether a value takes the vote from a peer that we saw present
// a short while ago. We need never give way on that, since the while passes.
func (c *closer) retiresEarly(v *value) bool {
	return !c.reporter.next.Carry && slices.ContainsFunc(v.Retire, func(peer int) bool {
		at, seen := c.presentAt[peer]
		return seen && c.now < at+liveness.RetireAfter/2
	})
}

// undecided reports whether what would make us object may be on its way: the promise
// of a peer that is called away, an event that is left out, or proof of backdating.
func (c *closer) undecided(v *value) bool {
	l := c.ledger
	if l.protocol < 2 || v.More.Proposer == l.self || c.now >= c.waitedAt() {
		return false
	}
	return c.contradicted(v.Cut) || slices.ContainsFunc(l.log.Chains, func(chain *eventlog.Chain) bool {
		if slices.Contains(v.Present, chain.Peer) {
			return l.written(v, chain.Peer) > len(chain.Events)
		}
		return !l.explains(v, chain.Peer) && !c.promised(chain.Peer) && !c.live.Quiet(c.now, chain.Peer)
	})
}

// waitedAt is when we have waited long enough for that. An honest proposer has by
// then waited longer.
func (c *closer) waitedAt() time.Duration { return c.voter.PromisedAt + c.live.Grace()/2 }

func (c *closer) objectionDeadline() time.Duration {
	if !c.frozen() {
		return timing.Never
	}
	return timing.Next(c.now, c.waitedAt(), c.objected.After(objectFor), c.clock.Frozen.After(pauseAfter))
}
