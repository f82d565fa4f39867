package sim

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/game"
)

func partyOf(t *testing.T, peers int) *party {
	p, err := newParty(engine.Classic, 1, peers)
	require.NoError(t, err)
	return p
}

func (p *party) mustPlay(t *testing.T, races int) PartyReport {
	report, err := p.play(races)
	require.NoError(t, err)
	return report
}

func (p *party) rest(d time.Duration) { p.w.runUntil(p.w.now+d, func() bool { return false }) }

// blackout cuts a node off from now on, for some time.
func (p *party) blackout(n *node, length time.Duration) {
	p.w.after(length, p.w.part([]*node{n}, p.w.nodes))
}

// until returns how long it took.
func (p *party) until(t *testing.T, done func() bool) time.Duration {
	began := p.w.now
	for ; !done(); p.rest(5 * time.Millisecond) {
		require.NoError(t, p.w.failure)
		require.Less(t, p.w.now-began, time.Minute)
	}
	return p.w.now - began
}

func (n *node) sees(other *node) game.Status {
	peers := n.snapshot().Link.Peers
	return peers[slices.IndexFunc(peers, func(p consensus.PeerInfo) bool { return p.Key == other.key })].Status
}

func (n *node) verdicts() (kinds []engine.Kind) {
	for _, news := range n.snapshot().News {
		if news.Kind != engine.Notice {
			kinds = append(kinds, news.Kind)
		}
	}
	return kinds
}

func TestAPlayerIsBackSoonAfterEveryBlackoutAndIsToldWhy(t *testing.T) {
	p := partyOf(t, 3)
	n, other := p.w.nodes[2], p.w.nodes[0]
	for range 5 {
		p.blackout(n, 4*time.Second)
		p.rest(1200 * time.Millisecond)
		assert.Equal(t, consensus.NoLink, n.snapshot().Link.Trouble)
		p.rest(1800 * time.Millisecond)
		assert.Equal(t, game.Away, other.sees(n))
		assert.Empty(t, other.snapshot().Link.Trouble)
		p.rest(time.Second)
		took := p.until(t, func() bool { return other.sees(n) == game.Present && n.snapshot().Link.Trouble == "" })
		assert.Less(t, took, 500*time.Millisecond)
		p.rest(2*time.Second - took)
	}
	assert.Equal(t, 5, p.w.checks.awayMarks, "nobody else went away")
}

func TestALostLinkDuringACallCostsNoPenalty(t *testing.T) {
	for _, peers := range []int{2, 3} {
		// The call lasts 4 s. However near its end the link is lost, the claim was in time.
		for lost := 3400 * time.Millisecond; lost < 4*time.Second; lost += 140 * time.Millisecond {
			p, outage := partyOf(t, peers), 2*time.Second+(lost-3400*time.Millisecond)*5
			caller := p.w.nodes[1]
			view := caller.snapshot().View
			caller.act(engine.Action{Verb: engine.DoCall})
			p.w.after(min(lost+300*time.Millisecond, view.Rules.CallTime-10*time.Millisecond), func() {
				caller.act(engine.Action{Verb: engine.DoClaim, Cards: view.Claims()[0]})
			})
			p.rest(lost)
			p.blackout(caller, outage)
			p.rest(outage + 3*time.Second)
			assert.Equal(t, []engine.Kind{engine.Won}, p.w.nodes[0].verdicts(), "%d peers, lost at %v", peers, lost)
		}
	}
}

func TestALostLinkDuringACallKillsNobodyInTactical(t *testing.T) {
	var p *party
	i := -1
	for seed := uint64(1); i < 0; seed++ { // until somebody is dealt a set
		var err error
		p, err = newParty(engine.Tactical, seed, 3)
		require.NoError(t, err)
		i = slices.IndexFunc(p.w.nodes, func(n *node) bool { return len(n.snapshot().View.Claims()) > 0 })
	}
	caller := p.w.nodes[i]
	claim := engine.Action{Verb: engine.DoClaim, Cards: caller.snapshot().View.Claims()[0]}
	caller.act(engine.Action{Verb: engine.DoCall})
	p.rest(3400 * time.Millisecond)
	p.blackout(caller, 2*time.Second)
	p.rest(300 * time.Millisecond)
	caller.act(claim)
	p.rest(5 * time.Second)
	assert.Equal(t, []engine.Kind{engine.Won}, caller.verdicts())
}

