package liveness

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/wire"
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
	w := &watcher{Detector: Detector{Random: rand.New(rand.NewPCG(1, 2))}}
	w.Begin(0, 0, members(), false)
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
		for _, ping := range w.Watch(w.now, wait, Wait{}) {
			if w.pings = append(w.pings, ping); ping.To != dead && dead != everyone {
				w.Heard(w.now, ping.To)
				w.Measure(w.now, ping.To, w.now)
			}
		}
		if w.Silent || w.Stuck {
			break
		}
	}
	return w.now - began
}

func TestASilentNeighbourIsTriedThroughAThirdPeerAndThenGivenUp(t *testing.T) {
	w := newWatcher()
	assert.Equal(t, minPatience, w.run(time.Minute, 1, Wait{}))
	assert.True(t, w.Silent)
	assert.True(t, w.GivenUp(1))
	assert.Contains(t, w.pings, Ping{To: 1, Via: 2})
}

func TestMemberlistsHintIsCheckedAndNotBelieved(t *testing.T) {
	w := newWatcher()
	w.run(5*time.Second, 3, Wait{})
	require.False(t, w.Silent, "peer 3 is another's neighbour")
	w.Suspect(w.now, 2)
	w.run(5*time.Second, 3, Wait{})
	require.False(t, w.Silent, "peer 2 answers")
	w.Suspect(w.now, 3)
	w.run(5*time.Second, 3, Wait{})
	assert.True(t, w.Silent)
}

func TestAPeerThatAnswersIsBlamedOnlyForItsSecondHoldUp(t *testing.T) {
	w := newWatcher()
	for _, want := range []wire.Offence{0, wire.Stalling} {
		w.Begin(w.now, 0, members(), false)
		w.run(time.Minute, nobody, Wait{Offence: wire.Stalling, For: []int{1}})
		require.True(t, w.Stuck)
		assert.Equal(t, want, w.Blamed(1))
	}
}

func TestProgressRestartsAWait(t *testing.T) {
	w := newWatcher()
	for done := range 10 {
		w.run(time.Second, nobody, Wait{Offence: wire.Stalling, For: []int{1}, Stage: Stage{Done: done}})
	}
	assert.False(t, w.Stuck)
}

func TestOurOwnSleepIsNotHeldAgainstOthers(t *testing.T) {
	w := newWatcher()
	w.Wake(time.Hour)
	w.Watch(time.Hour, Wait{}, Wait{})
	assert.False(t, w.Silent)
}

func TestAnAwayVoterRetires(t *testing.T) {
	w := newWatcher()
	w.Begin(time.Second, 0, members(2), false)
	assert.Empty(t, w.Retirees(RetireAfter))
	assert.Equal(t, []int{2}, w.Retirees(time.Second+RetireAfter))
}

func TestOurOwnLostLinkIsNotHeldAgainstOurNeighbour(t *testing.T) {
	w := newWatcher()
	w.run(time.Minute, everyone, Wait{})
	require.True(t, w.Silent)
	w.Heard(w.now, 2)
	assert.False(t, w.GivenUp(1))
}

func TestPatienceFollowsTheLinkAndComesBackDown(t *testing.T) {
	w := newWatcher()
	w.run(2*time.Second, nobody, Wait{})
	w.Measure(w.now, 1, w.now-2*time.Second)
	assert.Equal(t, maxPatience, w.patienceFor(1))
	w.run(time.Minute, nobody, Wait{})
	assert.Equal(t, minPatience, w.patienceFor(1))
	w.Late(w.now, 200*time.Millisecond)
	assert.Greater(t, w.patienceFor(1), time.Second)
}

func TestOnlyABlamedPeerWaitsLongToReturn(t *testing.T) {
	for blamed, want := range map[bool]time.Duration{false: flapBackoff, true: 16 * time.Second} {
		w, away := newWatcher(), members(2)
		away[2].Blamed = blamed
		for range 5 {
			w.Begin(w.now, 0, members(), false)
			w.Begin(w.now, 0, away, false)
		}
		assert.Equal(t, w.now+want, w.WelcomeAt(2))
		assert.Equal(t, blamed, w.SitsOut(w.now, 2))
	}
}

func TestANeighbourThatDiesBeforeItIsMeasuredIsGivenUpSoon(t *testing.T) {
	w := &watcher{Detector: Detector{Random: rand.New(rand.NewPCG(1, 2))}}
	w.Begin(0, 0, members(), false)
	assert.Less(t, w.run(time.Minute, 1, Wait{}), 700*time.Millisecond)
}
