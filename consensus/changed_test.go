package consensus

import (
	"crypto/ed25519"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// In these tests one peer runs a changed program, and the table has to hold.

// gather has a cheat start a ballot by hand, and collect the promises of all who are up.
func (m *room) gather(cheat *tester) {
	m.t.Helper()
	ballot := paxos.Ballot(1, cheat.ledger.Self)
	cheat.puppet = true
	cheat.clock.Freeze(cheat.now)
	cheat.reporter.Vote(paxos.Vote{Promised: ballot})
	m.broadcast(cheat, cheat.reporter.Sign(cheat.now).Item)
	m.until("all have promised", func() bool {
		return !slices.ContainsFunc(m.peers, func(p *tester) bool {
			s := cheat.ledger.Log.Status(p.ledger.Self)
			return p != cheat && !p.down && p.ledger.Own() != nil && (s == nil || s.Promised < ballot)
		})
	})
}

func (m *room) broadcast(from *tester, items ...wire.Item) {
	for _, p := range m.peers {
		if p != from && !p.down {
			m.inject(from, p, items...)
		}
	}
}

// forgery is a way to spoil a value. Any of its fields may be unset.
type forgery struct {
	promise  func(*wire.Status) // the cheat's own
	leaveOut []int              // whose promises
	value    func(*wire.Value)
}

// forge returns a cheat's vote for a spoilt value, and the value, with no check of either.
func (p *tester) forge(f forgery) []wire.Item {
	l, own := p.ledger, p.reporter.Sign(p.now)
	if own.Accepted, own.Value = 0, nil; f.promise != nil {
		f.promise(&own.Status)
	}
	own.Item = wire.Sign(&own.Status, p.table, p.private)
	promises := append(list.Where(l.Log.Statuses, func(s *eventlog.Status) bool {
		return s.Promised > 0 && s.Author != l.Self && !slices.Contains(f.leaveOut, s.Author)
	}), own)
	v := wire.Value{Epoch: l.Epoch, Step: l.Step, State: l.Hash(), More: wire.ValueMore{Protocol: Protocol, Proposer: l.Self}}
	for slot, count := range ledger.Cut(l.Present, promises, -1) {
		v.Cut = append(v.Cut, l.Log.Chains[slot].Head(count))
	}
	for _, s := range promises {
		v.More.Promises = append(v.More.Promises, s.Item)
	}
	if f.value != nil {
		f.value(&v)
	}
	v.More.Sig = ed25519.Sign(p.private, v.Signed(p.table))
	item := wire.Wrap(&v)
	p.reporter.Vote(paxos.Vote{Promised: own.Promised, Accepted: own.Promised, Value: item.Hash(p.table)})
	return []wire.Item{p.reporter.Sign(p.now).Item, item}
}

// force has a cheat propose a spoilt value, and waits until the epoch has closed in one way
// or another. The cheat then runs the honest code again.
func (m *room) force(cheat *tester, f forgery) {
	m.t.Helper()
	epoch := cheat.ledger.Epoch
	m.gather(cheat)
	m.broadcast(cheat, cheat.forge(f)...)
	m.until("the epoch closes", func() bool { return m.peers[1].ledger.Epoch > epoch })
	m.run(5 * time.Millisecond)
	cheat.outbox.Take()
	cheat.puppet = false
	m.run(100 * time.Millisecond)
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
	cheat.withholds = true
	m.move(m.peers[0], "deal")
	m.run(20 * time.Millisecond)
	require.Equal(t, []int{2}, m.peers[0].ledger.Dealer.Owing())
	return m, cheat, func() {
		cheat.withholds = false
		cheat.live.Complain() // its part falls due again in the next epoch
	}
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
			m.force(cheat, forgery{})
		}
		relent()
		assert.Equal(t, undisturbed.card(), m.card())
		assert.Empty(t, m.verified())
	}
}

func TestOneThatClosesEveryEpochToWithholdIsMarkedAway(t *testing.T) {
	m, cheat, _ := midDeal(t)
	for range 5 {
		if cheat.ledger.Own() != nil && len(m.peers[1].game.Cards) == 0 {
			m.force(cheat, forgery{})
		}
	}
	assert.Len(t, m.peers[1].game.Cards, 1)
	require.NotEmpty(t, m.peers[1].notes)
	for _, note := range m.peers[1].notes {
		assert.Regexp(t, "^p2 ", note)
	}
}

