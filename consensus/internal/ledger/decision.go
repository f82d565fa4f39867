package ledger

import (
	"errors"
	"fmt"
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
)

// Decision is a value with the statuses that chose it.
type Decision struct {
	Value *Value
	Votes []*eventlog.Status
	Item  wire.Item
}

// Paused reports whether the table's clocks had stopped: by the time of the value, or while all
// who chose it waited for each other. One peer's stop alone is no pause, since the rest raced on.
func (d *Decision) Paused() bool {
	racing := func(s *eventlog.Status) bool { return len(s.Counts) > 0 && !s.More.Stopped }
	return d.Value.paused || !slices.ContainsFunc(d.Votes, racing)
}

// OpenStatus decodes a status, and does not check its signature. It returns one of
// another epoch too, along with an error.
func (l *Ledger) OpenStatus(item wire.Item) (*eventlog.Status, error) {
	s := &eventlog.Status{Item: item}
	if err := item.Open(&s.Status); err != nil {
		return nil, err
	}
	if !l.ofEpoch(s) {
		return s, errors.New("a status is not of this epoch")
	}
	return s, nil
}

func (l *Ledger) ofEpoch(s *eventlog.Status) bool {
	return s.Epoch == l.Epoch && l.IsActive(s.Author) && l.HasOrigin(s.More.Origin)
}

// Signed checks the signature of an active peer's status.
func (l *Ledger) Signed(s *eventlog.Status) bool {
	return s.Item.SignedBy(l.Roster[s.Author].Key, s.Item.Hash(l.ID))
}

// OpenDecision checks a decision's value, and the votes that chose it.
func (l *Ledger) OpenDecision(item wire.Item) (*Decision, error) {
	var d wire.Decision
	if err := item.Open(&d); err != nil {
		return nil, err
	}
	v, err := l.OpenValue(d.Value)
	if err != nil {
		return nil, err
	}
	var votes []*eventlog.Status
	for _, vote := range d.Votes {
		s, err := l.OpenStatus(vote)
		if err != nil {
			return nil, err
		}
		if !l.Signed(s) || slices.ContainsFunc(votes, func(other *eventlog.Status) bool { return other.Author == s.Author }) {
			return nil, fmt.Errorf("the vote of peer %d is forged or counted twice", s.Author)
		}
		votes = append(votes, s)
	}
	if l.Choosers(v, votes) == nil {
		return nil, errors.New("too few voters accepted it")
	}
	return &Decision{v, votes, item}, nil
}

// Votes reads the voters' side of the Paxos out of some statuses.
func (l *Ledger) Votes(statuses []*eventlog.Status) (votes []paxos.Vote) {
	for _, s := range statuses {
		if l.Roster[s.Author].Voter {
			vote := paxos.Vote{Peer: s.Author, Promised: s.Promised, Accepted: s.Accepted}
			copy(vote.Value[:], s.Value)
			votes = append(votes, vote)
		}
	}
	return votes
}

// Choosers returns the statuses that make a value decided, or nil. That takes a
// majority of the voters in one ballot; for a split, all who carry on.
func (l *Ledger) Choosers(v *Value, statuses []*eventlog.Status) []*eventlog.Status {
	if !v.Split {
		peers := paxos.Chosen(v.Hash, l.Votes(statuses), len(l.Voters))
		return list.Where(statuses, func(s *eventlog.Status) bool { return slices.Contains(peers, s.Author) })
	}
	signers := list.Where(statuses, func(s *eventlog.Status) bool {
		return v.Is(s.Split) && slices.Contains(v.Present, s.Author)
	})
	if len(signers) < len(v.Present) {
		return nil
	}
	return signers
}

// BarredBy lists the peers that must not follow a split: those left behind, if
// they are enough to go on with the old table.
func (l *Ledger) BarredBy(v *Value) []wire.Key {
	behind := func(peer int) bool { return !slices.Contains(v.Present, peer) }
	if !v.Split || !l.Majority(len(list.Where(l.Voters, behind))) {
		return nil
	}
	return l.Keys(list.Where(l.Active, behind)...)
}
