package sim

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
)

// A racer is a laptop's player, or a guest at some distance from that laptop.
type racer struct {
	peer  int
	guest time.Duration
}

const far, near = 100 * time.Millisecond, 2 * time.Millisecond

var matches = []struct {
	name   string
	racers [2]racer
}{
	{"a far guest and its own laptop", [2]racer{{0, far}, {0, 0}}},
	{"a far guest and another laptop", [2]racer{{0, far}, {1, 0}}},
	{"guests of two laptops", [2]racer{{0, far}, {1, near}}},
	{"guests of one laptop", [2]racer{{0, far}, {0, near}}},
}

// guestRaces has two racers go for the same set, each in turn faster by 5 ms. It
// returns how often the faster won.
func guestRaces(t testing.TB, racers [2]racer, timed bool, races int) (won int) {
	const reaction, margin = 700 * time.Millisecond, 5 * time.Millisecond
	w := newWorld(1, nil)
	rules := engine.DefaultRules()
	rules.AutoDeal, rules.Rounds = 0, 100
	var phones []*phone
	w.playSet(rules, "")
	w.onChange = func(n *node) {
		s := n.snapshot()
		for _, p := range phones {
			if p.laptop == n {
				p.push(s)
			}
		}
	}
	require.NoError(t, w.seat(3))
	judge := w.nodes[2].set()
	seated := func(n int) func() bool { return func() bool { return len(judge.snapshot().View.Seats) == n } }
	w.runUntil(time.Minute, seated(3))
	judge.n.act(engine.Action{Verb: engine.DoGuests, On: true})
	w.runUntil(time.Minute, func() bool { return w.nodes[0].snapshot().Invites && w.nodes[1].snapshot().Invites })

	var names [2]string
	seats := 3
	for i, r := range racers {
		peer := w.nodes[r.peer].set()
		react := func(view engine.View, claim func(engine.Action)) {
			if claims := view.Claims(); view.Phase == engine.Playing && len(claims) > 0 {
				w.after(reaction+time.Duration((view.Race+i)%2)*margin, func() { claim(engine.Action{Verb: engine.DoClaim, Cards: claims[0]}) })
			}
		}
		if names[i] = peer.n.name; r.guest == 0 {
			peer.n.onShown = func() { react(peer.snapshot().View, peer.n.act) }
			continue
		}
		names[i], seats = []string{"g1", "g2"}[i], seats+1
		p, race := &phone{w: w, name: names[i], typed: names[i], distance: r.guest, onLost: func() {}}, 0
		p.onShow = func(s table.Snapshot) {
			if s.View.Race > race {
				race = s.View.Race
				react(s.View, func(a engine.Action) {
					if timed {
						p.send(driver.GuestIntent{}, table.Intent{Action: &a})
						return
					}
					w.after(p.distance, func() { peer.do(table.Intent{Guest: &driver.GuestIntent{Page: p.page}, Action: &a}) })
				})
			}
		}
		phones = append(phones, p)
		p.sit(peer)
	}
	w.runUntil(time.Minute, seated(seats))

	read, run, race := judge.snapshot().NewsCount, 0, 0
	judge.n.onShown = func() {
		s := judge.snapshot()
		for _, news := range s.News[len(s.News)-(s.NewsCount-read):] {
			if news.Kind == engine.Won && run < races {
				if run++; news.Name == names[race%2] {
					won++
				}
			}
		}
		read, race = s.NewsCount, s.View.Race
	}
	judge.n.act(engine.Action{Verb: engine.DoStart})
	w.runUntil(2*time.Hour, func() bool { return run == races })
	require.NoError(t, w.failure)
	require.Equal(t, races, run)
	return won
}

func TestAGuestsRaceGoesToTheShorterReaction(t *testing.T) {
	const races = 40
	for _, m := range matches {
		assert.Equal(t, races, guestRaces(t, m.racers, true, races), m.name)
	}
	assert.Less(t, guestRaces(t, matches[0].racers, false, races), races*3/4, "a plain relay loses the guest's races")
}

func BenchmarkGuestRaces(b *testing.B) {
	const races = 1000
	run := func(name string, racers [2]racer, timed bool) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(100*float64(guestRaces(b, racers, timed, races))/races, "%won")
			}
		})
	}
	for _, m := range matches {
		run(m.name, m.racers, true)
	}
	run("a plain relay", matches[1].racers, false)
}
