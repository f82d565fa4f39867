package consensus

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

func stranger(number int) *tester {
	return &tester{Replica: &Replica{key: sha256.Sum256(fmt.Append(nil, number))}}
}

func TestAClockFarAheadInAnEarlierRaceDoesNotMoveTheGameClock(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	m.move(m.peers[0], "deal")
	m.run(50 * time.Millisecond)
	e := cheat.nextEvent("absurd")
	e.Time = wire.Time{Race: 0, Tick: 1 << 62}
	cheat.down = true
	for _, p := range m.peers[:2] {
		m.inject(cheat, p, wire.Sign(e, cheat.table, cheat.private))
	}
	m.until("it is away", func() bool { return m.peers[0].sees(cheat) == game.Away })
	assert.Equal(t, []string{"deal"}, m.peers[0].game.Moves)
	at, _ := m.peers[0].Clock(m.now)
	assert.Less(t, at, m.now+100*time.Millisecond)
}

// Alone at a table, a peer is believed whatever its clock says.
func TestTheGameClockNeverOverflows(t *testing.T) {
	l := newRoom(t, 1).peers[0].ledger
	machine := l.Machine.(*notes)
	for range 5000 {
		machine.Cards = append(machine.Cards, 0) // a new race
		e := &eventlog.Event{Event: wire.Event{Time: wire.Time{Race: l.Race, Tick: 1 << 62}}}
		l.Apply(e)
		require.Positive(t, l.Opened())
	}
}

func TestAStepNamesNoCauseOutsideTheRoster(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	e := cheat.nextEvent("uncaused")
	e.CausePeer, e.CauseSeq = 999, 1
	cheat.down = true
	m.inject(cheat, m.peers[0], wire.Sign(e, cheat.table, cheat.private))
	m.see("uncaused", m.peers[0])
	_, err := Verify(m.peers[0].transcript(t), newNotes, func(step Step) { assert.Less(t, step.CausePeer, len(step.Peers)) })
	require.NoError(t, err)
}

// No hash covers an item's signature, so anyone can put bytes there.
func TestAPaddedValueDoesNotSpoilTheJournal(t *testing.T) {
	m := newRoom(t, 3)
	victim, proposer := m.peers[0], m.peers[1]
	m.peers[2].down = true
	m.gather(proposer)
	epoch, forged := victim.ledger.Epoch, proposer.forge(forgery{})
	padded := forged[1]
	padded.Sig = make([]byte, wire.MaxItem-len(padded.Encode())-4)
	m.inject(proposer, victim, forged[0], padded, forged[1])
	m.until("the epoch closes", func() bool { return victim.ledger.Epoch > epoch })
	m.resume(victim)
}

func TestAPromiseThatNamesASplitDoesNotBlockTheBallot(t *testing.T) {
	m := newRoom(t, 3)
	m.force(m.peers[2], forgery{value: func(v *wire.Value) { v.Present, v.Split, v.More.Promises = []int{0, 1, 2}, true, nil }})
	assert.Equal(t, m.peers[0].table, m.peers[1].table)
}

func TestAJoinerDoesNotFollowAMinorityThatCarriedOn(t *testing.T) {
	m := newRoom(t, 3)
	loner := m.peers[2]
	m.isolate(loner)
	m.until("it pauses", func() bool { return len(loner.pause.waiting) > 0 })
	epoch := loner.ledger.Epoch
	require.NoError(t, loner.CarryOn(m.now, true))
	m.until("both tables play", func() bool { return loner.playing() && m.peers[0].sees(loner) == game.Away })

	late := m.join(false)
	m.drop = func(from, to *tester) bool {
		// Of those whom the joiner asks, the loner happens to answer first.
		return to == late && from != loner && late.ledger != nil && late.ledger.Epoch == epoch
	}
	m.until("it has come to the split", func() bool { return late.ledger != nil && late.ledger.Epoch == epoch })
	m.flying = nil
	m.run(600 * time.Millisecond)
	m.drop = nil
	m.until("it is seated", late.playing)
	assert.Equal(t, m.peers[0].table, late.table)
}

