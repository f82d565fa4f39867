package deal

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"lanset/engine/game"
)

// runDeal has every peer answer a request and look at its cards. each runs one
// step for all the peers, and a round's events are final when it returns.
func runDeal(b *testing.B, peers []*Dealer, r game.Request, each func(n int, step func(peer int))) {
	final := []entry{{Request: &r}}
	written, done := make([][]entry, len(peers)), make([]bool, len(peers))
	for len(final) > 0 {
		each(len(peers), func(self int) {
			d := peers[self]
			for _, e := range final {
				_, _ = e.play(d, self)
				if out, ok := d.Take(); ok {
					done[self] = !out.Lost
					for _, draw := range r.Draws {
						if _, ok := d.Peek(draw.Position); ok != (draw.Holder == self) {
							done[self] = false
						}
					}
				}
			}
			written[self] = nil
			for _, body := range d.Due() {
				written[self] = append(written[self], entry{Author: self, Body: body})
			}
		})
		final = slices.Concat(written...)
	}
	require.NotContains(b, done, false)
}

func inTurn(n int, step func(int)) {
	for peer := range n {
		step(peer)
	}
}

func atOnce(n int, step func(int)) {
	var group sync.WaitGroup
	for peer := range n {
		group.Go(func() { step(peer) })
	}
	group.Wait()
}

func reportPerPeer(b *testing.B, peers int) {
	b.ReportMetric(1000*b.Elapsed().Seconds()/float64(b.N*peers), "ms/peer")
}

// BenchmarkEightHands is the time from a new table to five cards in each of
// eight hands, with all eight peers on this machine and no network.
func BenchmarkEightHands(b *testing.B) {
	for b.Loop() {
		runDeal(b, newTable(b, 8, 1).peers, game.Request{Deck: 1, Size: 81, Sealed: true, Draws: hands(8, 5)}, atOnce)
	}
}

// BenchmarkPrivateDraw is one card into one of eight hands.
func BenchmarkPrivateDraw(b *testing.B) {
	peers, r, position := newTable(b, 8, 1).peers, game.Request{Size: 81, Sealed: true}, 0
	for b.Loop() {
		if position == 0 {
			b.StopTimer()
			r.Deck, r.Draws = r.Deck+1, nil
			runDeal(b, peers, r, atOnce)
			b.StartTimer()
		}
		r.Draws = draws(position%8, position, position+1)
		runDeal(b, peers, r, inTurn)
		position = (position + 1) % 81
	}
	reportPerPeer(b, 8)
}

func BenchmarkFaceUpDeal(b *testing.B) {
	for _, n := range []int{4, 32} {
		b.Run(fmt.Sprint(n, "peers"), func(b *testing.B) {
			peers, deck := newTable(b, n, 1).peers, 0
			for b.Loop() {
				deck++
				runDeal(b, peers, faceUp(deck, 0, 3), inTurn)
			}
			reportPerPeer(b, n)
		})
	}
}
