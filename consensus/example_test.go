package consensus_test

import (
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
)

// snap is a whole game: five cards are turned up one by one, and whoever shouts
// first takes each.
type snap struct {
	turned int  // cards so far
	onShow bool // the latest has not been taken
	taken  []int
}

const snapCards = 5

func (s *snap) Roster(peers []game.Peer, _ time.Duration) {
	s.taken = append(s.taken, make([]int, len(peers)-len(s.taken))...)
}

func (s *snap) Apply(move game.Move) {
	if string(move.Body) == "snap" && s.onShow && move.Race == s.turned {
		s.taken[move.Peer]++
		s.onShow = false
	}
}

func (s *snap) Want() (game.Request, bool) {
	draw := game.Draw{Position: s.turned, Holder: game.Everyone}
	return game.Request{Deck: 1, Size: 52, Draws: []game.Draw{draw}}, len(s.taken) == 2 && !s.onShow && s.turned < snapCards
}

func (s *snap) Deal([]int, time.Duration) { s.turned, s.onShow = s.turned+1, true }

func (s *snap) Finished() int {
	if s.turned == snapCards && !s.onShow {
		return 1
	}
	return 0
}

func (s *snap) Race() int                       { return s.turned }
func (s *snap) Room() int                       { return 2 - len(s.taken) }
func (s *snap) Hash() [32]byte                  { return sha256.Sum256(fmt.Append(nil, *s)) }
func (s *snap) Deadline() (time.Duration, bool) { return 0, false }
func (s *snap) Expelled() []int                 { return nil }
func (s *snap) Abandon(time.Duration)           {}

// Two peers play Snap on a made-up clock. North reacts in 300 ms and south in
// 290 ms. South takes every card, though its packets are 40 ms slower.
func Example() {
	type player struct {
		*consensus.Replica
		game            *snap
		reaction, delay time.Duration
		seen            int
		shoutAt         time.Duration
	}
	north := &player{reaction: 300 * time.Millisecond, delay: time.Millisecond}
	south := &player{reaction: 290 * time.Millisecond, delay: 41 * time.Millisecond}

	folder, err := os.MkdirTemp("", "snap")
	must(err)
	defer os.RemoveAll(folder)
	var journals []*os.File
	config := func(p *player, name string) consensus.Config {
		journal, err := os.CreateTemp(folder, name)
		must(err)
		journals = append(journals, journal)
		// A real program takes Secret from crypto/rand.
		return consensus.Config{Name: name, Secret: sha256.Sum256([]byte(name)), Disk: journal,
			Game: func([]byte) (game.Machine, error) { p.game = &snap{}; return p.game, nil }}
	}
	north.Replica, err = consensus.Open(config(north, "north"), "snap", nil)
	must(err)
	opener := consensus.Key(north.Identity().Public().(ed25519.PublicKey))
	south.Replica, err = consensus.Join(config(south, "south"), north.Info().ID, opener, false)
	must(err)

	network := map[time.Duration][]func(){}
	for now := time.Duration(0); north.Info().Sealed == 0 && now < time.Minute; now += time.Millisecond {
		for _, deliver := range network[now] {
			deliver()
		}
		for _, pair := range [][2]*player{{north, south}, {south, north}} {
			p, other := pair[0], pair[1]
			if p.seen > 0 && now == p.shoutAt {
				must(p.Submit(now, []byte("snap"), nil))
			}
			packets, _ := p.Flush(now)
			for _, packet := range packets {
				at := now + p.delay
				network[at] = append(network[at], func() { other.Receive(at, packet.Data) })
			}
			if p.game != nil && p.game.Race() > p.seen {
				p.seen, p.shoutAt = p.game.Race(), now+p.reaction
				p.Shown(now, p.seen)
			}
		}
	}
	fmt.Println("north", north.game.taken[0], "south", north.game.taken[1])
	for _, journal := range journals {
		must(journal.Close())
	}
	// Output: north 0 south 5
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
