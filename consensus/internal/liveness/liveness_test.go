package liveness

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/timing"
	"lanset/engine/game"
)

// members is a table of four.
func members(away ...int) []Member {
	all := []Member{{Voter: true}, {Voter: true}, {Voter: true}, {Voter: true}}
	for _, peer := range away {
		all[peer].Status = game.Away
	}
	return all
}

// watcher is peer 0, woken only at its own deadlines.
type watcher struct {
	Detector
	now   time.Duration
	pings []Ping
}

func newWatcher() *watcher {
	w := &watcher{}
	w.Begin(0, 0, members())
	w.run(time.Second, nobody, Wait{})
	return w
}

const nobody, everyone = -1, -2

// run goes on until the alarm, or for some time, with all but one peer answering
// pings at once. It returns how long it ran.
func (w *watcher) run(limit time.Duration, dead int, wait Wait) time.Duration {
	began := w.now
	for ; w.now < began+limit; w.now = w.NextDeadline(w.now) {
		if w.now > 0 && dead != 3 && dead != everyone {
			w.Heard(w.now, 3) // which pings us
		}
		for _, ping := range w.Watch(w.now, [2]Wait{wait}) {
			if w.pings = append(w.pings, ping); ping.To != dead && dead != everyone {
				w.Heard(w.now, ping.To)
				w.Measure(w.now, ping.To, w.now)
			}
		}
		if w.Silent() || w.Stuck() {
			break
		}
	}
	return w.now - began
}

func TestASilentNeighbourIsTriedThroughAThirdPeerAndThenGivenUp(t *testing.T) {
	w := newWatcher()
	assert.InDelta(t, Patience, w.run(time.Minute, 1, Wait{}), float64(PingEvery))
	assert.True(t, w.Silent())
	assert.True(t, w.GivenUp(1))
	assert.Contains(t, w.pings, Ping{To: 1, Via: 2})
}

func TestMemberlistsHintIsCheckedAndNotBelieved(t *testing.T) {
	for suspect, given := range map[int]bool{2: false, 3: true} { // 3 is dead, and another's neighbour
		w := newWatcher()
		w.Check(w.now, suspect)
		w.run(Patience+PingEvery, 3, Wait{})
		assert.Equal(t, given, w.Silent())
	}
}

func TestAPeerThatAnswersGetsTwiceThePatienceAndManyGetMore(t *testing.T) {
	for _, late := range [][]int{{1}, {0, 1, 2, 3}} {
		w := newWatcher()
		assert.Equal(t, time.Duration(2+len(late)/4*2)*Patience, w.run(time.Minute, nobody, Wait{For: late}))
		assert.True(t, w.Stuck())
		assert.Equal(t, late, w.Overdue(w.now))
	}
}

func TestProgressRestartsAWait(t *testing.T) {
	w := newWatcher()
	for done := range 10 {
		w.run(time.Second, nobody, Wait{For: []int{1}, Stage: [3]int{done}})
	}
	assert.False(t, w.Stuck())
}

func TestOurOwnSleepIsNotHeldAgainstOthers(t *testing.T) {
	w := newWatcher()
	w.Wake(time.Hour)
	w.Watch(time.Hour, [2]Wait{})
	assert.False(t, w.Silent())
}

func TestAnAwayVoterRetires(t *testing.T) {
	w := newWatcher()
	w.Begin(time.Second, 0, members(2))
	assert.Equal(t, time.Second+RetireAfter, w.RetiresAt(2))
	assert.Equal(t, timing.Never, w.RetiresAt(1))
}

func TestOurOwnLostLinkIsNotHeldAgainstOurNeighbour(t *testing.T) {
	w := newWatcher()
	w.run(time.Minute, everyone, Wait{})
	require.True(t, w.Silent())
	w.Heard(w.now, 2)
	assert.False(t, w.GivenUp(1))
}

func TestAGoodbyeIsBelievedAtOnceUntilThePeerIsHeardAgain(t *testing.T) {
	w := newWatcher()
	w.Goodbye(2)
	assert.True(t, w.GivenUp(2))
	assert.False(t, w.Reachable(w.now, 2))
	w.Heard(w.now, 2)
	assert.False(t, w.GivenUp(2))
}

func TestOnlyAPeerThatKeepsHoldingUpTheTableWaitsToReturn(t *testing.T) {
	for heldUp, want := range map[bool]time.Duration{false: 0, true: 16 * time.Second} {
		w, away := newWatcher(), members(2)
		away[2].HeldUp = heldUp
		for range 5 {
			w.Begin(w.now, 0, members())
			w.Begin(w.now, 0, away)
		}
		assert.Equal(t, w.now+want, w.WelcomeAt(2))
	}
}

func TestANeighbourThatDiesBeforeItIsMeasuredIsGivenUpSoon(t *testing.T) {
	w := &watcher{}
	w.Begin(0, 0, members())
	assert.Less(t, w.run(time.Minute, 1, Wait{}), Patience+PingEvery)
}

func TestAtABigTableASecondPingWaitsAndThenGetsAWholePatience(t *testing.T) {
	w := &watcher{}
	w.Begin(0, 0, slices.Repeat(members(), 8))
	w.run(3*time.Second, nobody, Wait{})
	var pinged []time.Duration
	for ; !w.Silent(); w.now = w.NextDeadline(w.now) {
		if slices.Contains(w.Watch(w.now, [2]Wait{}), Ping{To: 1, Via: 1}) {
			pinged = append(pinged, w.now)
		}
		assert.Equal(t, len(pinged) > 1 && w.now >= pinged[1]+Patience, w.GivenUp(1) || w.Silent())
		w.Heard(w.now, 31)
	}
	assert.GreaterOrEqual(t, pinged[1]-pinged[0], w.Crowd()/2)
}
