package consensus

import (
	"errors"
	"fmt"
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
)

// decision is a value with the proof that it was chosen.
type decision struct {
	value *value
	votes []*eventlog.Status
	item  wire.Item
}

// decide looks among the statuses for a value that has been chosen.
func (c *closer) decide() bool {
	if c.decision != nil {
		return false
	}
	for _, v := range c.values {
		votes := c.ledger.choosers(v, c.ledger.log.Statuses)
		if votes == nil || !c.bindsUs(v) {
			continue
		}
		d := wire.Decision{Value: v.item}
		for _, s := range votes {
			d.Votes = append(d.Votes, s.Item)
		}
		c.learn(&decision{value: v, votes: votes, item: wire.Wrap(&d)})
		return true
	}
	return false
}

func (c *closer) learn(d *decision) {
	c.freeze()
	c.decision = d
	c.version++
}

// handleDecision reports whether the decision is new, and one that we follow.
func (c *closer) handleDecision(item wire.Item) bool {
	if c.decision != nil {
		return false
	}
	switch d, err := c.ledger.openDecision(item); {
	case err != nil:
	case c.bindsUs(d.value):
		c.learn(d)
	default:
		for _, peer := range d.value.Present {
			c.live.Depart(peer)
		}
	}
	return c.decision != nil
}

// ready reports whether the epoch is decided and we hold its cut. If a cheat's
// events stand in the way, it forgets them, and we ask afresh. Before the decision
// that would not be safe: any event that we acknowledged may be final elsewhere.
func (c *closer) ready() bool {
	if c.decision == nil {
		return false
	}
	log, cut := c.ledger.log, c.decision.value.Cut
	if log.Reach(cut) {
		return true
	}
	for slot, chain := range log.Chains {
		if chain.Polluted() && !chain.Reach(cut[slot]) && c.now >= c.rewoundAt+rewindEvery {
			chain.Rewind()
			c.rewoundAt = c.now
		}
	}
	return false
}

// openStatus returns a status of another epoch too, along with its error.
func (l *ledger) openStatus(item wire.Item) (*eventlog.Status, error) {
	s := &eventlog.Status{Item: item}
	if err := item.Open(&s.Status); err != nil {
		return nil, err
	}
	if s.Epoch != l.epoch || !l.roster.is(s.Author, member.active) || !l.sameOrigin(s.More.Origin) {
		return s, errors.New("a status is not of this epoch")
	}
	return s, nil
}

func (l *ledger) signed(s *eventlog.Status) bool {
	return s.Item.SignedBy(l.roster[s.Author].key, s.Item.Hash(l.id))
}

// openDecision checks a decision's value, and the votes that chose it.
func (l *ledger) openDecision(item wire.Item) (*decision, error) {
	var d wire.Decision
	if err := item.Open(&d); err != nil {
		return nil, err
	}
	v, err := l.openValue(d.Value)
	if err != nil {
		return nil, err
	}
	var votes []*eventlog.Status
	for _, vote := range d.Votes {
		s, err := l.openStatus(vote)
		if err != nil {
			return nil, err
		}
		if !l.signed(s) || slices.ContainsFunc(votes, func(other *eventlog.Status) bool { return other.Author == s.Author }) {
			return nil, fmt.Errorf("the vote of peer %d is forged or counted twice", s.Author)
		}
		votes = append(votes, s)
	}
	if l.choosers(v, votes) == nil {
		return nil, errors.New("too few voters accepted it")
	}
	return &decision{value: v, votes: votes, item: item}, nil
}

// votes reads the voters' side of the Paxos out of some statuses.
func (l *ledger) votes(statuses []*eventlog.Status) (votes []paxos.Vote) {
	for _, s := range statuses {
		if l.roster[s.Author].voter {
			vote := paxos.Vote{Peer: s.Author, Promised: s.Promised, Accepted: s.Accepted}
			copy(vote.Value[:], s.Value)
			votes = append(votes, vote)
		}
	}
	return votes
}

// choosers returns the statuses that make a value decided, or nil. That takes a
// majority of the voters in one ballot; for a split, all who carry on.
func (l *ledger) choosers(v *value, statuses []*eventlog.Status) []*eventlog.Status {
	if !v.Split {
		peers := paxos.Chosen(v.hash, l.votes(statuses), len(l.voters))
		return filter(statuses, func(s *eventlog.Status) bool { return slices.Contains(peers, s.Author) })
	}
	signers := filter(statuses, func(s *eventlog.Status) bool { return v.is(s.Split) && slices.Contains(v.Present, s.Author) })
	if len(signers) < len(v.Present) {
		return nil
	}
	return signers
}
