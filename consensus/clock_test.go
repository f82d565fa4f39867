package consensus

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

func TestAMoveTimedOnAnotherScreenKeepsItsPlace(t *testing.T) {
	m := newRoom(t, 2)
	host, rival := m.peers[0], m.peers[1]
	passed, made := false, host.Stamp(m.now)
	host.mayPass = func() bool { return passed }
	m.run(20 * time.Millisecond)
	m.move(rival, "slower")
	m.run(200 * time.Millisecond)
	require.NoError(t, host.SubmitAt(m.now, []byte("faster"), nil, made))
	passed = true
	m.see("slower", rival)
	assert.Equal(t, []string{"faster", "slower"}, rival.game.Moves)

	passed = false
	m.move(rival, "waits")
	assert.InDelta(t, liveness.LateScreen, m.see("waits", rival), float64(50*time.Millisecond))
}

func TestOnlyTheFirstRaceWaitsForAStuckScreen(t *testing.T) {
	m := newRoom(t, 2)
	player, stuck := m.peers[0], m.peers[1]
	stuck.game = nil // so the room never calls Shown
	for cards, wait := range []time.Duration{liveness.LateScreen, 0, 0} {
		m.move(player, "deal")
		m.until("the card is dealt", func() bool { return len(player.game.Cards) > cards })
		body := string(rune('a' + cards))
		m.move(player, body)
		assert.InDelta(t, wait, m.see(body, player), float64(20*time.Millisecond))
	}
}

func TestSmallJumpsOfTheClockDoNotAddUp(t *testing.T) {
	m := newRoom(t, 3)
	honest, cheat := m.peers[0], m.peers[2]
	for range 10 {
		if !cheat.playing() || honest.sees(cheat) != game.Present {
			break
		}
		cheat.hurry(honest.Stamp(m.now).Tick - cheat.Stamp(m.now).Tick + 1900*time.Millisecond)
		m.move(cheat, "hurry")
		m.run(1200 * time.Millisecond)
	}
	at, _ := honest.Clock(m.now)
	assert.Less(t, at, m.now+ledger.MaxAhead+300*time.Millisecond)
}

func TestADealDoesNotRaiseTheStampOfAMoveThatIsStillOnItsWay(t *testing.T) {
	m := newRoom(t, 3)
	p := m.peers[1]
	m.run(time.Second)
	m.move(m.peers[0], "deal")
	made := m.peers[0].Stamp(m.now)
	made.Tick += time.Millisecond
	m.until("it has revealed", func() bool { return len(p.ledger.Own().Events) == 2 })
	require.NoError(t, p.SubmitAt(m.now, []byte("a guest's"), nil, made))
	assert.Equal(t, made.Tick, p.ledger.Own().Events[2].Time.Elapsed())
}

func TestAllTakeUpAClockThatACutHasMovedFarAhead(t *testing.T) {
	m := newRoom(t, 3)
	p := m.peers[0]
	p.ledger.Resumed.Tick = (15 * time.Second).Microseconds()
	p.clock.Begin(p.now, true, false)
	assert.Equal(t, 15*time.Second, p.Stamp(m.now).Tick, "as a peer does that has just come back")
}

func TestOnlyWhatTheGameSeesMovesItsClock(t *testing.T) {
	m := newRoom(t, 3)
	p := m.peers[0]
	m.run(time.Second)
	before := p.ledger.At
	step := p.ledger.Step
	m.peers[1].write("with a junk proof", []byte{0}, m.peers[1].clock.Read(m.peers[1].now))
	m.until("it is final", func() bool { return p.ledger.Step > step })
	assert.Equal(t, before, p.ledger.At)
}

func TestAPartOfADealWaitsForAGuestAsAMoveDoes(t *testing.T) {
	m := newRoom(t, 3)
	host := m.peers[1]
	host.mayPass = func() bool { _, due := host.game.Want(); return !due }
	m.move(m.peers[0], "deal")
	m.run(500 * time.Millisecond)
	assert.Empty(t, host.game.Cards)
	host.mayPass = nil
	assert.Less(t, m.until("the card is dealt", func() bool { return len(host.game.Cards) == 1 }), 10*time.Millisecond)
}

func TestALateMoveOfTheRaceBeforeDoesNotAgeTheNextForAJoiner(t *testing.T) {
	m := newRoom(t, 3)
	p := m.peers[0]
	before := m.peers[1].clock.Read(m.peers[1].now)
	m.move(p, "deal")
	m.card()
	m.run(10 * time.Millisecond)
	before.Tick += (1500 * time.Millisecond).Microseconds()
	m.peers[1].write("late", nil, before)
	m.see("late", m.peers...)
	joiner := m.join(false)
	m.until("it is seated", joiner.playing)
	assert.InDelta(t, p.Stamp(m.now).Tick, joiner.Stamp(m.now).Tick, float64(20*time.Millisecond))
}

