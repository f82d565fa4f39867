package consensus

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// board is a game of claims. A claim on an open board wins and calls for a card, and
// "call" closes the board until "pass".
type board struct {
	notes
	closed  bool
	winners []int
}

func (b *board) Open() bool { return !b.closed && b.Wanted == len(b.Cards) }
func (b *board) WouldDeal(m game.Move) bool {
	return b.Open() && string(m.Body) == "claim"
}
func (b *board) Apply(m game.Move) {
	if b.WouldDeal(m) {
		b.winners, b.Wanted = append(b.winners, m.Peer), b.Wanted+1
	}
	b.closed = string(m.Body) == "call" || b.closed && string(m.Body) != "pass"
	b.notes.Apply(m)
}

func boardRoom(t *testing.T) (*room, *board) {
	m := (&room{t: t, machine: func() game.Machine { return &board{} }}).seat(3, "room")
	return m, m.peers[0].ledger.Machine.(*board)
}

func TestAClaimThatIsIgnoredDrawsNoLinkAndNamesNobody(t *testing.T) {
	for name, spoil := range map[string]func(*wire.Event){
		"a junk proof": func(e *wire.Event) { e.Proof = []byte{0} },
		"as a remark":  func(e *wire.Event) { e.More.Late = &wire.Late{} },
	} {
		m, b := boardRoom(t)
		m.move(m.peers[0], "call")
		m.move(m.peers[0], "pass")
		m.run(50 * time.Millisecond)
		cheat, epoch := m.peers[2], m.peers[0].ledger.Epoch
		e := cheat.nextEvent("claim")
		spoil(e)
		cheat.puppet = true
		m.broadcast(cheat, wire.Sign(e, cheat.table, cheat.private))
		m.run(200 * time.Millisecond)
		assert.Len(t, m.peers[1].ledger.Own().Events, 1, "%s: p1 has written only its commitment", name)
		assert.Equal(t, epoch, m.peers[0].ledger.Epoch)
		assert.Empty(t, b.winners)
		assert.Empty(t, m.peers[0].notes)
	}
}

func TestAMoveThatCrossesAClaimIsOnRecord(t *testing.T) {
	m, b := boardRoom(t)
	m.isolate(m.peers[2])
	m.move(m.peers[2], "call")
	m.run(5 * time.Millisecond)
	m.move(m.peers[0], "claim")
	m.run(5 * time.Millisecond)
	m.drop = nil
	m.run(time.Second)
	assert.Empty(t, b.winners)
	assert.Equal(t, []string{"p2 made a move that crossed a claim, so the cards to come were shuffled afresh"}, m.peers[1].notes)
	assert.Empty(t, m.peers[1].shown)
}

func TestACopyThatIsStampedInTheRaceBeforeIsNamed(t *testing.T) {
	for _, tick := range []time.Duration{0, 8 * time.Second} {
		m, b := boardRoom(t)
		m.move(m.peers[1], "claim")
		m.run(8 * time.Second)
		cheat := m.peers[2]
		m.move(m.peers[0], "claim")
		cheat.puppet = true // it reads the claim, and does not acknowledge it yet
		m.run(20 * time.Millisecond)
		cheat.puppet = false
		cheat.write("claim", nil, wire.Time{Race: 0, Tick: tick.Microseconds()})
		m.run(time.Second)
		require.Equal(t, []int{1, 2}, b.winners)
		assert.Equal(t, []string{"p2 made a move that arrived 8.0 s after its stamp"}, m.peers[0].shown)
	}
}

func TestAPeerThatACheatKeepsInTheRaceBeforeIsNotNamed(t *testing.T) {
	m := (&room{t: t, machine: func() game.Machine { return &board{} }}).seat(4, "room")
	first, behind, cheat := m.peers[0], m.peers[2], m.peers[3]
	// One peer misses the status that makes a claim final, and the cheat's next one fits no chain.
	m.drop = func(from, to *tester) bool {
		return from == cheat && to == behind && len(behind.ledger.Log.Of(3).Pending()) > 0
	}
	m.move(first, "claim")
	m.until("the next race", func() bool { return first.ledger.Race == 1 && m.peers[1].ledger.Race == 1 })
	cheat.puppet = true
	junk := cheat.reporter.Sign(cheat.now).Status
	junk.Digest[0] ^= 1
	m.broadcast(cheat, wire.Sign(&junk, cheat.table, cheat.private))
	m.drop = nil

	m.move(first, "claim")
	m.run(1700 * time.Millisecond)
	require.Zero(t, behind.ledger.Race)
	m.move(behind, "chat")
	m.until("the cheat is away", func() bool { return first.sees(cheat) == game.Away })
	require.Contains(t, first.ledger.Machine.(*board).Moves, "chat")
	assert.NotContains(t, strings.Join(first.notes, "\n"), "after its stamp")
}
