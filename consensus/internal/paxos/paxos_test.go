package paxos

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/timing"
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

func TestOneVoteCannotUseUpTheBallots(t *testing.T) {
	assert.False(t, newVoter(0).Follow(0, []Vote{{Peer: 1, Promised: Ballot(1<<50, 1)}}, Pace{}))
}

func TestProposersTakeTurns(t *testing.T) {
	p, pace := newVoter(2), Pace{Rank: 2, Stagger: 10 * time.Millisecond, Turn: 2 * time.Second}
	assert.Equal(t, timing.Never, p.NextDeadline(0, pace))
	p.Want(time.Second, true)
	assert.Equal(t, 1020*time.Millisecond, p.NextDeadline(time.Second, pace))
	p.Follow(time.Second, []Vote{{Promised: Ballot(1, 0)}}, pace)
	assert.Greater(t, p.PrepareAt(pace), 3*time.Second, "another's ballot gets its time")
}

func TestNobodyGetsTwoBallotsInARow(t *testing.T) {
	p := newVoter(0)
	follows := func(now time.Duration, round uint64, owner int) bool {
		return p.Follow(now, []Vote{{Peer: owner, Promised: Ballot(round, owner)}}, Pace{Turn: time.Second})
	}
	assert.True(t, follows(0, 1, 2))
	assert.False(t, follows(2*time.Second, 2, 2))
	assert.True(t, follows(2*time.Second, 3, 1), "a first ballot needs no turn")
	assert.False(t, follows(2500*time.Millisecond, 4, 2))
	assert.True(t, follows(3*time.Second, 4, 2))
}
