package consensus

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// value is a way to close the epoch, checked against its roster.
type value struct {
	wire.Value
	item          wire.Item
	hash          wire.Hash
	requests      []memberRequest
	promises, lie []*eventlog.Status
	forker        int // the peer that Fork convicts, or -1
}

func (v *value) is(hash []byte) bool { return bytes.Equal(v.hash[:], hash) }

// openValue checks all that can be checked of a value without its events.
func (l *ledger) openValue(item wire.Item) (*value, error) {
	v := &value{item: item, hash: item.Hash(l.id), forker: -1}
	if err := item.Open(&v.Value); err != nil {
		return nil, err
	}
	if v.Epoch != l.epoch || len(v.Cut) != len(l.present) {
		return nil, errors.New("it is for another epoch")
	}
	if err := errors.Join(l.openRequests(v), l.openFork(v)); err != nil {
		return nil, err
	}
	if err := errors.Join(l.checkRoster(v), l.openPromises(v)); err != nil {
		return nil, err
	}
	return v, l.openLie(v)
}

func (l *ledger) openRequests(v *value) error {
	active, known := len(l.active), len(l.roster)
	for _, item := range v.Requests {
		q, err := l.openRequest(item)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(v.requests, func(other memberRequest) bool { return other.Key == q.Key }) {
			return errors.New("a peer has two membership requests")
		}
		peer := l.roster.find(q.Key)
		if peer < 0 {
			known++
		}
		if !l.roster.is(peer, member.active) {
			active++
		}
		v.requests = append(v.requests, q)
	}
	if active > wire.MaxActive || known > wire.MaxPeers {
		return errors.New("it admits too many peers")
	}
	return nil
}

func (l *ledger) checkRoster(v *value) error {
	eligible := member.votes
	if v.Split {
		eligible = member.active
	}
	for i, peer := range v.Present {
		if !l.roster.is(peer, eligible) || slices.Contains(v.Present[:i], peer) {
			return fmt.Errorf("peer %d cannot be present", peer)
		}
	}
	for _, peer := range v.Retire {
		if !l.roster.is(peer, func(m member) bool { return m.Status == game.Away }) {
			return fmt.Errorf("peer %d cannot be retired", peer)
		}
	}
	for _, blame := range v.Blames {
		if !l.roster.is(blame.Peer, member.present) {
			return fmt.Errorf("peer %d cannot be blamed", blame.Peer)
		}
	}
	if v.Split && len(v.Present) == 0 || !v.Split && !l.keepsEnough(v) {
		return errors.New("it sends too many peers away")
	}
	return nil
}

// keepsEnough stops a proposer from taking the table for itself by calling everyone
// else away. Protocol 1 asked only for half.
func (l *ledger) keepsEnough(v *value) bool {
	count := l.accountedFor(v)
	return l.majority(count) || l.protocol < 2 && 2*count == len(l.voters)
}

// accountedFor counts the voters that a value keeps, or that go by their own hand.
func (l *ledger) accountedFor(v *value) int {
	return len(filter(l.voters, func(peer int) bool {
		return slices.Contains(v.Present, peer) || peer == v.forker || leaves(v.requests, l.roster[peer].key)
	}))
}

// explains reports whether a value carries a reason for a peer not to be present.
func (l *ledger) explains(v *value, peer int) bool {
	asks := slices.ContainsFunc(v.requests, func(q memberRequest) bool { return q.Key == l.roster[peer].key })
	return asks || peer == v.More.Proposer || peer == v.forker || blames(v.Blames, peer)
}
