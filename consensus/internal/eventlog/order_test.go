package eventlog

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/wire"
)

func TestTheClockPassesWhatItAcknowledges(t *testing.T) {
	c := Clock{Race: 1, Zero: time.Second}
	ahead := wire.Time{Race: 1, Tick: 500_000}
	c.Merge(1100*time.Millisecond, ahead)
	assert.True(t, ahead.Before(c.Stamp(c.At(1100*time.Millisecond))))
	assert.Equal(t, wire.Time{Race: 1, Tick: 600_000}, c.At(1200*time.Millisecond))
}

func TestTiesGoBothWays(t *testing.T) {
	g, wins := newLog(2), 0
	for tick := range int64(100) {
		a, b := after(t, nil, 0, tick), after(t, nil, 1, tick)
		require.Equal(t, -g.Compare(a, b), g.Compare(b, a))
		wins += max(g.Compare(a, b), 0)
	}
	assert.InDelta(t, 50, wins, 20)
}

func TestStampsOnlyRise(t *testing.T) {
	var c Clock
	at := func(race int, tick int64) wire.Time { return wire.Time{Race: race, Tick: tick} }
	assert.Equal(t, at(1, 50), c.Stamp(at(1, 50)))
	assert.Equal(t, at(1, 51), c.Stamp(at(1, 50)))
	assert.Equal(t, at(1, 52), c.Stamp(at(0, 900)))
	assert.Equal(t, at(2, 0), c.Stamp(at(2, 0)))
}

func TestOnlyAnEventFromAheadMovesTheClock(t *testing.T) {
	c := Clock{Race: 1, Zero: time.Second}
	behind, ahead := wire.Time{Race: 1, Tick: 100_000}, wire.Time{Race: 1, Tick: 500_000}
	c.Merge(1200*time.Millisecond, behind)
	assert.Equal(t, Clock{Race: 1, Zero: time.Second, Last: behind}, c)
	assert.Equal(t, 1500*time.Millisecond, c.Reaches(ahead))
	c.Merge(1200*time.Millisecond, ahead)
	c.Merge(1200*time.Millisecond, behind)
	assert.Equal(t, Clock{Race: 1, Zero: 700 * time.Millisecond, Jumped: 300 * time.Millisecond, Last: ahead}, c)
}

func TestEveryBuildSettlesATieAlike(t *testing.T) {
	g := newLog(2)
	g.Epoch = 3
	a, b := after(t, nil, 0, 5), after(t, nil, 1, 5)
	x, y := g.lot(a), g.lot(b)
	assert.Equal(t, bytes.Compare(x[:], y[:]), g.Compare(a, b))
	for tick := range int64(20) {
		a, b = after(t, nil, 0, tick), after(t, nil, 1, tick)
		x, y = g.lot(a), g.lot(b)
		g.Chains[0].Events, g.Chains[1].Events = []*Event{a}, []*Event{b}
		assert.Equal(t, bytes.Compare(x[:], y[:]) < 0, g.Ordered()[0] == a)
	}
}

// threeEvents are at ticks 10, 20 and 30, and the second is of another author.
func threeEvents(t *testing.T) (*Log, []*Event) {
	g, first := newLog(2), after(t, nil, 0, 10)
	events := []*Event{first, after(t, nil, 1, 20), after(t, first, 0, 30)}
	for _, e := range events {
		g.Of(e.Author).Add(e)
	}
	return g, events
}

func TestEventsSettleInTheirOrder(t *testing.T) {
	g, events := threeEvents(t)
	for i, e := range events {
		assert.Equal(t, events, g.Ordered())
		assert.False(t, g.Backdated(e))
		require.Same(t, e, g.First(nil))
		g.Settle(e)
		assert.Equal(t, i+1, g.Finals)
	}
	assert.Nil(t, g.First(nil))
	assert.True(t, g.Backdated(after(t, events[1], 1, 29)))
}

func TestACutMustBeginWithWhatIsFinal(t *testing.T) {
	g, events := threeEvents(t)
	cut := func(a, b int) []wire.Head { return []wire.Head{g.Chains[0].Head(a), g.Chains[1].Head(b)} }
	g.Settle(events[0])
	assert.Same(t, events[2], g.First(cut(2, 0)))
	assert.Nil(t, g.First(cut(1, 0)))
	assert.False(t, g.Covers(cut(0, 1)))
	assert.True(t, g.Continues(cut(2, 0)))
	g.Settle(events[2]) // as if the second had come too late
	assert.True(t, g.Covers(cut(2, 1)))
	assert.False(t, g.Continues(cut(2, 1)))
}
