package consensus

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/epoch"
	"lanset/consensus/internal/liveness"
	"lanset/engine/game"
)

// The times in these tests are simulated, so they are exact on any machine.

func TestAMoveIsFinalInTwoHopsAndItsCardsInFour(t *testing.T) {
	m := newRoom(t, 4)
	m.move(m.peers[2], "deal")
	assert.Equal(t, [][]byte{[]byte("deal")}, m.peers[2].Pending())
	start := m.now
	assert.LessOrEqual(t, m.see("deal", m.peers...), 3*time.Millisecond)
	m.until("the card is dealt", func() bool {
		return !slices.ContainsFunc(m.peers, func(p *tester) bool { return len(p.game.Cards) == 0 })
	})
	assert.LessOrEqual(t, m.now-start, 5*time.Millisecond)
	for _, p := range m.peers {
		assert.Equal(t, m.peers[0].Info().Hash, p.Info().Hash)
		assert.Empty(t, p.Pending())
	}
}

func TestAnIdleTableNoticesAnyDeadPeer(t *testing.T) {
	for dead := range 3 {
		m := newRoom(t, 3)
		m.peers[dead].down = true
		a, b := m.peers[(dead+1)%3], m.peers[(dead+2)%3]
		took := m.until("it is away", func() bool { return a.sees(m.peers[dead]) == game.Away })
		assert.Less(t, took, 2500*time.Millisecond)
		m.move(a, "on")
		m.see("on", a, b)

		m.resume(m.peers[dead])
		took = m.until("it is back", func() bool { return m.peers[dead].playing() })
		assert.Less(t, took, 200*time.Millisecond)
		assert.Equal(t, []string{"on"}, m.peers[dead].game.Moves)
	}
}

func TestAMinorityPausesAndItsMoveIsVoid(t *testing.T) {
	m := newRoom(t, 5)
	m.isolate(m.peers[0], m.peers[1])
	m.move(m.peers[0], "lost")
	m.move(m.peers[4], "won")
	m.see("won", m.peers[2:]...)
	m.run(3 * time.Minute / 10)
	assert.Equal(t, []int{2, 3, 4}, m.peers[0].Info().Waiting)
	assert.Empty(t, m.peers[1].game.Moves)
	require.ErrorContains(t, m.peers[1].Submit(m.now, []byte("x"), nil), "paused")

	m.drop = nil
	assert.Less(t, m.until("they merge", func() bool { return m.peers[0].playing() && m.peers[1].playing() }), time.Second)
	assert.Equal(t, []string{"won"}, m.peers[0].game.Moves)
	assert.Equal(t, [][]byte{[]byte("lost")}, m.peers[0].TakeVoid())
}

func TestTwoPeersPlayThroughAThird(t *testing.T) {
	m := newRoom(t, 3)
	a, c := m.peers[0], m.peers[2]
	m.drop = func(from, to *tester) bool { return from == a && to == c || from == c && to == a }
	epoch := a.ledger.Epoch
	m.move(a, "deal")
	m.see("deal", m.peers...)
	m.run(5 * time.Second)
	assert.Len(t, c.game.Cards, 1)
	assert.Equal(t, epoch, c.ledger.Epoch, "nobody was thought away")
}

func TestAllResumeFromTheSameFinalState(t *testing.T) {
	m := newRoom(t, 3)
	m.move(m.peers[1], "deal")
	m.run(50 * time.Millisecond)
	before := m.peers[0].Info()
	for _, p := range m.peers {
		m.resume(p)
		assert.Equal(t, before.Hash, p.Info().Hash, "before any packet")
	}
	m.until("all play", func() bool { return !slices.ContainsFunc(m.peers, func(p *tester) bool { return !p.playing() }) })
	m.move(m.peers[2], "on")
	m.see("on", m.peers...)
	assert.Equal(t, []string{"deal", "on"}, m.peers[0].game.Moves)
}

func TestLeavingIsImmediateEvenAtATableOfTwo(t *testing.T) {
	for leaver := range 2 {
		m := newRoom(t, 2)
		goes, stays := m.peers[leaver], m.peers[1-leaver]
		goes.Leave(m.now)
		assert.Less(t, m.until("it has gone", func() bool { return goes.gone }), 100*time.Millisecond)
		assert.Equal(t, game.Left, stays.sees(goes))
		m.move(stays, "alone")
		m.see("alone", stays)
	}
}

func TestThoseLeftCarryOnOnceAllOfThemAgree(t *testing.T) {
	m := newRoom(t, 5)
	a, b := m.peers[3], m.peers[4]
	old := a.table
	require.ErrorContains(t, a.CarryOn(m.now, false), "not waiting")
	m.isolate(a, b)
	m.until("both pause", func() bool { return len(a.pause.waiting) == 3 && len(b.pause.waiting) == 3 })
	require.NoError(t, a.CarryOn(m.now, false))
	m.run(time.Second)
	assert.Equal(t, old, a.table, "one of two is not enough")
	assert.True(t, b.Info().Peers[3].CarriesOn)

	require.NoError(t, b.CarryOn(m.now, false))
	m.until("they play", func() bool { return a.playing() && b.playing() })
	assert.NotEqual(t, old, a.table)
	m.drop = nil
	m.move(a, "ours")
	m.move(m.peers[0], "theirs")
	m.run(3 * time.Second)
	assert.Equal(t, []string{"ours"}, b.game.Moves)
	assert.Equal(t, []string{"theirs"}, m.peers[1].game.Moves)

	summary, err := Verify(b.transcript(t), newNotes, nil)
	require.NoError(t, err)
	assert.Equal(t, a.table, summary.ID)
}

