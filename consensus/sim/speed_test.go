package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

// deal has a node claim a set, and returns how long and how many packets it took until
// every screen had new cards.
func (p *party) deal(t testing.TB, n *node) (took time.Duration, packets int) {
	w, view := p.w, n.snapshot().View
	began, sent := w.now, w.net.packets
	n.act(engine.Action{Verb: engine.DoClaim, Cards: view.Claims()[0]})
	w.runUntil(w.now+time.Minute, func() bool { return !slices.ContainsFunc(w.nodes, func(n *node) bool { return n.race <= view.Race }) })
	require.NoError(t, w.failure)
	return w.now - began, w.net.packets - sent
}

func TestNewCardsTakeThreeHops(t *testing.T) {
	p := partyOf(t, 4)
	p.w.net.jitter = 0
	took, _ := p.deal(t, p.w.nodes[1])
	assert.Less(t, took, p.w.net.delay*7/2)
}

func TestABigTableSendsBundlesAndOutlivesItsHub(t *testing.T) {
	const peers = 14
	p := partyOf(t, peers)
	_, packets := p.deal(t, p.w.nodes[1])
	assert.Less(t, packets, peers*(peers-1), "fewer than one between each pair")

	p.rest(time.Second)
	hub := p.w.nodes[0].snapshot().Link
	p.w.byKey[hub.Peers[hub.Epoch%peers].Key].kill()
	p.w.nodes = slices.DeleteFunc(p.w.nodes, func(n *node) bool { return !n.running() })
	p.w.net.loss = 0.1
	took, _ := p.deal(t, p.w.nodes[1])
	assert.Less(t, took, 4*time.Second)
	assert.Equal(t, 1, p.w.checks.awayMarks)
}

func TestLinksRevealedForAClaimThatACallBeatsAreReplacedAndTold(t *testing.T) {
	p := partyOf(t, 3)
	caller, claimant := p.w.nodes[0], p.w.nodes[1]
	caller.distance = 100 * time.Millisecond
	var log strings.Builder
	p.w.log = &log
	before := claimant.snapshot()
	caller.act(engine.Action{Verb: engine.DoCall})
	p.rest(50 * time.Millisecond)
	claimant.act(engine.Action{Verb: engine.DoClaim, Cards: before.View.Claims()[0]})
	p.rest(2 * time.Second)

	after := claimant.snapshot()
	assert.Equal(t, before.Link.Epoch+1, after.Link.Epoch)
	assert.Contains(t, log.String(), caller.name+" made a move that crossed a claim")
	p.deal(t, caller)
	assert.Greater(t, claimant.race, before.View.Race)
}

// A claim travels ahead of its author's sync. Whenever the power fails, at one machine or
// at all, the world's checks find that nothing that was shown is taken back.
func TestAPowerCutDuringAClaimLosesNothingThatWasShown(t *testing.T) {
	for cut := range 16 {
		p, err := newParty(engine.Classic, uint64(cut), 3)
		require.NoError(t, err)
		w, claimant := p.w, p.w.nodes[1]
		claimant.disk.dying = cut < 4
		claimant.act(engine.Action{Verb: engine.DoClaim, Cards: claimant.snapshot().View.Claims()[0]})
		p.rest(time.Duration(cut) * 1500 * time.Microsecond)
		shown := slices.MaxFunc(w.nodes, func(a, b *node) int { return a.last.Number - b.last.Number }).last.Number
		for _, n := range w.nodes {
			if n.running() && cut%2 == 1 {
				w.crash(n, 100*time.Millisecond)
			}
		}
		p.rest(5 * time.Second)
		require.NoError(t, w.failure)
		for _, n := range w.nodes {
			assert.Greater(t, n.last.Number, shown-1)
			assert.False(t, n.snapshot().Link.Frozen)
		}
	}
}

func BenchmarkPackets(b *testing.B) {
	for _, peers := range []int{8, 12, 16, 32} {
		b.Run(fmt.Sprint(peers, " peers"), func(b *testing.B) {
			for b.Loop() {
				p, err := newParty(engine.Classic, 1, peers)
				require.NoError(b, err)
				took, packets := p.deal(b, p.w.nodes[1])
				b.ReportMetric(float64(packets), "packets")
				b.ReportMetric(float64(took)/float64(2*p.w.net.delay), "trips")
			}
		})
	}
}
