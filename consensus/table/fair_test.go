package table

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine"
	"lanset/engine/game"
)

// phone is a browser with a reaction clock, which runs from when it is first shown a race.
type phone struct {
	browser
	race    int
	shownAt time.Duration
	dropped bool // it hears nothing and says nothing
}

func (p *party) phone(at *Table, name string) *phone {
	ph := &phone{browser: p.show(at, name, 0).is(driver.Seated)}
	p.ticks = append(p.ticks, func() {
		s, g, _ := at.Snapshot(p.now).ForPage(ph.page)
		if s.Race != ph.race && !ph.dropped {
			ph.race, ph.shownAt = s.Race, p.now-s.RaceAge
		}
		if g.Asked && !ph.dropped {
			ph.send(driver.GuestIntent{Step: driver.Passed, At: ph.clock()}, nil)
		}
	})
	return ph
}

func (ph *phone) clock() consensus.Time {
	return consensus.Time{Race: ph.race, Tick: ph.now - ph.shownAt}
}

func (ph *phone) act(action engine.Action) { ph.send(driver.GuestIntent{At: ph.clock()}, &action) }

func inMode(mode engine.Mode, seats int) engine.Rules {
	rules := players(seats)
	rules.Mode, rules.Pace = mode, 0
	return rules
}

func mayCall(s Snapshot) bool { return s.View.Refusal(engine.DoCall) == nil }

func TestACallerWhoseLinkGoesAtATableOfTwoLosesNothing(t *testing.T) {
	for _, mode := range []engine.Mode{engine.Classic, engine.Tactical} {
		p := newParty(t, inMode(mode, 2), "", 2)
		caller := p.tables[1]
		p.until(caller, mayCall)
		p.do(caller, engine.Action{Verb: engine.DoCall})
		require.Equal(t, 1, p.wait(2500*time.Millisecond).View.Caller)
		p.down[caller] = true
		require.Equal(t, engine.Paused, p.wait(6*time.Second).View.Phase)
		p.down[caller] = false
		s := p.wait(6 * time.Second)
		assert.Equal(t, engine.NoSeat, s.View.Caller, mode)
		assert.Empty(t, told(s, engine.Timeout), mode)
		assert.False(t, s.View.Seats[1].Dead, mode)
	}
}

func TestAGuestPaysForACallOnlyIfItsPhoneWasThere(t *testing.T) {
	for name, c := range map[string]struct {
		trouble func(*phone)
		pays    bool
	}{
		"it is there":       {func(*phone) {}, true},
		"its socket closes": {func(ph *phone) { ph.send(driver.GuestIntent{Step: driver.Gone}, nil) }, false},
		"it falls silent":   {func(ph *phone) { ph.dropped = true }, false},
		"it is back just before the end": {func(ph *phone) {
			ph.send(driver.GuestIntent{Step: driver.Hidden}, nil)
			ph.wait(1400 * time.Millisecond)
			ph.send(driver.GuestIntent{Step: driver.Visible}, nil)
		}, false},
	} {
		for _, mode := range []engine.Mode{engine.Classic, engine.Tactical} {
			p := withGuests(t, inMode(mode, 3), 2)
			ph := p.phone(p.tables[0], "g1")
			ph.sees(func(s Snapshot, _ driver.Guest) bool { return mayCall(s) })
			p.wait(50 * time.Millisecond)
			ph.act(engine.Action{Verb: engine.DoCall})
			require.Equal(t, 2, p.wait(2500*time.Millisecond).View.Caller)
			c.trouble(ph)
			s := p.wait(5 * time.Second)
			assert.Equal(t, c.pays, len(told(s, engine.Timeout)) > 0, "%s in %s", name, mode)
			assert.Equal(t, c.pays, s.View.Seats[2].Dead || s.View.Seats[2].Score < 0, "%s in %s", name, mode)
		}
	}
}

func claimOf(s Snapshot) engine.Action { return engine.Play(engine.DoClaim, s.View.Claims()[0]...) }

func TestARaceWithAGuestIsFairAfterAPause(t *testing.T) {
	for i, guestFirst := range []bool{true, false, true, false} {
		p := withGuests(t, players(3), 2)
		p.late = time.Duration(i/2) * 600 * time.Millisecond // the screen of the guest's laptop
		ph := p.phone(p.tables[0], "g1")
		claim := claimOf(p.until(p.tables[1], withSet))
		p.wait(time.Second)
		p.down[p.tables[1]] = true
		require.Equal(t, engine.Paused, p.wait(4*time.Second).View.Phase)
		p.down[p.tables[1]] = false
		p.wait(3 * time.Second)

		first, second, winner := func() { ph.act(claim) }, func() { p.do(p.tables[1], claim) }, "g1"
		if !guestFirst {
			first, second, winner = second, first, "p2"
		}
		first()
		p.wait(100 * time.Millisecond)
		second()
		assert.Equal(t, []string{winner}, told(p.wait(3*time.Second), engine.Won))
	}
}

func TestALateScreenIsFairAgainstItsOwnGuest(t *testing.T) {
	p := withGuests(t, players(2), 1)
	p.late = 600 * time.Millisecond
	ph := p.phone(p.tables[0], "g1")
	claim := claimOf(p.until(ph.at, withSet))
	p.wait(1200 * time.Millisecond)
	ph.act(claim)
	p.wait(400 * time.Millisecond)
	p.do(ph.at, claim)
	assert.Equal(t, []string{"p1"}, told(p.wait(time.Second), engine.Won), "1.0 s against 1.2 s")
}

