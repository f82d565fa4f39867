package consensus

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// branch signs a run of moves that go on from a peer's chain, without the peer
// itself knowing of them.
func (p *tester) branch(count int, body string) []wire.Item {
	var items []wire.Item
	for e := p.nextEvent(body); len(items) < count; e.Seq++ {
		item := wire.Sign(e, p.table, p.private)
		items = append(items, item)
		e.Prev = item.Hash(p.table)
		e.Time.Tick++
	}
	return items
}

// strays signs events that no chain will ever lead to.
func (p *tester) strays(count int, body string) []wire.Item {
	var items []wire.Item
	for e := p.nextEvent(body); len(items) < count; {
		e.Seq += 10_000
		items = append(items, wire.Sign(e, p.table, p.private))
	}
	return items
}

var longestMove = strings.Repeat("x", wire.MaxBody)

func TestStrayEventsDoNotHideAFork(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	cheat.down = true
	for i, body := range []string{"heads", "tails"} {
		m.inject(cheat, m.peers[i], cheat.strays(eventlog.MaxLoose, "stray")...)
		m.inject(cheat, m.peers[i], cheat.branch(1, body)...)
	}
	m.until("it is out", func() bool { return m.peers[0].sees(cheat) == game.Out })
}

func TestProofOfAForkOutlivesARestart(t *testing.T) {
	m := newRoom(t, 3)
	witness, cheat := m.peers[0], m.peers[2]
	cheat.down = true
	m.inject(cheat, witness, cheat.branch(1, "heads")[0], cheat.branch(1, "tails")[0])
	require.NoError(t, witness.journal.Sync())
	m.resume(witness)
	m.until("it is out", func() bool { return m.peers[1].sees(cheat) == game.Out })
}

func TestAJoinerGetsPastTheLargestDecision(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	cheat.down = true
	m.inject(cheat, m.peers[0], cheat.branch(1, longestMove)[0], cheat.branch(1, "y"+longestMove[1:])[0])
	m.until("it is out", func() bool { return m.peers[1].sees(cheat) == game.Out })
	late := m.join(false)
	m.until("a joiner is seated", late.playing)
}

func TestACheatCannotStrandAPeerWithEventsThatWereNotDecided(t *testing.T) {
	for name, junk := range map[string]func(*tester) []wire.Item{
		"strays":         func(cheat *tester) []wire.Item { return cheat.strays(40, longestMove) },
		"another branch": func(cheat *tester) []wire.Item { return cheat.branch(40, "y"+longestMove[1:]) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newRoom(t, 5)
			victim, cheat := m.peers[3], m.peers[4]
			cheat.down = true
			m.isolate(victim)
			m.inject(cheat, victim, junk(cheat)...)
			for _, p := range m.peers[:3] {
				m.inject(cheat, p, cheat.branch(12, longestMove)...)
			}
			m.until("the rest go on", func() bool { return m.peers[0].sees(victim) == game.Away })
			m.drop = nil
			m.until("the victim is back", victim.playing)
			assert.Len(t, victim.game.Moves, 12)

			m.run(100 * time.Millisecond)
			_, err := Verify(victim.transcript(t), newNotes, nil)
			require.NoError(t, err)
			hash := victim.Info().Hash
			m.resume(victim)
			assert.Equal(t, hash, victim.Info().Hash)
		})
	}
}

func TestAcknowledgingOneBranchDoesNotMakeTheOtherFinal(t *testing.T) {
	m := newRoom(t, 3)
	a, b, cheat := m.peers[0], m.peers[1], m.peers[2]
	m.drop = func(_, _ *tester) bool { return true }
	heads, tails := cheat.branch(1, "heads")[0], cheat.branch(1, "tails")[0]
	m.inject(cheat, a, heads)
	m.inject(cheat, b, tails)
	m.inject(b, cheat, tails)
	m.run(10 * time.Millisecond)
	m.inject(b, a, tails, b.ledger.Log.Status(1).Item, cheat.ledger.Log.Status(2).Item)
	m.tick()

	// Accepting a proposal that may never be decided changes a's chain over.
	require.True(t, a.ledger.Log.Chains[2].Reach(b.ledger.Log.Chains[2].Head(2)))
	a.finalize()
	assert.Empty(t, a.game.Moves)
}