func TestAPeerLeftBehindWithNoMajorityFollowsTheNewTable(t *testing.T) {
	m := newRoom(t, 2)
	a, b := m.peers[0], m.peers[1]
	b.down = true
	m.until("it pauses", func() bool { return len(a.pause.waiting) > 0 })
	require.NoError(t, a.CarryOn(m.now, false))
	m.until("it plays", a.playing)
	m.move(a, "meanwhile")
	m.resume(b)
	m.until("the other is back", b.playing)
	assert.Equal(t, a.table, b.table)
	assert.Equal(t, []string{"meanwhile"}, b.game.Moves)

	late := m.join(false)
	m.see("meanwhile", late)
	m.until("a latecomer is seated", late.playing)
}

func TestAFlappingPeerComesStraightBack(t *testing.T) {
	m := newRoom(t, 3)
	flapper := m.peers[2]
	for range 4 {
		m.isolate(flapper)
		m.until("it is away", func() bool { return m.peers[0].sees(flapper) == game.Away })
		m.drop = nil
		assert.Less(t, m.until("it is back", func() bool { return m.peers[0].sees(flapper) == game.Present }), 300*time.Millisecond)
	}
}

func TestAWholeTableLeavesInAMoment(t *testing.T) {
	for peers := 2; peers <= 6; peers++ {
		for apart := range 6 {
			m := newRoom(t, peers)
			for _, p := range m.peers {
				p.Leave(m.now)
				m.run(time.Duration(apart) * time.Millisecond)
			}
			took := m.until("all have gone", func() bool { return !slices.ContainsFunc(m.peers, func(p *tester) bool { return !p.gone }) })
			assert.Less(t, took, 300*time.Millisecond, "%d peers, %d ms apart", peers, apart)
		}
	}
}

// stubborn is a game whose deadline never moves.
type stubborn struct{ notes }

func (*stubborn) Deadline() (time.Duration, bool) { return time.Second, true }

func TestADeadlineThatNeverMovesStopsTheTableAndSaysSo(t *testing.T) {
	m := &room{t: t, machine: func() game.Machine { return &stubborn{} }}
	m.seat(3, "room")
	m.run(3 * time.Second)
	for _, p := range m.peers {
		require.ErrorContains(t, p.Info().Halted, "Deadline stays at 1s")
		assert.Less(t, len(p.disk.data), 32<<10)
	}
}

func TestAPeerLongAwayLosesItsVoteButNotItsPlace(t *testing.T) {
	m := newRoom(t, 3)
	m.peers[2].down = true
	m.run(liveness.RetireAfter + 2*liveness.Patience)
	assert.Equal(t, []int{0, 1}, m.peers[0].ledger.Voters)
	m.peers[2].down = false
	m.until("it votes again", func() bool { return len(m.peers[0].ledger.Voters) == 3 })
}

func TestASpectatorFollowsAndIsNeverWaitedFor(t *testing.T) {
	m := newRoom(t, 2)
	watcher := m.join(true)
	m.move(m.peers[0], "one")
	m.see("one", watcher)
	require.Error(t, watcher.Submit(m.now, []byte("x"), nil))
	watcher.down = true
	m.move(m.peers[0], "two")
	assert.LessOrEqual(t, m.see("two", m.peers[:2]...), 3*time.Millisecond)
	assert.Len(t, m.peers[0].Info().Peers, 2)
}

func TestAFullDiskStopsAcknowledgingAndSaysWhy(t *testing.T) {
	m := newRoom(t, 2)
	m.peers[1].disk.full = true
	m.move(m.peers[0], "held")
	m.run(5 * time.Second)
	require.ErrorContains(t, m.peers[1].Info().Stalled, "no space left")
	assert.Empty(t, m.peers[0].game.Moves)
	m.peers[1].disk.full = false
	m.see("held", m.peers...)
	assert.NoError(t, m.peers[1].Info().Stalled)
}

func TestALongTableKeepsOneEpochInMemoryAndAJoinerGetsItAll(t *testing.T) {
	m := newRoom(t, 2)
	const moves = 3 * epoch.Weight
	for i := range moves {
		m.move(m.peers[0], fmt.Sprint(i))
		m.run(10 * time.Millisecond)
	}
	assert.Less(t, len(m.peers[1].ledger.Log.Chains[0].Events), 2*epoch.Weight)
	late := m.join(false)
	m.until("it is seated", late.playing)
	assert.Len(t, late.game.Moves, moves)
}

func TestAPeerThatIsVotedOutCannotComeBack(t *testing.T) {
	m := newRoom(t, 3)
	m.move(m.peers[0], "expel 2")
	m.until("it is told", func() bool { return m.peers[2].halted != nil })
	m.resume(m.peers[2])
	m.run(time.Second)
	require.ErrorIs(t, m.peers[2].halted, errOut)
	assert.Equal(t, game.Out, m.peers[0].sees(m.peers[2]))
}
