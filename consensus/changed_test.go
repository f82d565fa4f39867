package consensus

import (
	"crypto/ed25519"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// In these tests one peer runs a changed program, and the table has to hold.

// gather has a peer start a ballot and collect the promises of all who are up, but
// propose nothing by itself.
func (m *room) gather(p *tester) {
	m.t.Helper()
	p.closer.voter.Voters = 1000
	p.prepare()
	m.until("all have promised", func() bool {
		return !slices.ContainsFunc(m.peers, func(other *tester) bool {
			return !other.down && other.present() && !p.closer.acceptor.promised(other.ledger.self)
		})
	})
}

// forge spoils the value that a peer would propose. It returns the value, and the
// peer's vote for it, with no check of either.
func (p *tester) forge(spoil func(*wire.Value)) []wire.Item {
	v := p.closer.compose().Value
	spoil(&v)
	v.More.Sig = ed25519.Sign(p.private, v.Signed(p.table))
	item := wire.Wrap(&v)
	hash := item.Hash(p.table)
	p.reporter.next.Accepted, p.reporter.next.Value = p.closer.voter.Promised, hash[:]
	p.reporter.sign()
	return []wire.Item{p.ledger.log.Status(p.ledger.self).Item, item}
}

// force has a cheat propose a spoilt value, and waits until the epoch has closed in
// one way or another.
func (m *room) force(cheat *tester, spoil func(*wire.Value)) {
	m.t.Helper()
	epoch := cheat.ledger.epoch
	m.gather(cheat)
	items := cheat.forge(spoil)
	cheat.down = true
	for _, p := range m.peers {
		if p != cheat && !p.down {
			m.inject(cheat, p, items...)
		}
	}
	m.until("the epoch closes", func() bool { return m.peers[1].ledger.epoch > epoch })
	cheat.down = false
	m.run(100 * time.Millisecond)
}

// withhold keeps a peer from writing anything, until the function is called.
func (p *tester) withhold() (relent func()) {
	budget := p.writer.budget
	p.writer.budget = rate.NewLimiter(0, 0)
	return func() { p.writer.budget = budget }
}

// verified ends the game, and returns the notes in an honest transcript.
func (m *room) verified() (notes []string) {
	m.t.Helper()
	keeper := m.peers[1]
	m.until("the table plays", keeper.playing)
	m.move(keeper, "end")
	m.until("the game is provable", func() bool { return keeper.Info().Sealed == 1 })
	_, err := Verify(keeper.transcript(m.t), newNotes, func(step Step) {
		for _, note := range step.Notes {
			notes = append(notes, step.Peers[note.Peer].Name+" "+note.Text)
		}
	})
	require.NoError(m.t, err)
	assert.Equal(m.t, keeper.notes, notes)
	return notes
}

// midDeal returns a table of three at which p0 and p1 have revealed, and p2 has not.
func midDeal(t *testing.T) (m *room, cheat *tester, relent func()) {
	m = newRoom(t, 3)
	cheat = m.peers[2]
	relent = cheat.withhold()
	m.move(m.peers[0], "deal")
	m.run(20 * time.Millisecond)
	require.Equal(t, []int{2}, m.peers[0].ledger.dealer.Owing())
	return m, cheat, relent
}

func (m *room) card() int {
	m.t.Helper()
	m.until("the card is dealt", func() bool { return len(m.peers[1].game.Cards) == 1 })
	return m.peers[1].game.Cards[0]
}

func TestClosingEpochsCannotPickACard(t *testing.T) {
	undisturbed, _, relent := midDeal(t)
	relent()
	for epochs := 1; epochs <= 2; epochs++ {
		m, cheat, relent := midDeal(t)
		for range epochs {
			m.force(cheat, func(*wire.Value) {})
		}
		relent()
		assert.Equal(t, undisturbed.card(), m.card())
		assert.Empty(t, m.verified())
	}
}

func TestOneThatClosesEveryEpochToWithholdIsSentAway(t *testing.T) {
	m, cheat, _ := midDeal(t)
	for range idleEpochs + 2 {
		if cheat.present() && len(m.peers[1].game.Cards) == 0 {
			m.force(cheat, func(*wire.Value) {})
		}
	}
	assert.Len(t, m.peers[1].game.Cards, 1)
	require.NotEmpty(t, m.peers[1].notes)
	for _, note := range m.peers[1].notes {
		assert.Regexp(t, "^p2 ", note)
	}
}

func TestAProposerCanNeitherCutOutRevealsNorHaveAnotherNamed(t *testing.T) {
	for name, spoil := range map[string]func(*tester, *wire.Value){
		"all reveals are cut": func(cheat *tester, v *wire.Value) {
			v.Cut[0], v.Cut[1] = cheat.ledger.log.Chains[0].Head(2), cheat.ledger.log.Chains[1].Head(1)
		},
		"one is cut":      func(cheat *tester, v *wire.Value) { v.Cut[0] = cheat.ledger.log.Chains[0].Head(2) },
		"p0 is away":      func(_ *tester, v *wire.Value) { v.Present = []int{1, 2} },
		"p0 went unheard": func(_ *tester, v *wire.Value) { v.Present, v.More.Promises = []int{1, 2}, v.More.Promises[1:] },
		"p0 is blamed": func(_ *tester, v *wire.Value) {
			v.Present, v.Blames = []int{1, 2}, []wire.Blame{{Peer: 0, Offence: wire.Withholding}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, cheat, relent := midDeal(t)
			m.force(cheat, func(v *wire.Value) { spoil(cheat, v) })
			assert.Equal(t, game.Present, m.peers[1].sees(m.peers[0]))
			relent()
			m.card()
			for _, note := range m.verified() {
				assert.Regexp(t, "^p2 ", note)
			}
			assert.NotContains(t, m.peers[1].away, "p0")
		})
	}
}

func TestGoingAwayForANewRollIsNamed(t *testing.T) {
	m, cheat, _ := midDeal(t)
	m.force(cheat, func(v *wire.Value) { v.Present = []int{0, 1} })
	m.card()
	assert.Equal(t, []string{"p2 called itself away before its reveal was final, so the deal was rolled again"}, m.peers[1].notes)
}

func TestAJoinDuringADealNamesNobody(t *testing.T) {
	for wait := range 12 {
		m := newRoom(t, 3)
		guest := m.join(false)
		m.run(time.Duration(wait) * time.Millisecond)
		m.move(m.peers[0], "deal")
		m.card()
		m.until("the guest is seated", guest.playing)
		assert.Empty(t, m.verified(), "%d ms after the join began", wait)
	}
}

func TestAProposerCannotGetAloneToMakeTheKey(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	m.peers[0].down = true
	m.force(cheat, func(*wire.Value) {})
	require.Equal(t, game.Away, m.peers[1].sees(m.peers[0]))

	m.gather(cheat)
	open := func(spoil func(*wire.Value)) (*value, error) {
		return m.peers[1].ledger.openValue(cheat.forge(spoil)[1])
	}
	_, err := open(func(v *wire.Value) { v.Present = []int{2} })
	require.ErrorContains(t, err, "too many peers away")
	early, err := open(func(v *wire.Value) { v.Retire = []int{0} })
	require.NoError(t, err)
	assert.True(t, m.peers[1].closer.acceptor.refuses(early))

	// Even once p0 has lost its vote, one of two is no majority.
	m = newRoom(t, 3)
	cheat, m.peers[0].down = m.peers[2], true
	m.until("it is away", func() bool { return cheat.sees(m.peers[0]) == game.Away })
	m.now += liveness.RetireAfter
	m.until("it is retired", func() bool { return len(cheat.ledger.voters) == 2 && cheat.playing() && m.peers[1].playing() })
	m.gather(cheat)
	_, err = open(func(v *wire.Value) { v.Present = []int{2} })
	require.ErrorContains(t, err, "too many peers away")
}

func TestAFalseHashInAValueEjectsItsProposer(t *testing.T) {
	m := newRoom(t, 3)
	m.force(m.peers[2], func(v *wire.Value) { v.State[0] ^= 1 })
	m.peers[2].down = true
	for _, p := range m.peers[:2] {
		p.notes = nil
		m.resume(p)
	}
	assert.Equal(t, []string{"p2 was ejected for signing a false state hash"}, m.verified())
	assert.NoError(t, m.peers[0].halted)
}

func TestAValueCannotSetTheReactionClocksBack(t *testing.T) {
	m := newRoom(t, 3)
	m.run(5 * time.Second)
	m.force(m.peers[2], func(v *wire.Value) { v.Time.Tick = 0 })
	assert.Greater(t, m.peers[0].Stamp(m.now).Tick, 5*time.Second)
}

func TestACopiedClaimIsShownAndRecordedAsLate(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	m.run(5 * time.Second)
	m.move(m.peers[0], "honest")
	require.True(t, cheat.writer.write(draft{body: []byte("copy"), held: &wire.Time{Tick: 1_500_000}}))
	copied := cheat.reporter.events
	cheat.reporter.events, cheat.down = nil, true
	m.run(20 * time.Millisecond)
	cheat.reporter.events, cheat.down = copied, false
	m.see("honest", m.peers...)
	m.run(100 * time.Millisecond)
	assert.Equal(t, []string{"copy", "honest"}, m.peers[0].game.Moves)
	assert.Equal(t, []string{"p2 made a move that arrived 3.6 s after its stamp"}, m.verified())
}

func TestAMoveBackdatedAfterAnAcknowledgementStaysOutOfTheCut(t *testing.T) {
	for victim := range 2 {
		m := newRoom(t, 3)
		a, b, cheat := m.peers[victim], m.peers[1-victim], m.peers[2]
		early := cheat.nextEvent("backdated")
		m.run(10 * time.Millisecond)
		m.drop = func(from, to *tester) bool { return to == b && from == cheat }
		m.move(a, "honest")
		m.see("honest", a)
		m.flying, m.drop, cheat.down = nil, nil, true
		require.Empty(t, b.game.Moves)
		m.inject(cheat, b, wire.Sign(early, cheat.table, cheat.private))
		m.peers[0].prepare()
		assert.Less(t, m.see("honest", b), 2*time.Second)
		m.move(b, "on")
		m.see("on", a, b)
		assert.Equal(t, []string{"honest", "on"}, a.game.Moves)
		assert.Equal(t, a.game.Moves, b.game.Moves)
	}
}

func TestOutbiddingEveryBallotDoesNotStopTheTable(t *testing.T) {
	for _, leap := range []uint64{1, 1000, 1 << 40} {
		m := newRoom(t, 3)
		cheat := m.peers[2]
		cheat.down = true
		m.move(m.peers[0], "on")
		epoch := cheat.ledger.epoch
		outbid := wire.Status{Epoch: epoch, Author: 2, Version: 1 << 20, More: wire.StatusMore{Origin: cheat.ledger.origin()}}
		took := m.until("the epoch closes", func() bool {
			highest := max(m.peers[0].closer.voter.Promised, m.peers[1].closer.voter.Promised, outbid.Promised)
			outbid.Version, outbid.Promised = outbid.Version+1, paxos.Ballot(highest/wire.MaxPeers+leap, 2)
			m.inject(cheat, m.peers[outbid.Version%2], wire.Sign(&outbid, cheat.table, cheat.private))
			return m.peers[0].ledger.epoch > epoch
		})
		assert.Less(t, took, 4*time.Second, "leaps of %d", leap)
	}
}

// A majority cannot mask this one. The honest peers part, and each can go on.
func TestTwoValuesInOneBallotSplitTheTableAndNameTheirProposer(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	m.gather(cheat)
	m.drop, cheat.down = func(_, _ *tester) bool { return true }, true
	for i, p := range m.peers[:2] {
		m.inject(cheat, p, cheat.forge(func(v *wire.Value) { v.Time.Tick += int64(i) })...)
	}
	m.run(10 * time.Millisecond)
	m.drop = nil
	for _, p := range m.peers[:2] {
		m.until("it pauses", func() bool { return len(p.waiting) == 2 })
	}
	for _, p := range m.peers[:2] {
		require.NoError(t, p.CarryOn(m.now, false))
		m.until("it plays on", p.playing)
		assert.Contains(t, p.notes, "p2 was ejected for casting votes that contradict each other")
	}
}

func TestATableOfProtocolOnePlaysOnUnderIt(t *testing.T) {
	m := &room{t: t, peers: []*tester{{name: "p0", disk: &memory{}}}}
	var err error
	m.peers[0].Replica, err = open(m.peers[0].config(), &wire.Genesis{Name: "old"})
	require.NoError(t, err)
	for range 2 {
		m.until("the joiner is seated", m.join(false).playing)
	}
	m.resume(m.peers[0])
	m.until("it is back", m.peers[0].playing)
	m.move(m.peers[0], "deal")
	m.card()
	m.verified()
	assert.Equal(t, 1, m.peers[2].Info().Protocol)
	assert.Contains(t, string(m.peers[1].transcript(t)), "lanset transcript 1\n")
	for _, packet := range m.sent {
		_, items, _ := wire.Split(packet)
		for item := range wire.Items(items) {
			var (
				e wire.Event
				s wire.Status
				v wire.Value
			)
			if item.Open(&e) == nil || item.Open(&s) == nil || item.Open(&v) == nil {
				require.Zero(t, e.More)
				require.Zero(t, s.More)
				require.Zero(t, v.More)
			}
		}
	}
}

func TestATableOfALaterProtocolSaysToUpgrade(t *testing.T) {
	p := &tester{name: "p0", disk: &memory{}}
	_, err := open(p.config(), &wire.Genesis{More: wire.GenesisMore{Protocol: Protocol + 1}})
	assert.ErrorContains(t, err, "(protocol 3, yours is 2): you must upgrade")
}
