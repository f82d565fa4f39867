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

// Ballot numbers one attempt to choose: a round, and then the peer that owns it.
func Ballot(round uint64, owner int) uint64 { return round*wire.MaxPeers + uint64(owner) }

// Owner is the only peer that may propose in a ballot.
func Owner(ballot uint64) int { return int(ballot % wire.MaxPeers) }

func round(ballot uint64) uint64 { return ballot / wire.MaxPeers }

// Majority reports whether count is more than half. Any two majorities share a voter.
func Majority(count, of int) bool { return 2*count > of }

// Vote is where one voter stands. A ballot of 0 means none. Neither ballot ever goes
// down, and a voter accepts only in the ballot that it has promised.
type Vote struct {
	Peer               int
	Promised, Accepted uint64
	Value              wire.Hash // the one accepted
}

// Quorum reports whether a majority of the voters has promised a ballot, and returns the
// latest accept among those who have. That value may have been chosen, so the ballot's
// owner must propose it again. Only if latest.Accepted is 0 is the owner free.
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
func Proposed(ballot uint64, votes []Vote) (value wire.Hash, ok bool) {
	for _, v := range votes {
		if ballot > 0 && v.Peer == Owner(ballot) && v.Accepted == ballot {
			return v.Value, true
		}
	}
	return wire.Hash{}, false
}

// Chosen returns a majority that has accepted a value in one and the same ballot, or
// nil. Accepts in different ballots do not add up.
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
