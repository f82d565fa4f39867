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

	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

func stranger(number int) *tester {
	return &tester{Replica: &Replica{local: &local{key: sha256.Sum256(fmt.Append(nil, number))}}}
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
	assert.Less(t, at, 5*time.Second)
}

func TestTheGameClockNeverOverflows(t *testing.T) {
	l := newRoom(t, 1).peers[0].ledger
	for range 5000 {
		l.opened[0] = l.when(wire.Time{Tick: 1 << 62})
		require.Positive(t, l.opened[0])
	}
}

func TestAStepNamesNoCauseOutsideTheRoster(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	m.peers[0].ledger.onStep = func(step Step) { assert.Less(t, step.CausePeer, len(step.Peers)) }
	e := cheat.nextEvent("uncaused")
	e.CausePeer, e.CauseSeq = 999, 1
	cheat.down = true
	m.inject(cheat, m.peers[0], wire.Sign(e, cheat.table, cheat.private))
	m.see("uncaused", m.peers[0])
}

// No hash covers an item's signature, so anyone can put bytes there.
func TestAPaddedValueDoesNotSpoilTheJournal(t *testing.T) {
	m := newRoom(t, 3)
	victim, proposer := m.peers[0], m.peers[1]
	m.peers[2].down = true
	m.gather(proposer)
	m.drop = func(_, _ *tester) bool { return true }
	v := proposer.closer.compose()
	require.True(t, proposer.closer.accept(v))
	m.tick()
	padded := v.item
	padded.Sig = make([]byte, wire.MaxItem-len(padded.Encode())-4)
	m.inject(proposer, victim, proposer.ledger.log.Status(1).Item, padded)
	m.drop = nil
	m.until("the epoch closes", func() bool { return victim.ledger.epoch > v.Epoch })
	m.resume(victim)
}

func TestAPromiseThatNamesASplitDoesNotBlockTheBallot(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	v := cheat.closer.draftValue()
	v.Present, v.Split = []int{0, 1, 2}, true
	cheat.prepare()
	cheat.closer.voter.Accept(cheat.now, cheat.closer.finishValue(v).hash)
	cheat.closer.castVote()
	m.until("the epoch closes", func() bool {
		cheat.closer.voter.MovedAt = cheat.now // it only follows
		return m.peers[0].ledger.epoch > v.Epoch
	})
}

func TestAJoinerDoesNotFollowAMinorityThatCarriedOn(t *testing.T) {
	m := newRoom(t, 3)
	loner := m.peers[2]
	m.isolate(loner)
	m.until("it pauses", func() bool { return len(loner.waiting) > 0 })
	epoch := loner.ledger.epoch
	require.NoError(t, loner.CarryOn(m.now, true))
	m.until("both tables play", func() bool { return loner.playing() && m.peers[0].sees(loner) == game.Away })

	late := m.join(false)
	m.drop = func(from, to *tester) bool {
		// Of those whom the joiner asks, the loner happens to answer first.
		return to == late && from != loner && late.ledger != nil && late.ledger.epoch == epoch
	}
	m.until("it has come to the split", func() bool { return late.ledger != nil && late.ledger.epoch == epoch })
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
	m.until("it pauses", func() bool { return len(last.waiting) > 0 })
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
	require.EqualValues(t, 2, p.ledger.epoch)
	for i := range uint64(1000) {
		// The asker lacks nothing, so the answers themselves are small.
		m.inject(stranger(0), p, wire.Wrap(&wire.Ask{Epoch: i % 2, Counts: []int{100}}))
	}
	assert.Less(t, p.disk.read, 2*outsiderBurst)
}

func TestAJournalOfOneEmptyFrameIsDamaged(t *testing.T) {
	header := make([]byte, 16)
	header = binary.BigEndian.AppendUint32(header, crc32.Checksum(header, crc32.MakeTable(crc32.Castagnoli)))
	p := &tester{disk: &memory{data: append([]byte("lanset journal 1\n"), header...)}}
	_, err := Resume(p.config())
	require.ErrorIs(t, err, ErrDamaged)
}

func TestAnAbsurdClockDoesNotCountBecauseItsOwnerProposes(t *testing.T) {
	for name, spoil := range map[string]func(*tester){
		"in an event": func(cheat *tester) {
			cheat.writer.write(draft{body: []byte("absurd"), held: &wire.Time{Tick: 1 << 62}})
		},
		"in the proposal": func(cheat *tester) { cheat.clock.Zero -= time.Hour },
	} {
		t.Run(name, func(t *testing.T) {
			m := newRoom(t, 3)
			cheat, honest := m.peers[0], m.peers[1]
			epoch := honest.ledger.epoch
			spoil(cheat)
			cheat.prepare()
			m.until("the epoch closes", func() bool { return honest.ledger.epoch > epoch })
			assert.Empty(t, honest.game.Moves)
			assert.Less(t, honest.ledger.at, 5*time.Second)
			assert.Equal(t, game.Present, honest.sees(m.peers[2]))
		})
	}
}

func TestADoubtedClockIsAcceptedIfThereIsNoOtherWay(t *testing.T) {
	m := newRoom(t, 3)
	fast, other := m.peers[0], m.peers[1]
	epoch := other.ledger.epoch
	m.peers[2].down = true
	fast.clock.Zero -= time.Hour
	fast.prepare()
	m.until("the epoch closes", func() bool { return other.ledger.epoch > epoch })
}
