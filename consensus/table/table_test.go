package table

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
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

// unsynced is a real file that spares the tests the wait for a sync.
type unsynced struct{ *os.File }

func (unsynced) Sync() error { return nil }

// party is a few tables on a perfect network, with a made-up clock.
type party struct {
	t      testing.TB
	dir    string
	now    time.Duration
	tables []*Table
	down   map[*Table]bool
	late   time.Duration // how long after its peer has a race the first table's screen shows it
	ticks  []func()      // are called every 5 ms
}

func keyOf(t *Table) consensus.Key { return consensus.Key(t.Identity().Public().(ed25519.PublicKey)) }

func (p *party) config(name string) driver.Config {
	file, err := os.OpenFile(filepath.Join(p.dir, name+".journal"), os.O_RDWR|os.O_CREATE, 0o600)
	require.NoError(p.t, err)
	p.t.Cleanup(func() { _ = file.Close() })
	return driver.Config{Name: name, Secret: sha256.Sum256([]byte(name)), Disk: unsynced{file}}
}

func newParty(t testing.TB, rules engine.Rules, level engine.Level, peers int, bots ...engine.Level) *party {
	p := &party{t: t, dir: t.TempDir(), down: map[*Table]bool{}}
	opener, err := Game(Options{Rules: rules, Bots: bots, Bot: level}).Open(p.config("p1"), "kitchen")
	require.NoError(t, err)
	p.tables = []*Table{opener}
	p.until(opener, func(s Snapshot) bool { return s.Ready })
	for len(p.tables) < peers {
		p.until(p.join(level, false), func(s Snapshot) bool { return s.Ready })
	}
	return p
}

func (p *party) join(level engine.Level, watch bool) *Table {
	opener := p.tables[0]
	guest, err := Game(Options{Bot: level}).Join(p.config(fmt.Sprintf("p%d", len(p.tables)+1)), opener.Link.ID, keyOf(opener), watch)
	require.NoError(p.t, err)
	p.tables = append(p.tables, guest)
	return guest
}

func (p *party) until(at *Table, done func(Snapshot) bool) Snapshot {
	p.t.Helper()
	for limit := p.now + 4*time.Minute; ; p.now += 5 * time.Millisecond {
		require.Less(p.t, p.now, limit)
		for _, tick := range p.ticks {
			tick()
		}
		for _, from := range p.tables {
			if p.down[from] {
				continue
			}
			packets, _ := from.Flush(p.now)
			if s := from.Snapshot(p.now); from != p.tables[0] || s.RaceAge >= p.late {
				from.Shown(p.now, s.Race)
			}
			for _, packet := range packets {
				if i := slices.IndexFunc(p.tables, func(t *Table) bool { return keyOf(t) == packet.To }); i >= 0 && !p.down[p.tables[i]] {
					p.tables[i].Receive(p.now, packet.Data)
				}
			}
		}
		if s := at.Snapshot(p.now); done(s) {
			return s
		}
	}
}

func (p *party) wait(length time.Duration) Snapshot { return p.until(p.tables[0], after(p, length)) }

// told lists whom some kind of news was about.
func told(s Snapshot, kind engine.Kind) (names []string) {
	for _, news := range s.News {
		if news.Kind == kind {
			names = append(names, news.Name)
		}
	}
	return names
}

func (p *party) do(at *Table, action engine.Action) { at.Do(p.now, Intent{Action: &action}) }

func withSet(s Snapshot) bool { return s.View.Phase == engine.Playing && len(s.View.Claims()) > 0 }

func players(n int) engine.Rules {
	rules := engine.DefaultRules()
	rules.Players, rules.AutoDeal = n, 0
	return rules
}

func TestAClaimIsPendingAtOnceAndThenWon(t *testing.T) {
	p := newParty(t, players(2), "", 2)
	me := p.tables[1]
	claim := engine.Action{Verb: engine.DoClaim, Cards: p.until(me, withSet).View.Claims()[0]}
	p.do(me, claim)
	assert.Equal(t, []engine.Action{claim}, me.Snapshot(p.now).Pending)
	s := p.until(me, func(s Snapshot) bool { return len(s.Pending) == 0 })
	assert.Equal(t, 1, s.View.Seats[s.View.You].Score)
	assert.Equal(t, engine.Won, s.News[len(s.News)-1].Kind)
}

func TestAVoteAboutCardsNotYetShownIsRefused(t *testing.T) {
	p := newParty(t, players(0), "", 1)
	me := p.tables[0]
	p.do(me, engine.Action{Verb: engine.DoStart})
	for i := 0; me.Snapshot(p.now).View.Phase != engine.Playing; i++ {
		require.Less(t, i, 100)
		me.Flush(p.now)
	}
	p.do(me, engine.Action{Verb: engine.DoNoSet})
	assert.Equal(t, []string{"the cards have just changed: look at them, and vote again"}, me.Snapshot(p.now).Refusals)
}