func TestAProposerCanNeitherCutOutRevealsNorHaveAnotherCalledAway(t *testing.T) {
	for name, f := range map[string]forgery{
		"the cut is short":       {value: func(v *wire.Value) { v.Cut[0] = wire.Head{} }},
		"it counts nothing":      {promise: func(s *wire.Status) { s.Counts = []int{0, 0, 0} }},
		"p0 is away":             {value: func(v *wire.Value) { v.Present = []int{1, 2} }},
		"p0 went unheard":        {leaveOut: []int{0}},
		"p0 is blamed":           {value: func(v *wire.Value) { v.Blames = []wire.Blame{{Peer: 0, Offence: 1}} }},
		"it would do without p0": {promise: func(s *wire.Status) { s.More.Without = []int{0, 0} }},
	} {
		t.Run(name, func(t *testing.T) {
			m, cheat, relent := midDeal(t)
			m.force(cheat, f)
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

func TestGoingAwayForANewRollIsOnRecord(t *testing.T) {
	m, cheat, _ := midDeal(t)
	cheat.down = true
	m.card()
	require.Len(t, m.verified(), 1)
	assert.Regexp(t, "^p2 was called away by .* before its reveal was final, so the deal was rolled again", m.peers[1].notes[0])
}

func TestANewRollForAPeerThatIsVotedOutIsOnRecord(t *testing.T) {
	m, _, _ := midDeal(t)
	m.move(m.peers[0], "expel 2")
	m.card()
	assert.Equal(t, []string{"p2 was put out before its reveal was final, so the deal was rolled again"}, m.verified())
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
	cheat, honest := m.peers[2], m.peers[1]
	m.peers[0].down = true
	m.until("it is away", func() bool { return cheat.sees(m.peers[0]) == game.Away && honest.playing() })
	m.gather(cheat)
	_, err := honest.ledger.OpenValue(cheat.forge(forgery{leaveOut: []int{1}})[1])
	require.ErrorContains(t, err, "no right")
	v, err := honest.ledger.OpenValue(cheat.forge(forgery{
		promise: func(s *wire.Status) { s.More.Without, s.More.Retire = []int{1}, []int{0} },
		value:   func(v *wire.Value) { v.Present, v.Retire = []int{2}, []int{0} },
	})[1])
	require.NoError(t, err)
	assert.Equal(t, []int{1, 2}, v.Present)
	assert.Empty(t, v.Retire)
}

func TestAFalseHashInAValueEjectsItsProposer(t *testing.T) {
	m := newRoom(t, 3)
	m.force(m.peers[2], forgery{value: func(v *wire.Value) { v.State[0] ^= 1 }})
	m.peers[2].down = true
	for _, p := range m.peers[:2] {
		p.notes = nil
		m.resume(p)
	}
	assert.Equal(t, []string{"p2 was ejected for signing a false state hash"}, m.verified())
	assert.NoError(t, m.peers[0].halted)
}

func TestAValueCanMoveTheClockByTwoSecondsAtMost(t *testing.T) {
	for _, lie := range []time.Duration{0, time.Hour} {
		m := newRoom(t, 3)
		m.run(5 * time.Second)
		m.force(m.peers[2], forgery{
			promise: func(s *wire.Status) { s.More.Tick, s.More.Stopped = lie.Microseconds(), lie == 0 },
			value:   func(v *wire.Value) { v.Time.Tick = lie.Microseconds() },
		})
		at, _ := m.peers[0].Clock(m.now)
		assert.InDelta(t, m.now, m.peers[0].Stamp(m.now).Tick, float64(50*time.Millisecond))
		assert.Less(t, at, m.now+ledger.MaxAhead)
	}
}

func TestACopiedClaimIsShownAndRecordedAsLate(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	m.run(5 * time.Second)
	m.move(m.peers[0], "honest")
	cheat.write("copy", nil, wire.Time{Tick: 1_500_000})
	cheat.down = true
	m.run(20 * time.Millisecond)
	cheat.down = false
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
		m.peers[0].live.Complain()
		assert.Less(t, m.see("honest", b), 2*time.Second)
		m.move(b, "on")
		m.see("on", a, b)
		assert.Equal(t, []string{"honest", "on"}, a.game.Moves)
		assert.Equal(t, a.game.Moves, b.game.Moves)
		assert.Equal(t, []string{"p2 was ejected for backdating a move"}, b.notes)
	}
}

func TestOutbiddingEveryBallotDoesNotStopTheTable(t *testing.T) {
	for _, leap := range []uint64{1, 1000, 1 << 40} {
		m := newRoom(t, 3)
		cheat := m.peers[2]
		cheat.down = true
		m.move(m.peers[0], "on")
		epoch := cheat.ledger.Epoch
		outbid := wire.Status{Epoch: epoch, Author: 2, Version: 1 << 20, More: wire.StatusMore{Origin: cheat.ledger.Origin()}}
		took := m.until("the epoch closes", func() bool {
			highest := outbid.Promised
			for _, s := range m.peers[0].ledger.Log.Statuses {
				highest = max(highest, s.Promised)
			}
			outbid.Version, outbid.Promised = outbid.Version+1, paxos.Ballot(highest/wire.MaxPeers+leap, 2)
			m.inject(cheat, m.peers[outbid.Version%2], wire.Sign(&outbid, cheat.table, cheat.private))
			return m.peers[0].ledger.Epoch > epoch
		})
		assert.Less(t, took, 3*liveness.Patience, "leaps of %d", leap)
	}
}

// A majority cannot mask this one. The honest peers part, and each can go on.
func TestTwoValuesInOneBallotSplitTheTableAndNameTheirProposer(t *testing.T) {
	m := newRoom(t, 3)
	cheat := m.peers[2]
	m.gather(cheat)
	m.drop, cheat.down = func(_, _ *tester) bool { return true }, true
	for i, p := range m.peers[:2] {
		m.inject(cheat, p, cheat.forge(forgery{value: func(v *wire.Value) { v.Time.Tick += int64(i) }})...)
	}
	m.run(10 * time.Millisecond)
	m.drop = nil
	for _, p := range m.peers[:2] {
		m.until("it pauses", func() bool { return len(p.pause.waiting) == 2 })
	}
	for _, p := range m.peers[:2] {
		require.NoError(t, p.CarryOn(m.now, false))
		m.until("it plays on", p.playing)
		assert.Contains(t, p.notes, "p2 was ejected for casting votes that contradict each other")
	}
}

// The cheat has p1 refuse p0's honest value, waits until p1 would give way to that one, and
// then offers its own.
func TestGivingWayLetsNobodyCallAPeerAwayOrHurryTheClock(t *testing.T) {
	m := newRoom(t, 3)
	p0, p1, cheat := m.peers[0], m.peers[1], m.peers[2]
	epoch, began := p0.ledger.Epoch, m.now
	cheat.puppet = true
	wait := func(until time.Duration) {
		m.until("time has passed", func() bool {
			m.broadcast(cheat, wire.Wrap(&wire.Ping{From: 2, To: 2, Epoch: epoch})) // it stays in touch
			return m.now >= began+until || p1.ledger.Epoch > epoch
		})
	}
	p0.live.Complain()
	wait(liveness.Patience - 10*time.Millisecond)
	// A ballot so high that it is followed only much later. Until then it counts as a promise.
	cheat.reporter.Vote(paxos.Vote{Promised: paxos.Ballot(1024+8500, 2)})
	m.inject(cheat, p1, cheat.reporter.Sign(cheat.now).Item)
	wait(5*liveness.Patience + 50*time.Millisecond)
	if p1.ledger.Epoch == epoch {
		m.broadcast(cheat, cheat.forge(forgery{
			leaveOut: []int{0}, promise: func(s *wire.Status) { s.More.Tick = time.Hour.Microseconds() },
		})...)
		m.until("the epoch closes", func() bool { return p1.ledger.Epoch > epoch })
	}
	assert.NotContains(t, p1.away, "p0")
	assert.Less(t, p1.ledger.At, m.now+ledger.MaxAhead)
}

// p0 refuses a value that leaves p1 out, and starts a ballot. The cheat's promise then makes
// a majority, while p1's is slow to come, or comes ahead of an event that it counts.
func TestARefusedValueIsNotAdoptedWhileAPromiseIsOnItsWay(t *testing.T) {
	for _, overtakes := range []bool{false, true} {
		m := newRoom(t, 3)
		p0, p1, cheat := m.peers[0], m.peers[1], m.peers[2]
		m.gather(cheat)
		m.run(5 * time.Millisecond)
		p0.down, p1.down = true, true
		m.inject(cheat, p0, cheat.forge(forgery{leaveOut: []int{1}})...)
		m.run(100 * time.Millisecond)
		p0.down = false
		ballot := paxos.Ballot(2, 0)
		m.until("p0 has a ballot", func() bool { return p0.ledger.Log.Status(0).Promised == ballot })
		if overtakes {
			p1.reporter.Vote(paxos.Vote{Promised: ballot})
			m.inject(p1, p0, p1.reporter.Sign(p1.now).Item)
			m.run(100 * time.Millisecond)
			renewed := p1.reporter.Sign(p1.now).Status
			renewed.Counts[1]++
			m.inject(p1, p0, wire.Sign(&renewed, p1.table, p1.private))
		}
		promise := cheat.reporter.Sign(cheat.now).Status
		promise.Promised = ballot
		m.inject(cheat, p0, wire.Sign(&promise, cheat.table, cheat.private))
		m.run(10 * time.Millisecond)
		assert.Zero(t, p0.ledger.Log.Status(0).Accepted, "overtakes: %t", overtakes)
	}
}

func TestATableOfALaterProtocolSaysToUpgrade(t *testing.T) {
	m := newRoom(t, 1)
	opener, late := m.peers[0], m.join(false)
	m.inject(opener, late, wire.Sign(&wire.Genesis{Opener: opener.key, More: wire.GenesisMore{Protocol: 4}}, ID{}, opener.private))
	assert.ErrorContains(t, late.halted, "(protocol 4, yours is 3): you must upgrade")
}

func TestAHubThatPassesNothingOnIsReplacedAndGetsNobodyBlamed(t *testing.T) {
	m := newRoom(t, 20)
	honest := m.peers[0]
	m.until("all play", func() bool { return !slices.ContainsFunc(m.peers, func(p *tester) bool { return !p.playing() }) })
	m.run(time.Second)
	hub := honest.reporter.Hub()
	if hub == 0 {
		honest = m.peers[1]
	}
	m.keeps = func(from *tester, packet []byte) bool {
		_, items, _ := wire.Split(packet)
		return from == m.peers[hub] && slices.ContainsFunc(slices.Collect(wire.Items(items)), func(item wire.Item) bool {
			var e wire.Event
			var s wire.Status
			return item.Kind == wire.KindBundle || item.Open(&s) == nil && s.Author != hub || item.Open(&e) == nil && e.Author != hub
		})
	}
	var stalled time.Duration
	for dealt := 1; dealt <= 6; dealt++ {
		m.move(honest, "deal")
		stalled += m.until("all have the card", func() bool {
			return !slices.ContainsFunc(m.peers, func(p *tester) bool { return len(p.game.Cards) < dealt })
		})
		m.run(50 * time.Millisecond)
	}
	assert.Less(t, stalled, 5*time.Second, "over six deals")
	assert.NotEqual(t, hub, honest.reporter.Hub())
	assert.Empty(t, honest.notes)
	assert.Empty(t, honest.away)
}

func TestTheEarlierOfTwoPoorValuesIsTakenWhenNoMajorityIsLeftForAThird(t *testing.T) {
	m := newRoom(t, 3)
	p0, p1, p2 := m.peers[0], m.peers[1], m.peers[2]
	m.gather(p2)
	m.run(5 * time.Millisecond)
	p1.down, p2.down = true, true
	earlier := p2.forge(forgery{leaveOut: []int{1}})
	m.inject(p2, p0, earlier...)
	m.run(5 * time.Millisecond)
	m.inject(p1, p0, p1.forge(forgery{leaveOut: []int{2}})...)
	ballot := paxos.Ballot(2, 0)
	m.until("p0 has a ballot", func() bool { return p0.ledger.Log.Status(0).Promised == ballot })
	for _, p := range []*tester{p1, p2} {
		promise := p.reporter.Sign(p.now).Status
		promise.Promised = ballot
		m.inject(p, p0, wire.Sign(&promise, p.table, p.private))
	}
	m.run(100 * time.Millisecond)
	hash := earlier[1].Hash(p0.table)
	assert.Equal(t, hash[:], p0.ledger.Log.Status(0).Value)
}