func TestMovesThatWaitOutAPauseKeepTheirOrder(t *testing.T) {
	for faster := range 2 {
		m := newRoom(t, 3)
		racers := m.peers[:2]
		m.drop = func(_, _ *tester) bool { return true }
		m.until("both are paused", func() bool { return racers[0].paused() && racers[1].paused() })
		m.run(3 * time.Second)

		// The two find each other, and wait a while longer for the third.
		m.isolate(m.peers[2])
		m.until("both go on", func() bool { return !racers[0].paused() && !racers[1].paused() })
		require.False(t, racers[0].playing())
		m.move(racers[faster], "faster")
		m.run(20 * time.Millisecond)
		m.move(racers[1-faster], "slower")
		m.until("the epoch begins", racers[1-faster].playing)
		m.run(100 * time.Millisecond)
		m.move(racers[1-faster], "after the pause")

		m.see("after the pause", racers...)
		assert.Equal(t, []string{"faster", "slower", "after the pause"}, racers[0].game.Moves)
	}
}

func TestAHiccupDuringAChangeOfEpochGivesNoHeadStart(t *testing.T) {
	m := newRoom(t, 3)
	slow, other := m.peers[0], m.peers[1]
	epoch := slow.ledger.Epoch
	slow.live.Complain()
	m.until("it has proposed", func() bool { return !slow.playing() && slow.ledger.Log.Status(0).Accepted > 0 })
	slow.down = true
	m.run(1500 * time.Millisecond)
	slow.down = false
	m.until("it plays on", slow.playing)
	require.Equal(t, []uint64{epoch + 1, epoch + 1}, []uint64{slow.ledger.Epoch, other.ledger.Epoch})
	assert.InDelta(t, other.Stamp(m.now).Tick, slow.Stamp(m.now).Tick, float64(5*time.Millisecond))
}

// timed is a game with one deadline.
type timed struct{ notes }

func (g *timed) Deadline() (time.Duration, bool) { return time.Second, len(g.Moves) == 0 }

func TestADeadlineDoesNotPassForOneWhoSleptThroughALostLink(t *testing.T) {
	for _, linkIsBack := range []bool{false, true} {
		m := (&room{t: t, machine: func() game.Machine { return &timed{} }}).seat(2, "room")
		sleeper, other := m.peers[0], m.peers[1]
		m.isolate(sleeper)
		sleeper.down = true
		m.run(6 * time.Second)
		require.False(t, other.playing())
		written := len(sleeper.ledger.Own().Events)
		if sleeper.down = false; linkIsBack {
			answer := wire.Ping{From: 1, To: 0, Epoch: sleeper.ledger.Epoch, Sent: int64(m.now), Reply: true}
			m.inject(other, sleeper, other.ledger.Log.Status(1).Item, wire.Wrap(&answer))
		}
		m.until("it has noticed", func() bool { return !sleeper.playing() })
		assert.Len(t, sleeper.ledger.Own().Events, written, "the link is back: %t", linkIsBack)
	}
}

func TestCardsThatComeAfterARivalsClaimStillGetTheirRace(t *testing.T) {
	m := newRoom(t, 3)
	late, rival := m.peers[0], m.peers[1]
	m.move(rival, "deal")
	m.see("deal", m.peers...)
	m.drop = func(_, to *tester) bool {
		unrevealed := func(c *eventlog.Chain) bool { return c.Acked == c.Final }
		return to == late && !slices.ContainsFunc(late.ledger.Log.Chains, unrevealed)
	}
	m.until("the rival has the card", func() bool { return len(rival.game.Cards) == 1 })
	m.run(500 * time.Millisecond)
	m.move(rival, "slower")
	m.inject(rival, late, rival.ledger.Own().Pending()[0].Item)
	m.run(1200 * time.Millisecond)
	require.Empty(t, late.game.Cards)

	m.drop = nil
	m.until("the card has come", func() bool { return len(late.game.Cards) == 1 })
	m.run(400 * time.Millisecond)
	m.move(late, "faster")
	m.see("slower", m.peers...)
	assert.Equal(t, []string{"deal", "faster", "slower"}, rival.game.Moves)
}

func TestALongSleepInTheRaceBeforeDoesNotStopTheNextOnesTimers(t *testing.T) {
	m := newRoom(t, 2)
	sleeper, other := m.peers[0], m.peers[1]
	woke := sleeper.clock.Read(sleeper.now)
	woke.Tick += time.Minute.Microseconds()
	m.move(other, "deal")
	m.card()
	m.run(10 * time.Millisecond)
	m.scribble(sleeper, "good morning", woke)
	m.resume(other) // it has lost its clock, and cannot call that stamp wild
	m.see("good morning", m.peers...)
	m.until("both play", func() bool { return sleeper.playing() && other.playing() })

	m.run(2 * ledger.MaxAhead)
	for _, p := range m.peers {
		before, _ := p.Clock(m.now)
		after, _ := p.Clock(m.now + time.Millisecond)
		assert.Equal(t, time.Millisecond, after-before, "the game clock runs")
	}
}

func TestAGuestsStampFarAheadInTheRaceBeforeIsNotHeldAgainstItsLaptop(t *testing.T) {
	m := newRoom(t, 3)
	host := m.peers[0]
	made := host.Stamp(m.now)
	made.Tick += 8 * time.Second
	m.move(m.peers[1], "deal")
	m.card()
	m.run(10 * time.Millisecond)
	require.NoError(t, host.SubmitAt(m.now, []byte("a guest's"), nil, made))
	assert.Less(t, m.see("a guest's", m.peers...), time.Second)
	assert.Equal(t, game.Present, m.peers[1].sees(host))
}