func TestASpectatorFollowsTheOnlyPeerLeft(t *testing.T) {
	m := newRoom(t, 3)
	last, watcher := m.peers[0], m.join(true)
	m.run(time.Second)
	m.peers[1].down, m.peers[2].down = true, true
	m.until("it pauses", func() bool { return len(last.pause.waiting) > 0 })
	require.NoError(t, last.CarryOn(m.now, false))
	m.until("it plays", last.playing)
	m.move(last, "on")
	m.see("on", watcher)
}

func TestAForgedGenesisDoesNotStopAJoiner(t *testing.T) {
	m := newRoom(t, 1)
	late := m.join(false)
	m.inject(m.peers[0], late, wire.Sign(&wire.Genesis{Opener: m.peers[0].key}, ID{}, late.private))
	m.until("it is seated", late.playing)
}

func TestStrangersCannotCrowdOutAMembersFragments(t *testing.T) {
	m := newRoom(t, 2)
	victim, author := m.peers[0], m.peers[1]
	header := wire.Header{Table: wire.Tag(victim.table[:]), From: author.key}
	for _, packet := range wire.Pack(header, [][]byte{author.branch(1, longestMove[:2000])[0].Encode()}) {
		victim.Receive(m.now, packet)
		for i := range 200 {
			m.inject(stranger(i), victim, wire.Wrap(&wire.Fragment{Count: 2, Data: []byte("x")}))
		}
	}
	assert.Len(t, victim.Info().Unfinal, 1)
}

func TestAsksPayForReadingTheJournal(t *testing.T) {
	m := newRoom(t, 1)
	p := m.peers[0]
	for _, body := range []string{longestMove, longestMove, "end", longestMove, longestMove, "end"} {
		m.move(p, body)
		m.run(10 * time.Millisecond)
	}
	require.EqualValues(t, 2, p.ledger.Epoch)
	for i := range uint64(1000) {
		// The asker lacks nothing, so the answers themselves are small.
		m.inject(stranger(0), p, wire.Wrap(&wire.Ask{Epoch: i % 2, Counts: []int{100}}))
	}
	assert.Less(t, p.disk.read, 2*(1<<20))
}

func TestAJournalOfOneEmptyFrameIsDamaged(t *testing.T) {
	header := make([]byte, 16)
	header = binary.BigEndian.AppendUint32(header, crc32.Checksum(header, crc32.MakeTable(crc32.Castagnoli)))
	p := &tester{disk: &memory{data: append([]byte("lanset journal 1\n"), header...)}}
	_, err := Resume(p.config())
	require.ErrorIs(t, err, ErrDamaged)
}

func TestAnAbsurdClockDoesNotCountBecauseItsOwnerProposes(t *testing.T) {
	for name, spoil := range map[string]func(*room, *tester){
		"in an event": func(m *room, cheat *tester) {
			m.scribble(cheat, "absurd", wire.Time{Tick: 1 << 62})
		},
		"in the proposal": func(_ *room, cheat *tester) { cheat.hurry(time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newRoom(t, 3)
			cheat, honest := m.peers[0], m.peers[1]
			epoch := honest.ledger.Epoch
			spoil(m, cheat)
			cheat.live.Complain()
			m.until("the epoch closes", func() bool { return honest.ledger.Epoch > epoch })
			assert.Empty(t, honest.game.Moves)
			assert.Less(t, honest.ledger.At, 5*time.Second)
			assert.Equal(t, game.Present, honest.sees(m.peers[2]))
		})
	}
}

func TestADoubtedClockIsAcceptedIfThereIsNoOtherWay(t *testing.T) {
	m := newRoom(t, 3)
	fast, other := m.peers[0], m.peers[1]
	epoch := other.ledger.Epoch
	m.peers[2].down = true
	fast.hurry(time.Hour)
	fast.live.Complain()
	m.until("the epoch closes", func() bool { return other.ledger.Epoch > epoch })
}