func TestAHandicapLetsASlowerClaimWin(t *testing.T) {
	p := newParty(t, players(0), "", 2)
	expert, child := p.tables[0], p.tables[1]
	p.do(expert, engine.Action{Verb: engine.DoHandicap, Target: 0, Delay: 3 * time.Second})
	p.do(expert, engine.Action{Verb: engine.DoStart})
	claim := engine.Action{Verb: engine.DoClaim, Cards: p.until(expert, withSet).View.Claims()[0]}
	p.do(expert, claim)
	p.until(expert, after(p, 2*time.Second))
	p.do(child, claim)
	s := p.until(expert, after(p, 2*time.Second))
	assert.Equal(t, []int{0, 1}, []int{s.View.Seats[0].Score, s.View.Seats[1].Score})
}

func TestACallRunsOutWithNobodyMoving(t *testing.T) {
	p := newParty(t, players(2), "", 2)
	p.until(p.tables[1], withSet)
	p.do(p.tables[1], engine.Action{Verb: engine.DoCall})
	called := p.now
	p.until(p.tables[0], func(s Snapshot) bool { return s.View.Seats[1].Score == -1 })
	assert.InDelta(t, 4*time.Second, p.now-called, float64(50*time.Millisecond))
}

func TestATableWithNoRoomTurnsAGuestAwayButNotASpectator(t *testing.T) {
	rules := players(2)
	rules.Mode, rules.OpenHands = engine.Tactical, true
	p := newParty(t, rules, "", 2)
	s := p.until(p.join("", false), func(s Snapshot) bool { return s.Err != nil })
	assert.False(t, s.Ready)

	watcher := p.join("", true)
	s = p.until(watcher, func(s Snapshot) bool { return s.Ready })
	assert.Equal(t, engine.NoSeat, s.View.You)
	p.do(watcher, engine.Action{Verb: engine.DoCall})
	assert.Contains(t, watcher.Snapshot(p.now).Refusals[0], "watching")
}

func TestWithNoMajorityAPlayerEndsTheGameAndKeepsItsScores(t *testing.T) {
	p := newParty(t, players(2), "", 2)
	me := p.tables[0]
	p.do(me, engine.Action{Verb: engine.DoClaim, Cards: p.until(me, withSet).View.Claims()[0]})
	p.until(me, func(s Snapshot) bool { return s.View.Seats[0].Score == 1 })
	p.down[p.tables[1]] = true
	s := p.until(me, func(s Snapshot) bool { return s.View.Phase == engine.Paused })
	assert.Equal(t, []int{1}, s.Link.Waiting)

	me.Do(p.now, Intent{EndHere: true})
	s = p.until(me, func(s Snapshot) bool { return s.Link.Sealed == 1 })
	assert.Equal(t, game.Away, s.View.Seats[1].Status)
	result := replayed(t, transcriptOf(t, me))
	assert.True(t, result.Result.Early)
	assert.Equal(t, 1, result.Seats[0].Score)
}

func TestTheTableSeesLabFaultsAndBots(t *testing.T) {
	p := newParty(t, players(0), "", 1, engine.Easy)
	p.join(engine.Hard, false).Do(p.now, Intent{Lab: &driver.Faults{Delay: 100 * time.Millisecond, Loss: 5}})
	s := p.until(p.tables[0], func(s Snapshot) bool { return len(s.View.Seats) == 3 && s.View.Seats[2].Note != "" })
	assert.Equal(t, "delay 100ms, loss 5%", s.View.Seats[2].Note)
	assert.Equal(t, []engine.Level{"", engine.Easy, engine.Hard}, []engine.Level{s.View.Seats[0].Bot, s.View.Seats[1].Bot, s.View.Seats[2].Bot})
}

func after(p *party, wait time.Duration) func(Snapshot) bool {
	then := p.now + wait
	return func(Snapshot) bool { return p.now >= then }
}

func sealed(games int) func(Snapshot) bool {
	return func(s Snapshot) bool { return s.Link.Sealed == games }
}

