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

const (
	// Rounds start below firstRounds, and may grow by one each roundEvery. So a cheat
	// can neither use them up, nor lead one voter where another will not follow.
	firstRounds = 1024
	roundEvery  = time.Millisecond
	// againTurns is how long an owner waits to follow its ballot with another.
	againTurns = 6
)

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

	// PromisedAt is when we made our promise. A ballot has Turn from then, before a
	// peer that has had one may start another.
	PromisedAt, Turn time.Duration

	wanted, quorum timing.Timer // since we had a reason to prepare; since a majority promised
	voting         timing.Timer // since we saw the first ballot
	highest        uint64       // of those that we believe
	owners         []int        // of the ballots that we have followed
	tries          int
	backoff        time.Duration
}

// Follow promises the highest ballot among the votes whose turn it is, and reports
// whether it is new.
func (p *Voter) Follow(now time.Duration, votes []Vote) bool {
	before, best := p.Promised, Vote{Promised: p.Promised}
	for _, v := range votes {
		if v.Promised == before {
			p.noteOwner(v)
		}
		if v.Promised <= before {
			continue
		}
		p.voting.Start(now)
		if round(v.Promised) > max(firstRounds+uint64((now-p.voting.Since)/roundEvery), round(before)+1) {
			continue
		}
		p.highest = max(p.highest, v.Promised)
		if v.Promised > best.Promised && (before == 0 || p.hasTurn(now, v, votes)) {
			best = v
		}
	}
	if best.Promised == before {
		return false
	}
	p.noteOwner(best)
	p.promise(now, best.Promised)
	return true
}

// noteOwner takes a vote for a ballot that we follow. Only its owner's shows that the
// owner has had a turn.
func (p *Voter) noteOwner(v Vote) {
	if Owner(v.Promised) == v.Peer && !slices.Contains(p.owners, v.Peer) {
		p.owners = append(p.owners, v.Peer)
	}
}

// hasTurn keeps a cheat from spoiling every ballot with a higher one. A ballot is
// its owner's to announce, and one that another voter has followed needs no turn.
func (p *Voter) hasTurn(now time.Duration, v Vote, votes []Vote) bool {
	wait := p.Turn
	if v.Peer == Owner(p.Promised) {
		wait *= againTurns
	}
	seconded := slices.ContainsFunc(votes, func(other Vote) bool { return other.Peer != v.Peer && other.Promised == v.Promised })
	return Owner(v.Promised) == v.Peer && (seconded || !slices.Contains(p.owners, v.Peer) || now >= p.PromisedAt+wait)
}

func (p *Voter) promise(now time.Duration, ballot uint64) {
	p.Promised, p.PromisedAt, p.MovedAt, p.quorum, p.wanted = ballot, now, now, timing.Timer{}, timing.Timer{}
	p.backoff = time.Duration(p.Random.Int64N(int64(100 * time.Millisecond << min(p.tries, 4))))
}

// Want says whether there is a reason to begin a ballot: a first, or one in place of
// a ballot whose value we refuse.
func (p *Voter) Want(now time.Duration, wanted bool) {
	p.wanted.Start(now)
	p.wanted.Running = wanted
}

// PrepareAt is when to begin a ballot: the first in our turn, since most reasons
// come to everyone at once, or a higher one once the last has got stuck.
func (p *Voter) PrepareAt(pace Pace) time.Duration {
	rank := time.Duration(pace.Rank)
	inTurn, stuck := p.wanted.After(rank*pace.Stagger), p.MovedAt+2*pace.Grace+rank*50*time.Millisecond+p.backoff
	switch {
	case p.Promised == 0:
		return inTurn
	case p.tries == 0:
		return min(inTurn, stuck)
	}
	return stuck
}

// Prepare begins a ballot of our own.
func (p *Voter) Prepare(now time.Duration) {
	p.tries++
	p.promise(now, Ballot(round(max(p.Promised, p.highest))+1, p.Peer))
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
	return timing.Next(now, p.PrepareAt(pace), p.GraceEnds(pace), p.PromisedAt+p.Turn)
}
