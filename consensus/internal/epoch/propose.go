package epoch

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// screensApart is how far apart ordinary screens show one race.
const screensApart = 50 * time.Millisecond

// propose picks our ballot's value once a majority has promised.
func (c *Closer) propose(now time.Duration, votes []paxos.Vote) error {
	l := c.Ledger
	late := now >= c.quorum.After(c.grace()) && !c.Live.Deaf(now)
	// Any majority will do. So we need not adopt a value that we refuse, nor wait for
	// ever for one that a cheat keeps to itself.
	votes = list.Where(votes, func(vote paxos.Vote) bool {
		return vote.Accepted == 0 || !c.rejects(now, vote.Value) && (!late || c.holds(c.valueBy(vote.Value[:])))
	})
	latest, ok := paxos.Quorum(c.voter.Promised, append(votes, c.voter.Vote), len(l.Voters))
	if !ok {
		return nil
	}
	c.quorum.Start(now)
	v := c.valueBy(latest.Value[:])
	if latest.Accepted == 0 && (late || c.heardAll(now)) {
		promises := list.Where(l.Log.Statuses, func(s *eventlog.Status) bool { return c.promised(s.Author) })
		if !l.Majority(len(promises) + 1) {
			return nil
		}
		var err error
		if v, err = c.compose(now, append(promises, c.Reporter.Sign(now))); err != nil {
			return err
		}
	}
	if c.accept(now, v) {
		c.Reporter.Attach(v.Value)
	}
	return nil
}

// promised reports whether another voter has promised our ballot, in a promise that a
// value can carry: we hold the events that it counts.
func (c *Closer) promised(peer int) bool {
	l := c.Ledger
	s := l.Log.Status(peer)
	if s == nil || s.Promised < c.voter.Promised || peer == l.Self || !l.IsVoter(peer) {
		return false
	}
	for slot, count := range s.Counts[:min(len(s.Counts), len(l.Present))] {
		moot := c.Witness.convicted(peer) || c.Witness.convicted(l.Present[slot])
		if !moot && count > len(l.Log.Chains[slot].Events) {
			return false
		}
	}
	return true
}

// heardAll reports whether there is nothing more to wait for: every peer that may stay
// present has promised, and every move that may win a race is in the cut.
func (c *Closer) heardAll(now time.Duration) bool {
	l := c.Ledger
	slot, vouched := l.Log.Slot(l.Self), 0
	for _, peer := range l.Others(l.Present) {
		if !c.promised(peer) {
			if !c.Witness.convicted(peer) && !c.Live.GivenUp(peer) {
				return false
			}
		} else if counts := l.Log.Status(peer).Counts; slot < len(counts) {
			vouched = max(vouched, counts[slot])
		}
	}
	unvouched := len(l.Present) > 2 && slices.ContainsFunc(l.Own().Events[vouched:], (*eventlog.Event).IsMove)
	return !unvouched && now >= c.settledAt() && !c.contradicted(c.heads(c.Reporter.Sound(now)))
}

// settledAt is when any claim that beats a pending move must have reached us. A
// proposer waits for that, since frozen peers still write such claims.
func (c *Closer) settledAt() time.Duration {
	at := timing.LongAgo
	for e := range c.Ledger.Log.Pending {
		if e.IsMove() && e.Time.Race == c.Clock.Race() {
			at = max(at, e.Arrived, c.Clock.PassesAt(e))
		}
	}
	return min(at, c.Clock.Frozen().After(liveness.LateScreen)) + c.Live.AnswerTime() + screensApart
}

func (c *Closer) heads(counts []int) (cut []wire.Head) {
	for slot, chain := range c.Ledger.Log.Chains {
		cut = append(cut, chain.Head(counts[slot]))
	}
	return cut
}

// compose makes a value of some promises, and of our requests and our proof.
func (c *Closer) compose(now time.Duration, promises []*eventlog.Status) (*proposal, error) {
	v := wire.Value{Cut: c.heads(ledger.Cut(c.Ledger.Present, promises, c.Witness.culprit()))}
	for _, s := range promises {
		v.More.Promises = append(v.More.Promises, s.Item)
	}
	for _, q := range c.Door.granted(now) {
		v.Requests = append(v.Requests, q.Item)
	}
	return c.sign(now, v)
}

// sign finishes a value of ours, and checks it as the others will. If that fails, we
// should stop, and they go on without us.
func (c *Closer) sign(now time.Duration, draft wire.Value) (*proposal, error) {
	l := c.Ledger
	draft.Epoch, draft.Step, draft.State = l.Epoch, l.Step, l.Hash()
	draft.More.Protocol, draft.More.Proposer = wire.Protocol, l.Self
	if proof := c.Witness.proof; proof != nil {
		draft.More.Proof = proof.Items
	}
	draft.More.Sig = ed25519.Sign(c.Key, draft.Signed(l.ID))
	v, err := l.OpenValue(wire.Wrap(&draft))
	if err != nil {
		return nil, fmt.Errorf("this machine made an invalid proposal, which is a bug in lanset; resume to go on: %w", err)
	}
	return c.keep(now, v), nil
}
