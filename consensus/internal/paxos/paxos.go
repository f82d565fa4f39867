// Package paxos is single-decree Paxos: voters choose one value, whoever crashes
// and whatever is lost. It knows a value only by its hash.
//
// It has no messages of its own. Each voter publishes its latest [Vote], and acts
// on the others'. A ballot's owner prepares by promising it, and proposes by
// accepting. The caller must store a changed vote before it publishes it.
//
// This file has the rules that make Paxos safe. Those in pace.go make it end.
package paxos

import "lanset/consensus/internal/wire"

// Ballot numbers one attempt to choose: the round times wire.MaxPeers, plus the peer that
// owns it. So no two peers share a ballot, and each can outbid any other.
//
//course:write
func Ballot(round uint64, owner int) uint64 { return round*wire.MaxPeers + uint64(owner) }

// Owner is the only peer that may propose in a ballot.
//
//course:write
func Owner(ballot uint64) int { return int(ballot % wire.MaxPeers) }

// round is the round of a ballot.
//
//course:write
func round(ballot uint64) uint64 { return ballot / wire.MaxPeers }

// Majority reports whether count is more than half. Any two majorities share a voter.
//
//course:write
func Majority(count, of int) bool { return 2*count > of }

// Vote is where one voter stands. A ballot of 0 means none. Neither ballot ever goes
// down, and a voter accepts only in the ballot that it has promised.
type Vote struct {
	Peer               int
	Promised, Accepted uint64
	Value              wire.Hash // the one accepted
}

// Next returns the voter's own ballot in the round after both its promise and a ballot
// that it has seen.
//
//course:write
func (v Vote) Next(seen uint64) uint64 {
	return Ballot(round(max(v.Promised, seen))+1, v.Peer)
}

// Promise gives up every lower ballot, and reports whether this one is higher than the
// last promise. What was accepted stays, for the ballot's owner must learn of it.
//
//course:write
func (v *Vote) Promise(ballot uint64) bool {
	if ballot <= v.Promised {
		return false
	}
	v.Promised = ballot
	return true
}

// Take accepts a value in the promised ballot.
//
//course:write
func (v *Vote) Take(value wire.Hash) {
	v.Accepted, v.Value = v.Promised, value
}

// Quorum reports whether a majority of the voters has promised a ballot, and returns the
// latest accept among those who have. That value may have been chosen, so the ballot's
// owner must propose it again. Only if latest.Accepted is 0 is the owner free.
//
//course:write
func Quorum(ballot uint64, votes []Vote, voters int) (latest Vote, ok bool) {
	promisers := 0
	for _, v := range votes {
		if v.Promised != ballot {
			continue
		}
		promisers++
		if v.Accepted > latest.Accepted {
			latest = v
		}
	}
	return latest, Majority(promisers, voters)
}

// Proposed returns the value that a ballot's owner has accepted in it, and so proposes.
// Nothing is proposed in ballot 0.
//
//course:write
func Proposed(ballot uint64, votes []Vote) (value wire.Hash, ok bool) {
	for _, v := range votes {
		if ballot > 0 && v.Peer == Owner(ballot) && v.Accepted == ballot {
			return v.Value, true
		}
	}
	return wire.Hash{}, false
}

// Chosen returns the first peers, in the order of the votes, that make a majority which has
// accepted a value in one and the same ballot, or nil. Different ballots do not add up.
//
//course:write
func Chosen(value wire.Hash, votes []Vote, voters int) []int {
	byBallot := map[uint64][]int{}
	for _, v := range votes {
		if v.Accepted > 0 && v.Value == value {
			byBallot[v.Accepted] = append(byBallot[v.Accepted], v.Peer)
			if peers := byBallot[v.Accepted]; Majority(len(peers), voters) {
				return peers
			}
		}
	}
	return nil
}
