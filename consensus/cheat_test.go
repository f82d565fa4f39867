package consensus

import (
	"bytes"
	"crypto/ed25519"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/repair"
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
	forger.reporter.Vote(paxos.Vote{Promised: 1})
	author.reporter.Vote(paxos.Vote{Promised: 1})
	forger.ledger.Log.SetStatus(author.reporter.Sign(author.now))
	author.reporter.Begin()
	forged := forger.forge(forgery{})
	vote, value := forged[0], forged[1]
	_, err := victim.ledger.OpenValue(value)
	require.NoError(t, err)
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
		wire.Wrap(&wire.Decision{Value: value, Votes: []wire.Item{vote, vote}}),
		wire.Wrap(&wire.Decision{Value: value, Votes: []wire.Item{vote}}),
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
	m.until("the cheat is about to reveal", func() bool { return len(cheat.ledger.Log.Chains[2].Events) == 2 })
	// Its reveal is swapped for a false one before anyone has seen it.
	reveal := cheat.ledger.Log.Chains[2].Events[1].Event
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

func TestWithholdingCostsOnlyItsAuthorAndIsShownOnceItIsAHabit(t *testing.T) {
	m := newRoom(t, 3)
	honest, cheat := m.peers[0], m.peers[2]
	for dealt := 1; dealt <= 2; dealt++ {
		assert.Empty(t, honest.shown)
		m.until("all play", func() bool { return honest.playing() && cheat.playing() })
		m.run(50 * time.Millisecond)
		cheat.withholds = true
		m.move(honest, "deal")
		took := m.until("the card is dealt", func() bool { return len(honest.game.Cards) == dealt })
		assert.Less(t, took, 2*liveness.Patience+200*time.Millisecond)
		cheat.withholds = false
		m.run(50 * time.Millisecond)
	}
	assert.Contains(t, honest.shown, "p2 kept the table waiting, and was marked away")
	assert.Equal(t, SittingOut, cheat.Info().Trouble)
	for _, note := range honest.notes {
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
			m.move(m.peers[0], "honest")
			m.scribble(cheat, "absurd", when)
			assert.LessOrEqual(t, m.see("honest", m.peers[:2]...), 5*time.Millisecond)
			m.until("it is sent away", func() bool { cheat.live.Wake(cheat.now); return len(m.peers[0].notes) > 0 })
			assert.Equal(t, []string{"p2 kept the table waiting, and was marked away"}, m.peers[0].notes)
			assert.Equal(t, []string{"honest"}, m.peers[0].game.Moves)
			at, _ := m.peers[0].Clock(m.now)
			assert.Less(t, at, m.now+100*time.Millisecond)
		})
	}
}

func TestAFloodIsBoundedAndTheGameGoesOn(t *testing.T) {
	m := newRoom(t, 3)
	flooder, victim := m.peers[2], m.peers[0]
	for dealt := 1; dealt <= 3; dealt++ {
		m.until("we may move", victim.playing)
		m.move(victim, "deal")
		m.until("the card is dealt", func() bool {
			m.sent = nil
			if flooder.playing() && flooder.ledger.Own().Weight > 0 && flooder.ledger.Own().Weight < 2*eventlog.MaxWeight {
				m.scribble(flooder, longestMove[:8<<10], flooder.clock.Read(flooder.now))
			}
			for _, c := range victim.ledger.Log.Chains {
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
	m.run(2 * liveness.Patience)
	ask := wire.Wrap(&wire.Ask{Genesis: true})
	for i := range 10 * repair.MaxOutsiders {
		m.inject(stranger(i), m.peers[0], ask)
	}
	served := map[Key]bool{}
	for _, packet := range m.peers[0].outbox.Take() {
		served[packet.To] = true
	}
	assert.Len(t, served, repair.MaxOutsiders)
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
				require.ErrorIs(t, err, ledger.ErrDiverged)
			} else {
				m.see("three", p)
				assert.Equal(t, []string{"p1 was ejected for signing a false state hash"}, p.notes)
			}
		}
	}
}

func TestAPromiseWithAnOddStateHashCannotPutUnheldEventsInTheCut(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	cheat.down = true
	odd := cheat.reporter.Sign(cheat.now).Status
	odd.State[0] ^= 1
	m.inject(cheat, m.peers[0], wire.Sign(&odd, cheat.table, cheat.private))
	m.until("the witness has begun a ballot", func() bool { return !m.peers[0].playing() })
	odd.Version++
	odd.Promised = paxos.Ballot(1, 0)
	odd.Counts[1] += 5
	m.inject(cheat, m.peers[0], wire.Sign(&odd, cheat.table, cheat.private))
	assert.Equal(t, []string{"p2 was ejected for signing a false state hash"}, m.verified())
}

func TestAProposerCannotTakeTheTableForItself(t *testing.T) {
	m := newRoom(t, 3)
	m.gather(m.peers[2])
	_, err := m.peers[0].ledger.OpenValue(m.peers[2].forge(forgery{leaveOut: []int{0, 1}})[1])
	require.ErrorContains(t, err, "no right")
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
