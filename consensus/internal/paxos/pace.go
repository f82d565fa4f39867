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
	againTurns = 3
)

// Pace keeps proposers from duelling.
type Pace struct {
	Rank    int           // our place among those who may propose
	Stagger time.Duration // between two places, at the first ballot
	Turn    time.Duration // how long a ballot may stand still before it counts as stuck
}

// Voter is one peer's vote, and says when to raise its promise. The votes that its
// methods take are those of the other voters.
type Voter struct {
	Vote
	Random *rand.Rand

	promisedAt, movedAt time.Duration // when we promised; when our ballot last got a vote
	wanted              timing.Timer  // since we had a reason to prepare
	voting              timing.Timer  // since we saw the first ballot
	highest             uint64        // of those that we believe
	owners              []int         // of the ballots that we have followed
	tries               int
	backoff             time.Duration
}

// Follow promises the highest ballot among the votes whose turn it is, and reports
// whether it is new.
func (p *Voter) Follow(now time.Duration, votes []Vote, pace Pace) bool {
	before, best := p.Promised, p.Promised
	for _, v := range votes {
		if v.Promised <= before {
			continue
		}
		p.voting.Start(now)
		if round(v.Promised) > max(firstRounds+uint64((now-p.voting.Since)/roundEvery), round(before)+1) {
			continue
		}
		p.highest = max(p.highest, v.Promised)
		if before == 0 || p.hasTurn(now, v, votes, pace.Turn) {
			best = max(best, v.Promised)
		}
	}
	// Only its owner's own vote shows that the owner of a ballot has had a turn.
	announced := slices.ContainsFunc(votes, func(v Vote) bool { return v.Promised == best && v.Peer == Owner(best) })
	if announced && !slices.Contains(p.owners, Owner(best)) {
		p.owners = append(p.owners, Owner(best))
	}
	return p.promise(now, best)
}

// hasTurn keeps a cheat from spoiling every ballot with a higher one. A ballot is
// its owner's to announce, and one that another voter has followed needs no turn.
func (p *Voter) hasTurn(now time.Duration, v Vote, votes []Vote, wait time.Duration) bool {
	if v.Peer == Owner(p.Promised) {
		wait *= againTurns
	}
	seconded := slices.ContainsFunc(votes, func(o Vote) bool { return o.Peer != v.Peer && o.Promised == v.Promised })
	return Owner(v.Promised) == v.Peer && (seconded || !slices.Contains(p.owners, v.Peer) || now >= p.promisedAt+wait)
}

func (p *Voter) promise(now time.Duration, ballot uint64) bool {
	if !p.Promise(ballot) {
		return false
	}
	p.promisedAt, p.movedAt, p.wanted = now, now, timing.Timer{}
	p.backoff = time.Duration(p.Random.Int64N(int64(100 * time.Millisecond << min(p.tries, 4))))
	return true
}

// Moved notes that another voter has joined our ballot, or accepted in it.
func (p *Voter) Moved(now time.Duration) { p.movedAt = now }

// Want says whether there is a reason to begin a ballot: a first, or one in place of
// a ballot whose value we refuse.
func (p *Voter) Want(now time.Duration, wanted bool) {
	p.wanted.Start(now)
	p.wanted.Running = wanted
}

// PrepareAt is when to begin a ballot: the first in our place, since most reasons
// come to everyone at once, or a higher one once the last has got stuck.
func (p *Voter) PrepareAt(pace Pace) time.Duration {
	rank := time.Duration(pace.Rank)
	inPlace, stuck := p.wanted.After(rank*pace.Stagger), p.movedAt+pace.Turn+rank*50*time.Millisecond+p.backoff
	switch {
	case p.Promised == 0:
		return inPlace
	case p.tries == 0:
		return min(inPlace, stuck)
	}
	return stuck
}

// Prepare begins a ballot of our own.
func (p *Voter) Prepare(now time.Duration) {
	p.tries++
	p.promise(now, p.Next(p.highest))
}

// Accept takes a value for the promised ballot.
func (p *Voter) Accept(now time.Duration, value wire.Hash) {
	p.Take(value)
	p.movedAt = now
}

// NextDeadline is when there is next something to do with no new vote.
func (p *Voter) NextDeadline(now time.Duration, pace Pace) time.Duration {
	if p.Promised == 0 {
		return p.PrepareAt(pace)
	}
	return timing.Next(now, p.PrepareAt(pace), p.promisedAt+pace.Turn)
}
