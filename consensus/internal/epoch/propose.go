package epoch

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
)

// propose picks our ballot's value once a majority has promised.
func (c *Closer) propose(now time.Duration, votes []paxos.Vote) error {
	l := c.Ledger
	late := now >= c.quorum.After(c.grace()) && !c.Live.Deaf(now)
	// Any majority will do. So we need not adopt a value that we refuse, nor wait for
	// ever for one that a cheat keeps to itself.
	votes = list.Where(votes, func(vote paxos.Vote) bool {
		return vote.Accepted == 0 || !c.rejects(now, vote.Value) && (!late || c.holds(c.valueBy(vote.Value[:])))
	})
	for i, vote := range votes {
		// A promise of a higher ballot holds for ours too, until its author accepts in one.
		if vote.Accepted < c.voter.Promised {
			votes[i].Promised = min(vote.Promised, c.voter.Promised)
		}
	}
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

// promised reports whether we have another voter's promise that a value can carry: we hold
// the events that it counts. It is for our ballot, or else its author has been heard since.
func (c *Closer) promised(peer int) bool {
	l := c.Ledger
	s := l.Log.Status(peer)
	if s == nil || s.Promised == 0 || peer == l.Self || !l.IsVoter(peer) {
		return false
	}
	if s.Promised < c.voter.Promised && c.Live.LastHeard(peer) <= c.votedAt {
		return false
	}
	culprit := c.Witness.culprit() // whose counts and whose chain add nothing to the cut
	for slot, count := range s.Counts[:min(len(s.Counts), len(l.Present))] {
		moot := peer == culprit || l.Present[slot] == culprit
		if !moot && count > len(l.Log.Chains[slot].Events) {
			return false
		}
	}
	return true
}

// heardAll reports whether there is nothing more to wait for before we propose.
func (c *Closer) heardAll(now time.Duration) bool {
	awaited := func(peer int) bool { return !c.Witness.convicted(peer) && !c.Live.GivenUp(peer) && !c.ready(now, peer) }
	return !slices.ContainsFunc(c.Ledger.Others(c.Ledger.Present), awaited) && !c.Reporter.Racing() &&
		!c.contradicted(c.heads(c.Reporter.Sound(now)))
}

// ready reports whether a peer has promised, knows of every move that may be in the cut,
// and has written any claim of its own that beats one.
func (c *Closer) ready(now time.Duration, peer int) bool {
	s := c.Ledger.Log.Status(peer)
	return c.promised(peer) && !s.More.Racing && (c.Witness.proof != nil || c.Reporter.CountsMoves(now, s))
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
