package sim

import (
	"crypto/sha256"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
)

// serving is a peer that serves pages.
type serving struct {
	*setPlayer
	phones  []*phone
	version uint64
}

func (s *serving) Flush(now time.Duration) ([]consensus.Packet, time.Duration) {
	packets, wake := s.setPlayer.Flush(now)
	if s.version != s.Version() && len(s.phones) > 0 {
		s.version = s.Version()
		snapshot := s.snapshot()
		for _, p := range s.phones {
			s.n.w.after(p.distance, func() { p.receive(snapshot) })
		}
	}
	return packets, wake
}

// phone does what the page does, at a distance from its peer.
type phone struct {
	peer     *serving
	page     int
	distance time.Duration // each way
	timed    bool          // false for a plain relay, which leaves the stamp to its peer
	onShown  func(engine.View)

	race  int
	zero  time.Duration
	asked consensus.Time
}

func (p *phone) send(intent table.GuestIntent, action *engine.Action) {
	if intent.Page = p.page; p.timed {
		intent.At = consensus.Time{Race: p.race, Tick: p.peer.n.w.now - p.zero}
	}
	p.peer.n.w.after(p.distance, func() { p.peer.do(table.Intent{Guest: &intent, Action: action}) })
}

func (p *phone) receive(whole table.Snapshot) {
	w := p.peer.n.w
	s, guest, _ := whole.ForPage(p.page)
	if s.View.Race > p.race {
		p.race, p.zero = s.View.Race, w.now
		p.onShown(s.View)
	}
	if guest.Asked && s.Ask != p.asked {
		var wait time.Duration
		if p.asked = s.Ask; s.Ask.Race == p.race {
			wait = max(0, p.zero+s.Ask.Tick-w.now)
		}
		w.after(wait, func() { p.send(table.GuestIntent{Step: table.Passed}, nil) })
	}
}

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
	w.game = &setGame{w: w, rules: rules}
	require.NoError(t, w.seat(3))
	var peers []*serving
	for _, n := range w.nodes {
		peers = append(peers, &serving{setPlayer: n.program.(*setPlayer)})
		n.program = peers[len(peers)-1]
	}
	judge := peers[2]
	seated := func(n int) func() bool { return func() bool { return len(judge.snapshot().View.Seats) == n } }
	w.runUntil(time.Minute, seated(3))
	judge.act(engine.Action{Verb: engine.DoGuests, On: true})

	var names [2]string
	seats := 3
	for i, r := range racers {
		peer := peers[r.peer]
		react := func(view engine.View, claim func(engine.Action)) {
			if claims := view.Claims(); view.Phase == engine.Playing && len(claims) > 0 {
				w.after(reaction+time.Duration((view.Race+i)%2)*margin, func() { claim(engine.Action{Verb: engine.DoClaim, Cards: claims[0]}) })
			}
		}
		if names[i] = peer.n.name; r.guest == 0 {
			peer.n.onShown = func() { react(peer.snapshot().View, peer.act) }
			continue
		}
		p := &phone{peer: peer, page: i, distance: r.guest, timed: timed}
		p.onShown = func(view engine.View) { react(view, func(a engine.Action) { p.send(table.GuestIntent{}, &a) }) }
		names[i], peer.phones, seats = []string{"g1", "g2"}[i], append(peer.phones, p), seats+1
		p.send(table.GuestIntent{Step: table.Sit, Name: names[i], Commit: sha256.Sum256([]byte(names[i])), Timed: timed}, nil)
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
	judge.act(engine.Action{Verb: engine.DoStart})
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
