// Package paxos is single-decree Paxos: voters choose one value, whoever crashes
// and whatever is lost. It knows a value only by its hash.
//
// It has no messages of its own. Each voter publishes its latest [Vote], and acts
// on the others'. A ballot's owner prepares by promising it, and proposes by
// accepting. The caller must store a changed vote before it publishes it.
package paxos

import (
	"math/rand/v2"
	"slices"
	"time"

	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// maxLeap is how many rounds above its own a voter will follow. It keeps a cheat
// from using up all ballots with one vote.
const maxLeap = 1 << 20

// Ballot numbers one attempt to choose: a round, and then the peer that owns it.
func Ballot(round uint64, owner int) uint64 { return round*wire.MaxPeers + uint64(owner) }

// Owner is the only peer that may propose in a ballot.
func Owner(ballot uint64) int { return int(ballot % wire.MaxPeers) }

func round(ballot uint64) uint64 { return ballot / wire.MaxPeers }

// Majority reports whether count is more than half.
func Majority(count, of int) bool { return 2*count > of }

// Vote is where one voter stands. A ballot of 0 means none.
type Vote struct {
	Peer               int
	Promised, Accepted uint64
	Value              wire.Hash // the one accepted
}

// Chosen returns a majority that has accepted a value in one ballot, or nil.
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

// Pace keeps proposers from duelling.
type Pace struct {
	Rank    int           // our turn among those who may propose
	Stagger time.Duration // between two turns at the first ballot
	Grace   time.Duration // how long a proposer waits for the last promises
}

// Voter is one peer's part in choosing one value. The votes that its methods take
// are those of the other voters.
type Voter struct {
	Vote
	Voters int
	Random *rand.Rand
	// MovedAt is when anyone's vote last changed. The caller sets it for the others'.
	MovedAt time.Duration

	wanted, quorum timing.Timer // since we had a reason to prepare; since a majority promised
	tries          int
	backoff        time.Duration
}

// Follow promises the highest ballot among the votes, and reports whether it is new.
func (p *Voter) Follow(now time.Duration, votes []Vote) bool {
	before := p.Promised
	for _, v := range votes {
		if v.Promised > p.Promised && round(v.Promised) < round(p.Promised)+maxLeap {
			p.promise(now, v.Promised)
		}
	}
	return p.Promised != before
}

func (p *Voter) promise(now time.Duration, ballot uint64) {
	p.Promised, p.MovedAt, p.quorum = ballot, now, timing.Timer{}
	p.backoff = time.Duration(p.Random.Int64N(int64(100 * time.Millisecond << min(p.tries, 4))))
}

// Want says whether there is a reason to begin a first ballot.
func (p *Voter) Want(now time.Duration, wanted bool) {
	p.wanted.Start(now)
	p.wanted.Running = wanted
}

// PrepareAt is when to begin a ballot: the first in our turn, since most reasons
// come to everyone at once, or a higher one once the last has got stuck.
func (p *Voter) PrepareAt(pace Pace) time.Duration {
	rank := time.Duration(pace.Rank)
	if p.Promised == 0 {
		return p.wanted.After(rank * pace.Stagger)
	}
	return p.MovedAt + 2*pace.Grace + rank*50*time.Millisecond + p.backoff
}

// Prepare begins a ballot of our own.
func (p *Voter) Prepare(now time.Duration) {
	p.tries++
	p.promise(now, Ballot(round(p.Promised)+1, p.Peer))
}

// GraceEnds is when to stop waiting for more than a majority of promises.
func (p *Voter) GraceEnds(pace Pace) time.Duration { return p.quorum.After(pace.Grace) }

// Quorum returns those who have promised our ballot, once they are a majority,
// and the latest accept among them. That value may have been chosen, so it must be
// proposed again. Only if latest.Accepted is 0 is the proposer free.
func (p *Voter) Quorum(now time.Duration, votes []Vote) (promisers []int, latest Vote) {
	promisers, latest = []int{p.Peer}, p.Vote
	for _, v := range votes {
		if v.Promised == p.Promised {
			promisers = append(promisers, v.Peer)
			if v.Accepted > latest.Accepted {
				latest = v
			}
		}
	}
	if !Majority(len(promisers), p.Voters) {
		return nil, Vote{}
	}
	p.quorum.Start(now)
	return promisers, latest
}

// Proposed returns the value that the owner of the promised ballot has proposed.
func (p *Voter) Proposed(votes []Vote) (wire.Hash, bool) {
	i := slices.IndexFunc(votes, func(v Vote) bool { return v.Peer == Owner(p.Promised) && v.Accepted == p.Promised })
	if i < 0 {
		return wire.Hash{}, false
	}
	return votes[i].Value, true
}

// Accept takes a value for the promised ballot.
func (p *Voter) Accept(now time.Duration, value wire.Hash) {
	p.Accepted, p.Value, p.MovedAt = p.Promised, value, now
}

// NextDeadline is when there is next something to do with no new vote.
func (p *Voter) NextDeadline(now time.Duration, pace Pace) time.Duration {
	return timing.Next(now, p.PrepareAt(pace), p.GraceEnds(pace))
}
