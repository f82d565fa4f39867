package paxos

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"lanset/consensus/internal/timing"
)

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
