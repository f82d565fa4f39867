package table

import (
	"crypto/sha256"
	"fmt"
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

// The driver's waits.
const (
	awayAfter   = 2 * time.Second
	guestWait   = 250 * time.Millisecond
	maxGuestLag = time.Second
)

// browser is a page at one of a party's tables.
type browser struct {
	*party
	at   *Table
	page int
}

func secret(name string, n int) [32]byte { return sha256.Sum256(fmt.Append(nil, name, n)) }

func withGuests(t testing.TB, rules engine.Rules, peers int) *party {
	p := newParty(t, rules, "", peers)
	p.do(p.tables[0], engine.Action{Verb: engine.DoGuests, On: true})
	p.until(p.tables[peers-1], func(s Snapshot) bool { return s.View.Guests })
	return p
}

// show comes to a table with a guest's nth secret. Only the first time does it give a name.
func (p *party) show(at *Table, name string, n int) browser {
	next := secret(name, n+1)
	b := browser{p, at, int(at.Version())}
	intent := driver.GuestIntent{Step: driver.Sit, Secret: secret(name, n), Commit: sha256.Sum256(next[:]), Timed: true}
	if n == 0 {
		intent.Name = name
	}
	b.send(intent, nil)
	return b
}

func (b browser) send(intent driver.GuestIntent, action *engine.Action) {
	intent.Page = b.page
	b.at.Do(b.now, Intent{Guest: &intent, Action: action})
}

func (b browser) sees(done func(Snapshot, driver.Guest) bool) (s Snapshot) {
	b.t.Helper()
	b.until(b.at, func(whole Snapshot) bool {
		var g driver.Guest
		s, g, _ = whole.ForPage(b.page)
		return done(s, g)
	})
	return s
}

func (b browser) is(standing driver.Standing) browser {
	b.t.Helper()
	b.sees(func(_ Snapshot, g driver.Guest) bool { return g.Standing == standing })
	return b
}

func (b browser) board() engine.View {
	return b.sees(func(s Snapshot, _ driver.Guest) bool { return withSet(s) }).View
}

func (b browser) score() {
	v := b.board()
	b.send(driver.GuestIntent{}, &engine.Action{Verb: engine.DoClaim, Cards: v.Claims()[0]})
	b.sees(func(s Snapshot, _ driver.Guest) bool { return s.View.Seats[v.You].Score > v.Seats[v.You].Score })
}

func hasStatus(seat int, status game.Status) func(Snapshot) bool {
	return func(s Snapshot) bool { return s.View.Seats[seat].Status == status }
}

func TestASecretMovesASeatOnce(t *testing.T) {
	p := withGuests(t, players(4), 3)
	first := p.show(p.tables[0], "g1", 0).is(driver.Seated)
	first.score()

	second := p.show(p.tables[1], "g1", 1).is(driver.Seated)
	first.is(driver.Moved)
	p.show(p.tables[2], "g1", 1).is(driver.Spent)
	thief := browser{p, p.tables[2], -1}
	thief.send(driver.GuestIntent{Step: driver.Sit, Secret: secret("g1", 1), Commit: [32]byte{1}}, nil)
	thief.is(driver.Unknown)
	first.send(driver.GuestIntent{}, &engine.Action{Verb: engine.DoCall})
	assert.Len(t, first.sees(func(Snapshot, driver.Guest) bool { return true }).Refusals, 1, "the old page has no seat to play")

	p.down[second.at] = true
	third := p.show(p.tables[2], "g1", 2).is(driver.Seated)
	third.score()
	v := third.board()
	assert.Len(t, v.Seats, 4)
	assert.Equal(t, 2, v.Seats[v.You].Score)
}

func TestAGuestIsAwayWhileItsPageIsHiddenOrGone(t *testing.T) {
	p := withGuests(t, players(2), 1)
	b := p.show(p.tables[0], "g1", 0).is(driver.Seated)
	for _, step := range []driver.GuestStep{driver.Hidden, driver.Gone} {
		b.send(driver.GuestIntent{Step: step}, nil)
		began := p.now
		p.until(b.at, hasStatus(1, game.Away))
		assert.InDelta(t, awayAfter, p.now-began, float64(100*time.Millisecond))
		if b.send(driver.GuestIntent{Step: driver.Visible}, nil); step == driver.Gone {
			b = p.show(b.at, "g1", 1).is(driver.Seated)
		}
		p.until(b.at, hasStatus(1, game.Present))
	}
	b.send(driver.GuestIntent{Step: driver.Leave}, nil)
	p.until(b.at, hasStatus(1, game.Left))
}

func TestASilentPageIsWaitedForOnceAndAHiddenOneNever(t *testing.T) {
	p := withGuests(t, players(2), 1)
	b := p.show(p.tables[0], "g1", 0).is(driver.Seated)
	verdictTakes := func() time.Duration {
		v := p.until(b.at, withSet).View
		p.until(b.at, after(p, 100*time.Millisecond))
		began := p.now
		p.do(b.at, engine.Action{Verb: engine.DoClaim, Cards: v.Claims()[0]})
		p.until(b.at, func(s Snapshot) bool { return s.View.Seats[0].Score > v.Seats[0].Score })
		return p.now - began
	}
	assert.Equal(t, guestWait, verdictTakes())
	assert.Zero(t, verdictTakes())
	b.send(driver.GuestIntent{Step: driver.Passed}, nil)
	assert.Equal(t, guestWait, verdictTakes(), "it has answered, however late")
	b.board()
	p.until(b.at, after(p, time.Second))
	b.send(driver.GuestIntent{Step: driver.Passed, At: consensus.Time{Race: b.board().Race}}, nil)
	assert.Equal(t, 2*guestWait, verdictTakes(), "it is known to lag")
	b.send(driver.GuestIntent{Step: driver.Passed}, nil)
	b.send(driver.GuestIntent{Step: driver.Hidden}, nil)
	assert.Zero(t, verdictTakes())
}

func TestAPagesStampIsBounded(t *testing.T) {
	for claimed, want := range map[time.Duration]time.Duration{
		4900 * time.Millisecond: 4900 * time.Millisecond,
		time.Millisecond:        5*time.Second - maxGuestLag,
		time.Hour:               5 * time.Second,
	} {
		p := withGuests(t, players(2), 1)
		b := p.show(p.tables[0], "g1", 0).is(driver.Seated)
		v := b.board()
		p.until(b.at, after(p, 5*time.Second))
		b.send(driver.GuestIntent{At: consensus.Time{Race: v.Race, Tick: claimed}}, &engine.Action{Verb: engine.DoClaim, Cards: v.Claims()[0]})
		s := p.until(b.at, func(s Snapshot) bool { return s.View.Seats[1].Score == 1 })
		won := s.News[slices.IndexFunc(s.News, func(n engine.News) bool { return n.Kind == engine.Won })]
		assert.InDelta(t, want, won.Reaction, float64(20*time.Millisecond))
	}
}

func TestAPageSeesOnlyItsOwnHand(t *testing.T) {
	rules := players(3)
	rules.Mode, rules.Pace = engine.Tactical, 0
	p := withGuests(t, rules, 1)
	at := p.tables[0]
	pages := []browser{p.show(at, "g1", 0).is(driver.Seated), p.show(at, "g2", 0).is(driver.Seated), {p, at, -1}}
	pages[2].send(driver.GuestIntent{Step: driver.Watch}, nil)
	p.until(at, func(s Snapshot) bool { return s.View.Phase == engine.Playing && !s.View.Startup })
	for _, b := range pages {
		s := b.sees(func(Snapshot, driver.Guest) bool { return true })
		assert.Empty(t, s.Guests)
		for seat, player := range s.View.Seats {
			require.NotEmpty(t, player.Hand)
			for _, card := range player.Hand {
				assert.Equal(t, seat == s.View.You, card != engine.NoCard, "page %d, seat %d", b.page, seat)
			}
		}
	}

	late := p.show(at, "g3", 0)
	assert.True(t, late.sees(func(_ Snapshot, g driver.Guest) bool { return g.Why != "" }).Queued)
	p.do(at, engine.Action{Verb: engine.DoEnd})
	for _, b := range pages[:2] {
		b.send(driver.GuestIntent{}, &engine.Action{Verb: engine.DoEnd})
	}
	late.is(driver.Seated)
}

func TestAGuestWhoIsVotedOutStaysOut(t *testing.T) {
	p := withGuests(t, players(0), 2)
	b := p.show(p.tables[0], "g1", 0).is(driver.Seated)
	p.until(p.tables[1], func(s Snapshot) bool { return len(s.View.Seats) == 3 })
	for _, at := range p.tables {
		p.do(at, engine.Action{Verb: engine.DoKick, Target: 2})
	}
	b.is(driver.Removed)
	p.show(p.tables[1], "g1", 1).is(driver.Removed)
	assert.Equal(t, game.Present, b.at.Status(), "its peer plays on")
}