func TestOneTablePlaysEveryWayInTurn(t *testing.T) {
	p := newParty(t, players(0), engine.Instant, 2)
	ways := engine.Ways()
	for i, w := range ways {
		changes := w.Changes()
		changes["pace"] = "0s"
		p.do(p.tables[i%2], engine.Action{Verb: engine.DoRules, Rules: changes})
		p.until(p.tables[0], func(s Snapshot) bool { return s.View.Next.Way().ID == w.ID })
		p.do(p.tables[0], engine.Action{Verb: engine.DoStart})
		s := p.until(p.tables[1], sealed(i+1))
		require.False(t, s.View.Result.Early, w.Name)
		require.NotEmpty(t, s.View.Result.Winners, w.Name)
	}
	games := replayed(t, transcriptOf(t, p.tables[1])).Games
	require.Len(t, games, len(ways))
	for i, w := range ways {
		assert.Equal(t, w.Name, games[i].Way)
	}
}

func tacticalParty(t *testing.T, peers int) *party {
	rules := players(peers)
	rules.Mode, rules.Mini, rules.Pace, rules.IdleTime = engine.Tactical, true, 0, 5*time.Second
	p := newParty(t, rules, "", peers)
	p.until(p.tables[0], func(s Snapshot) bool { return s.View.Turn == 1 && s.View.Phase == engine.Playing })
	return p
}

func TestAnIntentThatIsRefusedStillEndsTheSkipping(t *testing.T) {
	p := tacticalParty(t, 2)
	idler := p.tables[1]
	p.until(idler, func(s Snapshot) bool { return s.View.Seats[1].Skipped && s.View.Turn == 0 })
	p.do(idler, engine.Action{Verb: engine.DoPass})
	s := p.until(idler, func(s Snapshot) bool { return len(s.Pending) == 0 })
	assert.Len(t, s.Refusals, 1)
	assert.False(t, s.View.Seats[1].Skipped)
}

func TestALatecomerWhoStaysIsSeatedAndOneWhoIsRefusedIsNot(t *testing.T) {
	p := tacticalParty(t, 2)
	refused := p.join("", false)
	require.ErrorIs(t, p.until(refused, func(s Snapshot) bool { return s.Err != nil }).Err, engine.ErrUnderWay)
	p.until(refused, after(p, time.Second)) // as long as a person might take to read that
	p.down[refused] = true

	cfg := p.config("p4")
	cfg.Stay = true
	late, err := Game(Options{}).Join(cfg, p.tables[0].Link.ID, keyOf(p.tables[0]), false)
	require.NoError(t, err)
	p.tables = append(p.tables, late)
	s := p.until(late, func(s Snapshot) bool { return s.Ready })
	assert.True(t, s.Queued && s.Watching)
	p.until(late, after(p, time.Second))

	for _, player := range p.tables[:2] {
		p.do(player, engine.Action{Verb: engine.DoEnd})
	}
	p.until(p.tables[1], func(s Snapshot) bool { return s.View.Phase == engine.Over })
	p.until(p.tables[0], func(s Snapshot) bool { return s.View.Phase == engine.Over })
	p.down[late] = true // its link is slower than the rematch
	for _, player := range p.tables[:2] {
		p.do(player, engine.Action{Verb: engine.DoRematch})
	}
	p.until(late, after(p, 200*time.Millisecond))
	p.down[late] = false
	s = p.until(late, func(s Snapshot) bool { return !s.Queued || s.View.Game > 1 })
	require.False(t, s.Watching)
	require.Len(t, s.View.Seats, 3)
	assert.Equal(t, "p4", s.View.Seats[s.View.You].Name)
}

func TestAPlayerWhoQuitTacticalReturnsToTheirHand(t *testing.T) {
	p := tacticalParty(t, 3)
	was := p.until(p.tables[2], func(s Snapshot) bool { return len(s.View.Seats[2].Hand) == 4 }).View.Seats[2].Hand
	p.tables[2].Leave(p.now)
	p.until(p.tables[2], func(s Snapshot) bool { return s.Link.Gone })
	require.Equal(t, game.Left, p.tables[0].Snapshot(p.now).View.Seats[2].Status)
	back, err := Game(Options{}).Resume(p.config("p3"))
	require.NoError(t, err)
	p.tables[2] = back
	s := p.until(back, func(s Snapshot) bool { return s.Ready || s.Err != nil })
	require.NoError(t, s.Err)
	assert.Equal(t, []int{2, 3}, []int{s.View.You, len(s.View.Seats)})
	assert.Equal(t, game.Present, s.View.Seats[2].Status)
	assert.Nil(t, s.View.Result, "the game goes on")
	assert.Equal(t, was, s.View.Seats[2].Hand)
}

func transcriptOf(t testing.TB, table *Table) []byte {
	var out bytes.Buffer
	require.NoError(t, table.Transcript(&out, time.Unix(1_800_000_000, 0)))
	return out.Bytes()
}

func replayed(t *testing.T, transcript []byte) (last engine.View) {
	_, err := Replay(transcript, func(f Frame) { last = f.Match.View(engine.NoSeat, nil) })
	require.NoError(t, err)
	return last
}