func TestACallerWhoseLinkGoesAtATableOfTwoGetsTheRestOfTheCallForFree(t *testing.T) {
	for _, mode := range []engine.Mode{engine.Classic, engine.Tactical} {
		p, err := newParty(mode, 1, 2)
		require.NoError(t, err)
		caller := p.w.nodes[1]
		caller.act(engine.Action{Verb: engine.DoCall})
		p.rest(2500 * time.Millisecond)
		p.blackout(caller, 6*time.Second)
		p.rest(7300 * time.Millisecond)
		assert.Equal(t, caller.snapshot().View.You, caller.snapshot().View.Caller, mode)
		p.rest(2 * time.Second)
		assert.Equal(t, engine.NoSeat, caller.snapshot().View.Caller, mode)
		assert.Empty(t, caller.verdicts(), mode)
	}
}

func TestACallOnAGoodLinkStillRunsOut(t *testing.T) {
	p := partyOf(t, 3)
	p.w.nodes[1].act(engine.Action{Verb: engine.DoCall})
	p.rest(engine.DefaultRules().CallTime + 100*time.Millisecond)
	assert.Equal(t, []engine.Kind{engine.Timeout}, p.w.nodes[0].verdicts())
}

func TestASlowLinkIsPresentAndFair(t *testing.T) {
	for _, oneWay := range []time.Duration{600 * time.Millisecond, time.Second} {
		p := partyOf(t, 4)
		p.w.nodes[2].distance = oneWay - p.w.net.delay
		p.rest(15 * time.Second)
		report := p.mustPlay(t, 30) // the end of a round is among them
		assert.Zero(t, report.AwayMarks+report.Unfair+report.VoidClaims, "%v each way: %v", oneWay, report)
	}
}

func TestAScreenThatIsUpToASecondLateIsFair(t *testing.T) {
	p := partyOf(t, 3)
	p.w.nodes[1].lag = time.Second
	report := p.mustPlay(t, 45)
	assert.Zero(t, report.AwayMarks+report.Unfair, "%v", report)
}

func TestAClaimMadeJustBeforeABlinkIsSentAgainWithItsOwnReactionTime(t *testing.T) {
	p := partyOf(t, 4)
	n := p.w.nodes[1]
	claim := func() { n.act(engine.Action{Verb: engine.DoClaim, Cards: n.snapshot().View.Claims()[0]}) }
	claim()
	n.onShown = func() {
		n.onShown = nil
		p.w.after(time.Second, func() { p.blackout(n, 3*time.Second); claim() })
	}
	p.rest(3500 * time.Millisecond)
	assert.Len(t, n.snapshot().Pending, 1)
	p.rest(2 * time.Second)
	news := slices.DeleteFunc(p.w.nodes[0].snapshot().News, func(news engine.News) bool { return news.Kind != engine.Won })
	require.Len(t, news, 2)
	assert.Equal(t, time.Second, news[1].Reaction)
	assert.Empty(t, n.snapshot().Refusals)
}

func TestAClaimWhoseCardsWentDuringABlinkCostsNothing(t *testing.T) {
	p := partyOf(t, 3)
	n, rival := p.w.nodes[1], p.w.nodes[0]
	claim := engine.Action{Verb: engine.DoClaim, Cards: n.snapshot().View.Claims()[0]}
	p.blackout(n, 4*time.Second)
	n.act(claim)
	rival.act(claim)
	p.rest(6 * time.Second)
	s := n.snapshot()
	assert.Empty(t, s.Pending)
	assert.Zero(t, s.View.Seats[s.View.You].Score)
	assert.Equal(t, []string{"your claim did not reach the table, and does not count"}, s.Refusals)
}

