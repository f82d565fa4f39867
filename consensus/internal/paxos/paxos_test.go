package paxos

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/wire"
)

func newVoter(peer int) *Voter {
	return &Voter{Vote: Vote{Peer: peer}, Random: rand.New(rand.NewPCG(1, 2))}
}

// step has a voter act on some votes. Left free, it proposes a value of its own.
func step(p *Voter, votes ...Vote) {
	p.Follow(0, votes, Pace{})
	if p.Accepted == p.Promised {
		return
	}
	if Owner(p.Promised) != p.Peer {
		if value, ok := Proposed(p.Promised, votes); ok {
			p.Accept(0, value)
		}
	} else if latest, ok := Quorum(p.Promised, append(votes, p.Vote), 3); ok && latest.Accepted > 0 {
		p.Accept(0, latest.Value)
	} else if ok {
		p.Accept(0, wire.Hash{byte(p.Peer + 1)})
	}
}

func TestALaterBallotProposesWhatMayHaveBeenChosen(t *testing.T) {
	a, b, c := newVoter(0), newVoter(1), newVoter(2)
	a.Prepare(0)
	step(a)
	assert.Zero(t, a.Accepted, "one promise is no majority")
	step(b, a.Vote)
	step(a, b.Vote)
	step(b, a.Vote)
	assert.Equal(t, []int{0, 1}, Chosen(a.Value, []Vote{a.Vote, b.Vote, c.Vote}, 3))

	c.Prepare(0)
	step(b, c.Vote)
	step(c, b.Vote)
	assert.Equal(t, a.Value, c.Value)
	assert.Nil(t, Chosen(a.Value, []Vote{a.Vote, c.Vote}, 3), "they accepted it in different ballots")
}

func TestOneValueIsChosenHoweverVotesAreLostOrLate(t *testing.T) {
	const voters = 3
	decided := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var all []*Voter
		var history [voters][]Vote
		var accepts []Vote
		for peer := range voters {
			all, history[peer] = append(all, newVoter(peer)), []Vote{{Peer: peer}}
		}
		for range 100 {
			p, from := all[random.IntN(voters)], random.IntN(voters)
			if past := history[from]; from != p.Peer {
				step(p, past[max(len(past)-1-random.IntN(3), 0)])
			} else if random.IntN(3) == 0 {
				p.Prepare(0)
			}
			history[p.Peer] = append(history[p.Peer], p.Vote)
			if accept := (Vote{Peer: p.Peer, Accepted: p.Accepted, Value: p.Value}); !slices.Contains(accepts, accept) {
				accepts = append(accepts, accept)
			}
		}
		chosen := 0
		for value := range byte(voters) {
			chosen += min(len(Chosen(wire.Hash{value + 1}, accepts, voters)), 1)
		}
		require.LessOrEqual(t, chosen, 1, "seed %d", seed)
		decided += chosen
	}
	assert.Greater(t, decided, 200)
}

func TestEveryBuildNumbersBallotsAlike(t *testing.T) {
	assert.Equal(t, uint64(3*wire.MaxPeers+2), Ballot(3, 2))
	assert.Equal(t, 2, Owner(Ballot(3, 2)))
	assert.Equal(t, Ballot(4, 1), Vote{Peer: 1, Promised: Ballot(3, 2)}.Next(Ballot(1, 0)))
	assert.Equal(t, Ballot(8, 1), Vote{Peer: 1, Promised: Ballot(3, 2)}.Next(Ballot(7, 0)))
}

func TestAPromiseNeverGoesDownAndForgetsNothing(t *testing.T) {
	var v Vote
	assert.True(t, v.Promise(Ballot(2, 1)))
	v.Take(wire.Hash{7})
	assert.False(t, v.Promise(Ballot(2, 1)))
	assert.False(t, v.Promise(Ballot(2, 0)))
	assert.True(t, v.Promise(Ballot(3, 0)))
	assert.Equal(t, Vote{Promised: Ballot(3, 0), Accepted: Ballot(2, 1), Value: wire.Hash{7}}, v)
}

func TestAQuorumIsOverHalfAndAdoptsItsLatestAccept(t *testing.T) {
	ballot := Ballot(5, 0)
	votes := []Vote{{0, ballot, Ballot(1, 0), wire.Hash{1}}, {1, Ballot(4, 1), 0, wire.Hash{}}, {2, ballot, Ballot(3, 2), wire.Hash{3}}}
	_, ok := Quorum(ballot, votes, 4)
	assert.False(t, ok, "two of four")
	latest, ok := Quorum(ballot, append(votes, Vote{3, ballot, Ballot(2, 3), wire.Hash{2}}), 4)
	assert.True(t, ok)
	assert.Equal(t, wire.Hash{3}, latest.Value)
}

func TestOnlyItsOwnerProposesInABallot(t *testing.T) {
	ballot := Ballot(1, 1)
	_, ok := Proposed(ballot, []Vote{{2, ballot, ballot, wire.Hash{1}}, {1, ballot, 0, wire.Hash{}}})
	assert.False(t, ok)
	_, ok = Proposed(0, []Vote{{}})
	assert.False(t, ok)
	value, ok := Proposed(ballot, []Vote{{1, ballot, ballot, wire.Hash{1}}})
	assert.True(t, ok)
	assert.Equal(t, wire.Hash{1}, value)
	assert.Nil(t, Chosen(wire.Hash{}, []Vote{{Peer: 0}, {Peer: 1}}, 2), "nobody has accepted anything")
}
