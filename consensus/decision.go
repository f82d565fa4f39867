package consensus

import (
	"errors"
	"fmt"
	"slices"

	"lanset/consensus/internal/wire"
)

// decision is a value with the proof that it was chosen.
type decision struct {
	value *value
	item  wire.Item
}

// decide looks among the statuses for a value that has been chosen.
func (r *Replica) decide() bool {
	if r.ep.decision != nil {
		return false
	}
	for _, v := range r.ep.values {
		votes := r.ledger.choosers(v, r.held())
		if votes == nil || !r.bindsUs(v) {
			continue
		}
		d := wire.Decision{Value: v.item}
		for _, s := range votes {
			d.Votes = append(d.Votes, s.item)
		}
		r.learn(&decision{value: v, item: wire.Wrap(&d)})
		return true
	}
	return false
}

func (r *Replica) learn(d *decision) {
	r.freeze()
	r.ep.decision = d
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
	var votes []*status
	for _, vote := range d.Votes {
		s, err := l.openStatus(vote)
		if err != nil {
			return nil, err
		}
		if !l.signed(s) || slices.ContainsFunc(votes, func(other *status) bool { return other.Author == s.Author }) {
			return nil, fmt.Errorf("the vote of peer %d is forged or counted twice", s.Author)
		}
		votes = append(votes, s)
	}
	if l.choosers(v, votes) == nil {
		return nil, errors.New("too few voters accepted it")
	}
	return &decision{value: v, item: item}, nil
}

// choosers returns the statuses that make a value decided, or nil. That takes a
// majority of the voters in one ballot; for a split, all who carry on.
func (l *ledger) choosers(v *value, statuses []*status) []*status {
	pick := func(keep func(*status) bool) []*status {
		return slices.DeleteFunc(slices.Clone(statuses), func(s *status) bool { return !keep(s) })
	}
	if v.Split {
		signers := pick(func(s *status) bool { return v.is(s.Split) && slices.Contains(v.Present, s.Author) })
		if len(signers) == len(v.Present) {
			return signers
		}
		return nil
	}
	for _, one := range statuses {
		if !v.is(one.Value) {
			continue
		}
		votes := pick(func(s *status) bool { return s.Accepted == one.Accepted && v.is(s.Value) && l.roster[s.Author].voter })
		if majority(len(votes), len(l.voters)) {
			return votes[:len(l.voters)/2+1]
		}
	}
	return nil
}
