package consensus

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/wire"
)

// Each of these holds one rule that agreement rests on, whatever the timeouts are.

func TestNothingIsFinalWithoutEveryPresentPeer(t *testing.T) {
	m := newRoom(t, 3)
	m.isolate(m.peers[2])
	m.move(m.peers[2], "faster")
	m.run(5 * time.Millisecond)
	m.move(m.peers[0], "slower")
	m.run(20 * time.Millisecond)
	assert.Empty(t, m.peers[0].game.Moves)
	m.drop = nil
	m.see("slower", m.peers...)
	assert.Equal(t, []string{"faster", "slower"}, m.peers[0].game.Moves)
}

func TestAMoveIsNeverStampedBeforeOneThatItsAuthorAcknowledged(t *testing.T) {
	m := newRoom(t, 2)
	early := m.peers[1].Stamp(m.now)
	m.run(20 * time.Millisecond)
	m.move(m.peers[0], "first")
	m.see("first", m.peers...)
	require.NoError(t, m.peers[1].SubmitAt(m.now, []byte("second"), nil, early))
	last := func(p *tester) wire.Time { return p.ledger.Own().Events[len(p.ledger.Own().Events)-1].Time }
	assert.True(t, last(m.peers[0]).Before(last(m.peers[1])))
}

func TestAStatusCountsItsAuthorsOwnEvents(t *testing.T) {
	m := newRoom(t, 2)
	a, b := m.peers[0], m.peers[1]
	m.isolate(b)
	m.move(b, "faster")
	m.run(5 * time.Millisecond)
	m.move(a, "slower")
	m.inject(a, b, a.ledger.Own().Events[1].Item)
	m.run(10 * time.Millisecond)
	m.inject(b, a, b.ledger.Log.Status(1).Item) // it overtakes the faster move
	m.run(10 * time.Millisecond)
	assert.Empty(t, a.game.Moves)
}

func TestAPeerThatHasPromisedAcknowledgesNothingMore(t *testing.T) {
	m := newRoom(t, 3)
	proposer, other := m.peers[2], m.peers[0]
	m.gather(proposer)
	before := other.ledger.Log.Of(2).Acked
	m.scribble(proposer, "late", proposer.clock.Read(proposer.now))
	m.run(20 * time.Millisecond)
	assert.Equal(t, before, other.ledger.Log.Of(2).Acked)
}

func TestARestartedPeerWritesNothingUntilTheNextEpoch(t *testing.T) {
	m := newRoom(t, 3)
	p := m.peers[0]
	m.isolate(p)
	m.resume(p)
	written := len(p.ledger.Own().Events)
	m.move(p, "after the restart")
	assert.Len(t, p.ledger.Own().Events, written)
}

func TestAVoteOutlivesARestart(t *testing.T) {
	m := newRoom(t, 5)
	proposer, voter := m.peers[4], m.peers[0]
	m.gather(proposer)
	m.isolate(voter)
	m.inject(proposer, voter, proposer.forge(forgery{})...)
	m.run(5 * time.Millisecond)
	before := voter.ledger.Log.Status(0)
	require.NotZero(t, before.Accepted)
	m.resume(voter)
	m.tick()
	assert.Equal(t, before.Value, voter.ledger.Log.Status(0).Value)
}

func TestABallotWhoseOwnerDiesIsFollowedByAnother(t *testing.T) {
	m := newRoom(t, 3)
	epoch := m.peers[0].ledger.Epoch
	m.gather(m.peers[2])
	m.peers[2].down = true
	m.until("the epoch closes", func() bool { return m.peers[0].ledger.Epoch > epoch })
}