func TestAGuestsCallForASetThatWentIsLateAndFree(t *testing.T) {
	p := withGuests(t, players(3), 2)
	ph := p.phone(p.tables[0], "g1")
	claim := claimOf(p.until(p.tables[1], withSet))
	p.wait(time.Second)
	p.do(p.tables[1], claim)
	ph.dropped = true
	p.wait(100 * time.Millisecond)
	called := ph.clock()
	p.wait(1400 * time.Millisecond)
	ph.send(driver.GuestIntent{At: called}, &engine.Action{Verb: engine.DoCall})
	ph.dropped = false
	s := p.wait(6 * time.Second)
	assert.Equal(t, []string{"g1"}, told(s, engine.Late))
	assert.Empty(t, told(s, engine.Timeout))
}

func TestGuestsWhoVoteOutTheOnlyLaptopsPlayerPlayOn(t *testing.T) {
	p := withGuests(t, players(3), 1)
	phones := []*phone{p.phone(p.tables[0], "g1"), p.phone(p.tables[0], "g2")}
	phones[0].board()
	for _, ph := range phones {
		ph.act(engine.Action{Verb: engine.DoKick, Target: 0})
	}
	p.until(p.tables[0], hasStatus(0, game.Out))
	phones[0].score()
	phones[1].score()
	s := p.wait(time.Second)
	assert.NoError(t, s.Link.Halted)
	assert.NoError(t, s.Err)
	p.show(p.tables[0], "g1", 1).is(driver.Seated)
}

func TestAQuitterInTheLobbyReturnsDuringTheGameAndWinsIt(t *testing.T) {
	rules := players(0)
	rules.Mini = true
	p := newParty(t, rules, "", 3)
	p.tables[1].Leave(p.now)
	p.until(p.tables[1], func(s Snapshot) bool { return s.Link.Gone })
	p.do(p.tables[0], engine.Action{Verb: engine.DoStart})
	p.until(p.tables[0], withSet)

	var err error
	p.tables[1], err = Game(Options{Bot: engine.Instant}).Resume(p.config("p2"))
	require.NoError(t, err)
	p.ticks = append(p.ticks, func() {
		for _, idle := range []*Table{p.tables[0], p.tables[2]} {
			if s := idle.Snapshot(p.now); len(s.View.Claims()) == 0 && len(s.Pending) == 0 {
				p.do(idle, engine.Action{Verb: engine.DoNoSet})
			}
		}
	})
	v := p.until(p.tables[0], sealed(1)).View
	assert.Equal(t, []int{1}, v.Result.Winners)
	assert.Equal(t, "p2", v.Standings[0].Name)
}

func TestACallerWhoseLinkGoesBeforeAShortCallCountsLosesNothing(t *testing.T) {
	for _, c := range []struct {
		mode     engine.Mode
		handicap time.Duration
	}{{engine.Classic, 0}, {engine.Classic, time.Second}, {engine.Tactical, 0}} {
		rules := inMode(c.mode, 0)
		rules.CallTime = time.Second
		p := newParty(t, rules, "", 2)
		caller, other := p.tables[0], p.tables[1]
		p.do(caller, engine.Action{Verb: engine.DoHandicap, Delay: c.handicap})
		p.do(caller, engine.Action{Verb: engine.DoStart})
		p.until(caller, mayCall)
		p.do(caller, engine.Action{Verb: engine.DoCall})
		if c.handicap > 0 { // the link goes just as the other peer has answered that the delay is over
			p.until(caller, func(s Snapshot) bool { return s.View.Delayed != nil && s.Clock > s.View.Seats[0].DelayedUntil })
		}
		p.down[other] = true
		p.wait(1200 * time.Millisecond)
		p.do(caller, engine.Action{Verb: engine.DoChat, Text: "hello?"})
		require.Equal(t, engine.Paused, p.wait(4*time.Second).View.Phase)
		p.down[other] = false
		s := p.wait(6 * time.Second)
		assert.True(t, slices.ContainsFunc(s.News, func(n engine.News) bool { return n.Text == "p1 calls Set!" }), c)
		assert.Empty(t, told(s, engine.Timeout), c)
		assert.False(t, s.View.Seats[0].Dead, c)
		assert.Equal(t, []string{"the table has not answered your last move yet; try again in a moment"}, s.Refusals, c)
	}
}

func TestAPauseDuringADelayedCallCanBeEnded(t *testing.T) {
	p := newParty(t, players(0), "", 1)
	me := p.tables[0]
	p.do(me, engine.Action{Verb: engine.DoHandicap, Delay: time.Second})
	p.do(me, engine.Action{Verb: engine.DoStart})
	p.until(me, mayCall)
	p.do(me, engine.Action{Verb: engine.DoCall})
	p.do(me, engine.Action{Verb: engine.DoPause, On: true})
	require.Equal(t, engine.Paused, p.wait(time.Minute).View.Phase)
	p.do(me, engine.Action{Verb: engine.DoPause})
	assert.Equal(t, engine.Playing, p.wait(time.Second).View.Phase)
}
