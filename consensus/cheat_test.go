package consensus

import (
	"bytes"
	"crypto/ed25519"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

func TestForgedReplayedAndMalformedMessagesChangeNothing(t *testing.T) {
	m := newRoom(t, 3)
	victim, author, forger := m.peers[0], m.peers[1], m.peers[2]
	m.move(author, "once")
	m.move(author, "end")
	m.run(100 * time.Millisecond)
	// The same keys sit at the other table, so only its ID tells it apart.
	other := namedRoom(t, 3, "other")
	before := victim.Info()

	stale, future := author.nextEvent("stale"), author.nextEvent("future")
	stale.Epoch--
	future.Epoch += 2
	huge := author.nextEvent(string(bytes.Repeat([]byte("x"), wire.MaxBody+1)))
	stranger := author.nextEvent("stranger")
	stranger.Author = 7
	promise := &wire.Status{Epoch: before.Epoch, Author: 1, Version: 1 << 40, Promised: paxos.Ballot(1, 1)}
	leave := &wire.MemberRequest{Epoch: before.Epoch, Key: author.key, Leave: true}
	value := forger.closer.draftValue()
	value.Present = []int{1, 2}
	value.More.Promises = []wire.Item{wire.Sign(&wire.Status{
		Epoch: before.Epoch, Author: 1, Promised: 1, More: wire.StatusMore{Origin: author.ledger.origin()},
	}, before.ID, author.private)}
	value = forger.closer.finishValue(value)
	forger.closer.voter.Vote = paxos.Vote{Promised: 1, Accepted: 1, Value: value.hash}
	forger.closer.showVote()
	forger.reporter.sign()
	vote := forger.ledger.log.Status(2).Item
	forger.down = true
	m.inject(forger, victim,
		wire.Sign(author.nextEvent("forged"), before.ID, forger.private),
		wire.Sign(author.nextEvent("other table"), other.peers[0].table, author.private),
		wire.Wrap(author.nextEvent("unsigned")),
		wire.Sign(stale, before.ID, author.private),
		wire.Sign(future, before.ID, author.private),
		wire.Sign(huge, before.ID, author.private),
		wire.Sign(stranger, before.ID, author.private),
		wire.Sign(promise, before.ID, forger.private),
		wire.Sign(leave, before.ID, forger.private),
		wire.Wrap(&wire.Decision{Value: value.item, Votes: []wire.Item{vote, vote}}),
		wire.Wrap(&wire.Decision{Value: value.item, Votes: []wire.Item{vote}}),
		wire.Item{Kind: wire.KindEvent, Body: []byte("rubbish")},
	)
	for _, packet := range slices.Concat(m.sent, other.sent) {
		victim.Receive(m.now, packet)
	}
	m.run(500 * time.Millisecond)

	after := victim.Info()
	assert.Equal(t, before.Hash, after.Hash)
	assert.False(t, after.Frozen)
	assert.Empty(t, after.Unfinal)
	assert.Equal(t, []string{"once", "end"}, victim.game.Moves)
}

func TestSigningTwoVersionsOfAnEventEjectsItsAuthorByName(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	cheat.down = true
	m.inject(cheat, m.peers[0], wire.Sign(cheat.nextEvent("heads"), cheat.table, cheat.private))
	m.inject(cheat, m.peers[1], wire.Sign(cheat.nextEvent("tails"), cheat.table, cheat.private))
	m.until("it is out", func() bool { return m.peers[1].sees(cheat) == game.Out && m.peers[0].sees(cheat) == game.Out })
	assert.Equal(t, []string{"p2 was ejected for signing two versions of one event"}, m.peers[1].notes)
	assert.Equal(t, m.peers[0].game.Moves, m.peers[1].game.Moves)
	for _, p := range m.peers[:2] {
		_, err := Verify(p.transcript(t), newNotes, nil)
		require.NoError(t, err)
		m.resume(p)
	}
}

func TestAFalseRevealEjectsItsAuthorAndTheDealGoesOn(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	m.move(m.peers[0], "deal")
	m.until("the cheat is about to reveal", func() bool { return len(cheat.ledger.log.Chains[2].Events) == 2 })
	// Its reveal is swapped for a false one before anyone has seen it.
	reveal := cheat.ledger.log.Chains[2].Events[1].Event
	reveal.Body = slices.Clone(reveal.Body)
	reveal.Body[len(reveal.Body)/3] ^= 1
	m.flying = slices.DeleteFunc(m.flying, func(p Packet) bool { from, _ := Sender(p.Data); return from == cheat.key })
	cheat.down = true
	for _, p := range m.peers[:2] {
		m.inject(cheat, p, wire.Sign(&reveal, cheat.table, cheat.private))
	}
	m.until("the card is dealt", func() bool { return len(m.peers[0].game.Cards) == 1 && len(m.peers[1].game.Cards) == 1 })
	assert.Equal(t, game.Out, m.peers[0].sees(cheat))
	assert.Contains(t, m.peers[1].notes, "p2 revealed a false link")
}

func TestWithholdingCostsOnlyItsAuthor(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	for dealt := 1; dealt <= 2; dealt++ {
		epoch := cheat.ledger.epoch
		cheat.writer.budget = rate.NewLimiter(0, 0)
		m.move(m.peers[0], "deal")
		m.until("the card is dealt", func() bool {
			if cheat.live.Wake(cheat.now); cheat.ledger.epoch > epoch {
				cheat.writer.budget = rate.NewLimiter(writeRate, writeBurst)
			}
			return len(m.peers[0].game.Cards) == dealt
		})
		m.run(50 * time.Millisecond)
	}
	assert.Contains(t, m.peers[0].notes, "p2 was sent away for withholding its part of a deal")
	for _, note := range m.peers[0].notes {
		assert.Regexp(t, "^p2 ", note)
	}
}

func TestAnAbsurdClockCostsOnlyItsAuthor(t *testing.T) {
	for name, spoil := range map[string]func(*wire.Time){
		"far ahead":      func(t *wire.Time) { t.Tick = 1 << 62 },
		"an unseen race": func(t *wire.Time) { t.Race += 5 },
	} {
		t.Run(name, func(t *testing.T) {
			m := newRoom(t, 3)
			cheat := m.peers[2]
			when := cheat.clock.Read(cheat.now)
			spoil(&when)
			require.True(t, cheat.writer.write(draft{body: []byte("absurd"), held: &when}))
			m.move(m.peers[0], "honest")
			assert.LessOrEqual(t, m.see("honest", m.peers[:2]...), 5*time.Millisecond)
			m.until("it is sent away", func() bool { cheat.live.Wake(cheat.now); return len(m.peers[0].notes) > 0 })
			assert.Equal(t, []string{"p2 was sent away: its clock cannot be right"}, m.peers[0].notes)
			assert.Equal(t, []string{"honest"}, m.peers[0].game.Moves)
			at, _ := m.peers[0].Clock(m.now)
			assert.Less(t, at, 5*time.Second)
		})
	}
}

func TestAFloodIsBoundedAndTheGameGoesOn(t *testing.T) {
	m := newRoom(t, 3)
	flooder, victim := m.peers[2], m.peers[0]
	flooder.writer.budget = rate.NewLimiter(rate.Inf, 0)
	for dealt := 1; dealt <= 3; dealt++ {
		m.until("we may move", victim.playing)
		m.move(victim, "deal")
		m.until("the card is dealt", func() bool {
			m.sent = nil
			if flooder.playing() {
				flooder.writer.write(draft{body: make([]byte, 8<<10)})
			}
			for _, c := range victim.ledger.log.Chains {
				require.LessOrEqual(t, c.Weight, eventlog.MaxWeight)
			}
			return len(victim.game.Cards) == dealt
		})
		m.run(100 * time.Millisecond)
	}
	assert.Equal(t, game.Present, victim.sees(m.peers[1]))
}

func TestOutsidersAreServedWithinABound(t *testing.T) {
	m := newRoom(t, 2)
	m.run(2 * liveness.HeardWithin)
	ask := wire.Wrap(&wire.Ask{Genesis: true})
	for i := range 10 * maxOutsiders {
		m.inject(stranger(i), m.peers[0], ask)
	}
	assert.Equal(t, maxOutsiders, len(m.peers[0].outbox))
	m.move(m.peers[1], "on")
	m.see("on", m.peers...)
}

func TestAnOddStateHashStopsOnlyThoseWithNoMajority(t *testing.T) {
	for peers, stopped := range map[int][]bool{2: {true, true}, 3: {false, true, false}} {
		m := newRoom(t, peers)
		m.peers[1].game.Miscount++
		m.move(m.peers[0], "one")
		m.see("one", m.peers...)
		m.move(m.peers[0], "two")
		m.run(time.Second)
		for i, p := range m.peers {
			if err := p.Submit(m.now, []byte("three"), nil); stopped[i] {
				require.ErrorIs(t, err, errDiverged)
			} else {
				m.see("three", p)
				assert.Equal(t, []string{"p1 was ejected for signing a false state hash"}, p.notes)
			}
		}
	}
}

func TestAProposerCannotTakeTheTableForItself(t *testing.T) {
	m := newRoom(t, 3)
	v := m.peers[2].closer.draftValue()
	v.Present = []int{2}
	_, err := m.peers[0].ledger.openValue(wire.Wrap(&v.Value))
	require.ErrorContains(t, err, "too many peers away")
}

// FuzzReceive sends any bytes, and also the same bytes under a member's real
// signature, since a cheat can sign what it likes.
func FuzzReceive(f *testing.F) {
	m := newRoom(f, 2)
	m.move(m.peers[1], "deal")
	m.run(20 * time.Millisecond)
	seen := map[wire.Kind]int{}
	for _, packet := range slices.Backward(m.sent) {
		_, items, _ := wire.Split(packet)
		for item := range wire.Items(items) {
			if seen[item.Kind]++; seen[item.Kind] <= 2 {
				f.Add(uint8(item.Kind), item.Body)
			}
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, body []byte) {
		m := newRoom(t, 2)
		victim, cheat := m.peers[0], m.peers[1]
		item := wire.Item{Kind: wire.Kind(kind), Body: body}
		hash := item.Hash(victim.table)
		item.Sig = ed25519.Sign(cheat.private, hash[:])
		victim.Receive(m.now, body)
		m.inject(cheat, victim, item)
		m.run(20 * time.Millisecond)
		assert.GreaterOrEqual(t, victim.Info().Step, 3)
	})
}

func TestAFalseEchoCannotKeepAPeerAway(t *testing.T) {
	m := newRoom(t, 3)
	liar, sleeper := m.peers[1], m.peers[2]
	sleeper.down = true
	m.until("it is away", func() bool { return m.peers[0].sees(sleeper) == game.Away })
	sleeper.down = false
	m.until("it is back", func() bool {
		m.inject(liar, sleeper, wire.Wrap(&wire.Echo{Epoch: 1 << 60, Playing: true}))
		return m.peers[0].sees(sleeper) == game.Present
	})
}
