package sim

import (
	"crypto/sha256"
	"fmt"
	"time"

	"lanset/consensus/driver"
	"lanset/engine/game"
)

// snap is the game that scenarios play: Set with the looking taken out. Cards are
// dealt one at a time, and the first to claim each takes it.
type snap struct {
	game.Base
	wanted int // peers, before the first card
	dealt  []int
	takers []int // by card
	peers  int
}

const snapDeck = 81

// playSnap installs Snap, which begins once so many peers are seated.
func (w *world) playSnap(peers int) {
	begin := func([]byte) (game.Machine, error) { return &snap{wanted: peers}, nil }
	Game{New: begin}.install(w)
	w.snap, w.claims = true, &claimWatcher{w: w, counters: map[*node]int{}, trips: map[link]time.Duration{}}
}

// cards is the state of Snap at a node that is running, or nil while it joins.
func (n *node) cards() *snap {
	cards, _ := n.toolkit().snapshot().View.Machine.(*snap)
	return cards
}

// claim goes for the card of Snap, and returns why that was refused, if it was.
func (n *node) claim() (refusal string) {
	p := n.toolkit()
	before := p.snapshot().RefusalCount
	p.act(driver.Move{Body: []byte("claim")})
	if s := p.snapshot(); s.RefusalCount > before {
		return s.Refusals[len(s.Refusals)-1]
	}
	return ""
}

func (s *snap) onShow() bool { return len(s.dealt) > len(s.takers) }

func (s *snap) Roster(peers []game.Peer, _ time.Duration) { s.peers = len(peers) }

func (s *snap) Apply(move game.Move) {
	if len(move.Body) > 0 && s.onShow() && move.Race == s.Race() {
		s.takers = append(s.takers, move.Peer)
	}
}

func (s *snap) Want() (game.Request, bool) {
	next := []game.Draw{{Position: len(s.dealt), Holder: game.Everyone}}
	return game.Request{Deck: 1, Size: snapDeck, Draws: next},
		s.peers >= s.wanted && !s.onShow() && len(s.dealt) < snapDeck
}

func (s *snap) Deal(faces []int, _ time.Duration) { s.dealt = append(s.dealt, faces...) }
func (s *snap) Race() int                         { return len(s.dealt) }
func (s *snap) Room() int                         { return MaxPeers - s.peers }
func (s *snap) Finished() int                     { return len(s.takers) / snapDeck }
func (s *snap) Hash() [32]byte                    { return sha256.Sum256(fmt.Append(nil, *s)) }
