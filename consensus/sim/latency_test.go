package sim

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

const roundTrip = 20 * time.Millisecond

// claims times each claim, in simulated round trips, until the last peer has the
// verdict. That is the protocol's own cost, with no CPU or disk in it.
func claims(t testing.TB, peers int, loss float64, count int) (trips []float64, packets []int, epochs uint64) {
	w := seatSet(t, peers)
	w.net.delay = roundTrip / 2
	rest := func(d time.Duration) { w.runUntil(w.now+d, func() bool { return false }) }
	rest(5 * time.Second)
	w.net.loss = loss
	first := w.nodes[0].snapshot().Link.Epoch
	for i := 0; len(trips) < count; i++ {
		require.Less(t, i, 2*count)
		n := w.nodes[i%peers]
		before := n.snapshot()
		if sets := before.View.Claims(); len(sets) > 0 {
			began, sent := w.now, w.net.packets
			n.act(engine.Action{Verb: engine.DoClaim, Cards: sets[0]})
			w.runUntil(w.now+time.Minute, func() bool {
				return !slices.ContainsFunc(w.nodes, func(n *node) bool { return n.last.Number <= before.Link.Step })
			})
			trips = append(trips, float64(w.now-began)/float64(roundTrip))
			rest(3 * roundTrip)
			packets = append(packets, w.net.packets-sent)
		}
		rest(time.Second)
	}
	require.NoError(t, w.failure)
	slices.Sort(trips)
	slices.Sort(packets)
	return trips, packets, w.nodes[0].snapshot().Link.Epoch - first
}

func TestAVerdictTakesOneRoundTripAndADealThreePacketsAPair(t *testing.T) {
	trips, packets, _ := claims(t, 6, 0, 20)
	assert.Less(t, trips[len(trips)-1], 1.3)
	assert.Less(t, packets[len(packets)/2], 6*5*3*5/4)
}

func TestLossSlowsAVerdictButSendsNobodyAway(t *testing.T) {
	trips, _, epochs := claims(t, 5, 0.2, 40)
	assert.Less(t, trips[len(trips)/2], 8.0)
	assert.Zero(t, epochs)
}

func BenchmarkRepair(b *testing.B) {
	for _, loss := range []float64{0, 0.1, 0.2} {
		b.Run(fmt.Sprintf("%.0f%% loss", 100*loss), func(b *testing.B) {
			for b.Loop() {
				trips, packets, _ := claims(b, 8, loss, 200)
				b.ReportMetric(trips[len(trips)/2], "trips/median")
				b.ReportMetric(trips[len(trips)*95/100], "trips/95th")
				b.ReportMetric(float64(packets[len(packets)/2]), "packets")
			}
		})
	}
}