// In each race a fourth player joins, leaves or dies. The epoch changes at every moment
// from well before the two claims until after them.
func TestTheFasterEyeWinsAcrossAnEpochChange(t *testing.T) {
	for name, lead := range map[string]time.Duration{"joins": 150 * time.Millisecond, "leaves": 50 * time.Millisecond, "dies": 650 * time.Millisecond} {
		for i := range 20 {
			p, err := newParty(engine.Classic, uint64(i), 4)
			require.NoError(t, err)
			w := p.w
			w.net.jitter, p.margin = 20*time.Millisecond, 2*time.Millisecond
			epoch := w.nodes[0].snapshot().Link.Epoch
			p.onRace = func(race int) {
				p.onRace = nil
				other := w.nodes[(race+2)%4]
				w.after(partyReaction-lead+lead*time.Duration(i)/20, map[string]func(){
					"joins":  func() { w.machine().join(other, false) },
					"leaves": other.leave,
					"dies":   other.kill,
				}[name])
			}
			report := p.mustPlay(t, 2)
			assert.Zero(t, report.Unfair+report.VoidClaims, "%s, %d: %v", name, i, report)
			assert.True(t, slices.ContainsFunc(w.nodes, func(n *node) bool { return n.running() && n.snapshot().Link.Epoch > epoch }))
		}
	}
}

func TestADeadMachineStallsAQuietTableBriefly(t *testing.T) {
	for phase := time.Duration(0); phase < 250*time.Millisecond; phase += 40 * time.Millisecond {
		p := partyOf(t, 4)
		p.rest(phase)
		dead := p.w.nodes[2]
		dead.kill()
		assert.Less(t, p.until(t, func() bool { return p.w.nodes[0].sees(dead) == game.Away }), 2500*time.Millisecond)
	}
}

func TestADeathDuringAClaimStallsATableOfAnySizeBriefly(t *testing.T) {
	for _, peers := range []int{8, 12, 20, 32} {
		for _, pastHub := range []int{0, 3} {
			p := partyOf(t, peers)
			dead := (int(p.w.nodes[0].snapshot().Link.Epoch) + pastHub) % peers
			i := slices.IndexFunc(p.w.nodes, func(n *node) bool { return n.snapshot().Link.Self == dead })
			n := p.w.nodes[(i+2)%peers]
			before := n.snapshot().View
			p.w.nodes[i].kill()
			n.act(engine.Play(engine.DoClaim, before.Claims()[0]...))
			stall := p.until(t, func() bool { return n.snapshot().View.Race > before.Race })
			assert.Less(t, stall, 2500*time.Millisecond, "%d peers, %d past the hub", peers, pastHub)
			assert.Equal(t, 1, p.w.checks.awayMarks)
		}
	}
}

func TestNobodyIsMarkedAwayUnderSteadyLoss(t *testing.T) {
	for _, peers := range []int{2, 5} {
		report, err := Party(1, peers, WiFi{Loss: 0.3}, 40)
		require.NoError(t, err)
		assert.Zero(t, report.AwayMarks+report.VoidClaims, "%v", report)
	}
}

func BenchmarkWiFi(b *testing.B) {
	for _, wifi := range WiFis() {
		b.Run(wifi.Name, func(b *testing.B) {
			for b.Loop() {
				report, err := Party(1, 12, wifi, 100)
				require.NoError(b, err)
				for unit, value := range map[string]int{
					"ms/median-stall": int(report.MedianStall.Milliseconds()), "ms/worst-stall": int(report.WorstStall.Milliseconds()),
					"away-marks": report.AwayMarks, "void-claims": report.VoidClaims, "unfair-races": report.Unfair,
				} {
					b.ReportMetric(float64(value), unit)
				}
			}
		})
	}
}

func TestAPlayerWhoJoinsOverASlowLinkStaysPresent(t *testing.T) {
	p := partyOf(t, 3)
	late := p.w.machine().join(p.w.nodes[0], false)
	late.distance = time.Second - p.w.net.delay
	p.rest(20 * time.Second)
	assert.Equal(t, game.Present, p.w.nodes[0].sees(late))
	assert.Zero(t, p.w.checks.awayMarks)
}
