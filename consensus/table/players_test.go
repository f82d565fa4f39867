package table

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/driver"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// arrive comes to a table with a name, and a secret that the table has never seen.
func (p *party) arrive(at *Table, name string, as seats.Arrival) browser {
	b := browser{p, at, int(at.Version())}
	commit := sha256.Sum256(fmt.Append(nil, name, p.now, b.page))
	b.send(driver.GuestIntent{Step: driver.Sit, Name: name, Commit: commit, As: as}, nil)
	return b
}

func (p *party) joinAs(file, name string, as seats.Arrival) *Table {
	cfg := p.config(file)
	cfg.Name, cfg.As = name, as
	joiner, err := Game(Options{}).Join(cfg, p.tables[0].Link.ID, keyOf(p.tables[0]), false)
	require.NoError(p.t, err)
	p.tables = append(p.tables, joiner)
	return joiner
}

func (p *party) vouch(at *Table, name string, on bool) {
	p.until(at, func(s Snapshot) bool { return len(s.Reclaims) == 1 && s.Reclaims[0] == name })
	at.Do(p.now, Intent{Seats: &seats.Move{Verb: seats.Vouch, Name: name, On: on}})
}

// holds reports whether a screen shows its player's whole hand.
func holds(s Snapshot) bool {
	v := s.View
	return v.You != engine.NoSeat && v.Phase == engine.Playing && len(v.Seats[v.You].Hand) >= 4 &&
		!slices.Contains(v.Seats[v.You].Hand, engine.NoCard)
}

func handOf(s Snapshot) []engine.Card { return s.View.Seats[s.View.You].Hand }

func (b browser) hand() []engine.Card {
	return handOf(b.sees(func(s Snapshot, _ driver.Guest) bool { return holds(s) }))
}

func TestAGuestsHandFollowsItsSeatAndStaysPrivate(t *testing.T) {
	for name, move := range map[string]func(*party) browser{
		"with its secret": func(p *party) browser { return p.show(p.tables[0], "g1", 1) },
		"with a vouch": func(p *party) browser {
			p.until(p.tables[0], hasStatus(3, game.Away))
			p.arrive(p.tables[0], "G1 ", seats.Unsure).is(driver.Namesake)
			b := p.arrive(p.tables[0], "G1 ", seats.Reclaiming)
			p.vouch(p.tables[1], "g1", true)
			return b
		},
	} {
		p := withGuests(t, inMode(engine.Tactical, 4), 3)
		hand := p.show(p.tables[2], "g1", 0).hand()
		p.down[p.tables[2]] = true

		b := move(p).is(driver.Seated)
		assert.Equal(t, hand, b.hand(), name)
		for _, laptop := range p.tables[:2] {
			v := laptop.Snapshot(p.now).View
			assert.Len(t, v.Seats, 4, name)
			assert.Equal(t, slices.Repeat([]engine.Card{engine.NoCard}, 4), v.Seats[3].Hand, name)
		}
		b.sees(func(s Snapshot, _ driver.Guest) bool { return s.View.Refusal(engine.DoDiscard) == nil })
		b.send(driver.GuestIntent{}, new(engine.Play(engine.DoDiscard, hand[0])))
		p.until(p.tables[1], func(s Snapshot) bool { return slices.Contains(s.View.Board, hand[0]) })
	}
}

func TestABorrowedLaptopGetsASeatAndItsHandWithAVouch(t *testing.T) {
	p := newParty(t, inMode(engine.Tactical, 3), "", 3)
	old := p.tables[2]
	hand := handOf(p.until(old, holds))
	p.down[old] = true
	p.until(p.tables[0], hasStatus(2, game.Away))
	failure := func(at *Table) error {
		defer func() { p.down[at] = true }()
		return p.until(at, func(s Snapshot) bool { return s.Err != nil }).Err
	}

	require.ErrorIs(t, failure(p.joinAs("unsure", "p3", seats.Unsure)), driver.ErrNamesake)
	stranger := p.joinAs("stranger", "p3", seats.Reclaiming)
	s := p.until(stranger, func(s Snapshot) bool { return s.Ready })
	assert.Equal(t, "another player must vouch that you are p3", s.Why)
	assert.NotContains(t, s.View.Seats[2].Hand, hand[0])
	p.vouch(p.tables[0], "p3", false)
	require.ErrorContains(t, p.until(stranger, func(s Snapshot) bool { return s.Err != nil }).Err, "nobody vouched")
	stranger.Leave(p.now)
	p.until(stranger, func(s Snapshot) bool { return s.Link.Gone })

	borrowed := p.joinAs("borrowed", "p3", seats.Reclaiming)
	p.vouch(p.tables[1], "p3", true)
	s = p.until(borrowed, holds)
	assert.Equal(t, hand, handOf(s)[:4])
	assert.Len(t, s.View.Seats, 3)

	assert.False(t, p.wait(time.Second).Link.Peers[2].Voter, "a laptop with no player counts against no majority")

	p.down[old] = false
	assert.ErrorIs(t, p.until(old, func(s Snapshot) bool { return s.Link.Halted != nil }).Link.Halted, driver.ErrMoved)
}

