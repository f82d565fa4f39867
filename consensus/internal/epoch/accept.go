package epoch

import (
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/wire"
)

// A valid value can be wrong in one way only: by what it leaves out. So an acceptor that
// holds a promise or a proof which a value lacks refuses it, and starts a ballot of its own.

// refuseFor is how long each value may be refused: long enough for a few other ballots.
// Its proposer may be honest and have missed something, and it may be decided already.
const refuseFor = 4 * liveness.Patience

// accept takes a value for the promised ballot, if it can. It waits until we hold all
// of the cut: a decided cut is then held by a majority, and cannot be lost.
func (c *Closer) accept(now time.Duration, v *proposal) bool {
	log := c.Ledger.Log
	if !c.holds(v) || c.refuses(now, v) || c.doubts(now, v) || !log.Reach(v.Cut) || !log.Continues(v.Cut) {
		return false
	}
	c.voter.Accept(now, v.Hash)
	c.castVote(now)
	return true
}

func (c *Closer) holds(v *proposal) bool { return v != nil && !v.Split && c.Ledger.Log.Holds(v.Cut) }

// rejects reports whether it is no use waiting for the value with a hash.
func (c *Closer) rejects(now time.Duration, hash wire.Hash) bool {
	v := c.valueBy(hash[:])
	return hash == c.invalid || v != nil && c.refuses(now, v)
}

// refuses reports whether a value leaves out what we hold, and a majority could yet
// choose another.
func (c *Closer) refuses(now time.Duration, v *proposal) bool {
	l := c.Ledger
	if v.Hash == c.voter.Value || v.More.Proposer == l.Self || now >= v.arrived+refuseFor {
		return false
	}
	free := func(peer int) bool {
		return (c.hasPromise(peer) || v.Promise(peer) != nil) && !c.committed(now, peer, v)
	}
	return c.incomplete(now, v) && l.Majority(len(list.Where(l.Voters, free)))
}

// incomplete reports whether a value leaves out a proof or a promise that we hold.
func (c *Closer) incomplete(now time.Duration, v *proposal) bool {
	lacksProof := c.Witness.culprit() >= 0 && v.Culprit != c.Witness.culprit()
	lacksPromise := slices.ContainsFunc(c.leftOut(now, v), c.hasPromise)
	return lacksProof || lacksPromise || v.More.Protocol == 0
}

// hasPromise reports whether we have held a voter's promise since our last vote.
func (c *Closer) hasPromise(peer int) bool {
	return peer == c.Ledger.Self || slices.Contains(c.promisers, peer) || c.promised(peer)
}

// committed reports whether a voter cannot help to choose a better value than v: it has
// accepted v, or an incomplete one that came later. We would give way to the earliest
// first, so a cheat gains nothing by adding its own.
func (c *Closer) committed(now time.Duration, peer int, v *proposal) bool {
	s := c.Ledger.Log.Status(peer)
	if s == nil {
		return false
	}
	taken := c.valueBy(s.Value)
	return v.Is(s.Value) || taken != nil && taken.arrived >= v.arrived && c.incomplete(now, taken)
}

// leftOut lists the voters of whom a value carries nothing, though they are present or
// have long been welcome.
func (c *Closer) leftOut(now time.Duration, v *proposal) []int {
	l := c.Ledger
	return list.Where(l.Voters, func(peer int) bool {
		asks := v.Request(l.Roster[peer].Key) != nil
		welcome := l.IsPresent(peer) || now >= c.Live.WelcomeAt(peer)+time.Second
		return welcome && v.Promise(peer) == nil && !asks && peer != v.Culprit && !c.Witness.convicted(peer)
	})
}

// Doubted lists the present peers that the proposed value leaves out. They are worth asking.
func (c *Closer) Doubted(now time.Duration) (peers []int) {
	for _, v := range c.values {
		if now < c.waitedAt(v) {
			peers = append(peers, list.Where(c.leftOut(now, v), c.Ledger.IsPresent)...)
		}
	}
	return list.Where(c.Ledger.Others(peers), func(peer int) bool { return !c.Live.GivenUp(peer) && !c.promised(peer) })
}

// doubts reports whether what would make us refuse a value may be on its way: the promise
// of a peer that it leaves out, or proof that one of its events is backdated.
func (c *Closer) doubts(now time.Duration, v *proposal) bool {
	fresh := v.More.Proposer != c.Ledger.Self && v.Hash != c.voter.Value && now < c.waitedAt(v)
	return fresh && (len(c.Doubted(now)) > 0 || c.contradicted(v.Cut))
}

// waitedAt is when we have waited long enough for that: for two exchanges with a peer
// that answers, and a repeat of each. A new ballot needs new promises, and so a new wait.
func (c *Closer) waitedAt(v *proposal) time.Duration {
	repeat := min(c.Live.LongestTrip(), c.Live.AskGap())
	return max(v.arrived, c.votedAt) + 2*(c.Live.AnswerTime()+repeat) + 25*time.Millisecond
}

// contradicted reports whether a cut has an event that would come before some peer's
// last final one, though that peer does not count it. Either the event is backdated, or
// the peer lies.
func (c *Closer) contradicted(cut []wire.Head) bool {
	l := c.Ledger
	for _, s := range l.Log.Statuses {
		if s.Step <= l.Step || len(s.Counts) != len(cut) || c.Witness.convicted(s.Author) {
			continue
		}
		for slot, chain := range l.Log.Chains {
			if s.Counts[slot] >= min(cut[slot].Count, len(chain.Events)) || c.Witness.convicted(chain.Peer) {
				continue
			}
			step, uncounted := l.Step, chain.Events[s.Counts[slot]]
			for e := range l.Log.Pending {
				if l.Log.Compare(e, uncounted) < 0 {
					step++
				}
			}
			if step < s.Step {
				return true
			}
		}
	}
	return false
}

func (c *Closer) valueBy(hash []byte) *proposal {
	return list.Find(c.values, func(v *proposal) bool { return v.Is(hash) })
}

// Value returns the value that a status names, or nil if we lack it.
func (c *Closer) Value(hash []byte) *ledger.Value {
	if v := c.valueBy(hash); v != nil {
		return v.Value
	}
	return nil
}

// HandleValue reports whether the value is new, and named by some status.
func (c *Closer) HandleValue(now time.Duration, item wire.Item) bool {
	hash := item.Hash(c.Ledger.ID)
	if c.valueBy(hash[:]) != nil || !c.named(hash) || hash == c.invalid {
		return false
	}
	v, err := c.Ledger.OpenValue(item)
	if err == nil {
		c.keep(now, v)
	} else if len(item.Sig) == 0 { // anyone could pad a good value
		c.invalid = hash
	}
	return err == nil
}

// keep holds a value, and lets go of those that no status names any more.
func (c *Closer) keep(now time.Duration, v *ledger.Value) *proposal {
	kept := &proposal{v, now}
	c.values = append(list.Where(c.values, func(old *proposal) bool {
		return old.Hash != v.Hash && (old.Hash == c.voter.Value || old.Value == c.split || c.named(old.Hash))
	}), kept)
	return kept
}

func (c *Closer) named(hash wire.Hash) bool {
	return slices.ContainsFunc(c.Ledger.Log.Statuses, func(s *eventlog.Status) bool {
		return slices.Equal(s.Value, hash[:]) || slices.Equal(s.Split, hash[:])
	})
}