func TestAPlayerWhoIsAskedForIsToldAndKeepsTheSeat(t *testing.T) {
	p := withGuests(t, players(0), 2)
	asker := p.arrive(p.tables[0], "p2", seats.Reclaiming)
	p.vouch(p.tables[0], "p2", true)
	s := p.wait(time.Second)
	assert.Equal(t, []string{"p2 is here, and nobody else can give that seat away"}, s.Refusals)
	assert.Contains(t, s.News[len(s.News)-1].Text, "Somebody asks for p2's seat")
	p.vouch(p.tables[1], "p2", false)
	asker.is(driver.Denied)
}

func TestAGuestWhoComesBackWithNoSecretAtOnceIsStillAskedWhoTheyAre(t *testing.T) {
	p := withGuests(t, players(0), 2)
	p.show(p.tables[0], "g1", 0).is(driver.Seated).send(driver.GuestIntent{Step: driver.Gone}, nil)
	p.arrive(p.tables[1], "g1", seats.Unsure).is(driver.Namesake)

	p.show(p.tables[0], "g2", 0).is(driver.Seated)
	other := p.arrive(p.tables[1], "g2", seats.Unsure).is(driver.Seated)
	assert.Equal(t, "g2 (2)", other.sees(func(Snapshot, driver.Guest) bool { return true }).Name)
}

func TestAPlaceInTheQueueOutlastsAReloadAndALaptop(t *testing.T) {
	p := withGuests(t, inMode(engine.Tactical, 3), 3)
	p.until(p.tables[0], holds)
	queue := func(names ...string) {
		p.until(p.tables[0], func(s Snapshot) bool { return slices.Equal(s.Queue, names) })
	}
	first := p.show(p.tables[2], "g1", 0)
	queue("g1")
	p.show(p.tables[0], "g2", 0)
	queue("g1", "g2")
	first.send(driver.GuestIntent{Step: driver.Gone}, nil)
	p.down[p.tables[2]] = true
	p.wait(5 * time.Second)
	s := p.show(p.tables[1], "g1", 1).sees(func(_ Snapshot, g driver.Guest) bool { return g.Locked })
	assert.True(t, s.Queued)
	assert.Equal(t, []string{"g1", "g2"}, s.Queue)
}

func TestAGuestMayChooseToCarryOnOrToEnd(t *testing.T) {
	for _, end := range []bool{false, true} {
		p := withGuests(t, players(3), 2)
		b := p.show(p.tables[0], "g1", 0).is(driver.Seated)
		b.score()
		p.down[p.tables[1]] = true
		p.until(b.at, func(s Snapshot) bool { return s.View.Phase == engine.Paused })
		b.at.Do(p.now, Intent{Guest: &driver.GuestIntent{Page: b.page}, CarryOn: !end, EndHere: end})
		if end {
			p.until(b.at, func(s Snapshot) bool { return slices.Contains(s.View.Seats[2].Votes, engine.DoEnd) })
		} else {
			b.score()
		}
	}
}

// comeAndGo has some guests each take a seat and leave.
func (p *party) comeAndGo(guests int) {
	for i := range guests {
		b := p.arrive(p.tables[0], fmt.Sprint("g", i), seats.Newcomer).is(driver.Seated)
		b.send(driver.GuestIntent{Step: driver.Leave}, nil)
		p.wait(10 * time.Millisecond)
	}
}

func TestGuestsWhoComeAndGoNeverFillATable(t *testing.T) {
	p := withGuests(t, players(0), 1)
	p.comeAndGo(300)
	assert.Less(t, len(p.wait(0).View.Seats), 10)
}

// BenchmarkSetAfterLeavers times one set on two peers, from the claim to both snapshots of the next board.
func BenchmarkSetAfterLeavers(b *testing.B) {
	for _, leavers := range []int{0, 200} {
		b.Run(fmt.Sprint(leavers), func(b *testing.B) {
			rules := players(0)
			rules.AutoDeal = time.Millisecond
			p := withGuests(b, rules, 2)
			p.do(p.tables[0], engine.Action{Verb: engine.DoStart})
			p.comeAndGo(leavers)
			for b.Loop() {
				s := p.until(p.tables[1], func(s Snapshot) bool {
					for _, at := range p.tables {
						if s.View.Phase == engine.Over {
							p.do(at, engine.Action{Verb: engine.DoRematch})
						}
					}
					return withSet(s) && len(s.Pending) == 0
				})
				p.do(p.tables[1], claimOf(s))
			}
		})
	}
}
