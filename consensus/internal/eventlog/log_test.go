package eventlog

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/wire"
)

func newLog(peers int) *Log {
	g := &Log{}
	for peer := range peers {
		g.Chains = append(g.Chains, &Chain{Peer: peer, Key: wire.Key{byte(peer)}})
	}
	return g
}

// after makes the event that follows prev, or an author's first.
func after(t *testing.T, prev *Event, author int, tick int64) *Event {
	e := wire.Event{Author: author, Seq: 1, Time: wire.Time{Tick: tick}, Body: []byte("move")}
	if prev != nil {
		e.Seq, e.Prev = prev.Seq+1, prev.Hash
	}
	opened, err := OpenEvent(wire.Wrap(&e), wire.Hash{})
	require.NoError(t, err)
	return opened
}

// status is what a peer that holds the log g would say.
func status(g *Log, author int, counts ...int) *Status {
	digest, _ := g.Digest(counts)
	return &Status{Status: wire.Status{Author: author, Counts: counts, Digest: digest, More: wire.StatusMore{Tick: 1000}}}
}

func TestAChainLinksEventsInWhateverOrderTheyCome(t *testing.T) {
	first := after(t, nil, 0, 1)
	second := after(t, first, 0, 2)
	var c Chain
	c.Add(second)
	assert.Empty(t, c.Events)
	c.Add(first)
	c.Add(first)
	assert.Equal(t, []*Event{first, second}, c.Events)
	assert.False(t, c.Wants(second))
	assert.Nil(t, c.Fork)
}

func TestAForkIsProvedAndOnlyAPendingBranchGivesWay(t *testing.T) {
	heads, tails := after(t, nil, 0, 1), after(t, nil, 0, 2)
	g := newLog(1)
	c := g.Chains[0]
	c.Add(heads)
	c.Add(tails)
	assert.Equal(t, []*Event{heads, tails}, c.Fork)

	require.True(t, c.Reach(wire.Head{Count: 1, Hash: tails.Hash}))
	g.Settle(g.First(nil))
	assert.False(t, c.Reach(wire.Head{Count: 1, Hash: heads.Hash}))
	assert.Equal(t, []*Event{tails}, c.Events)
}

func TestAChainIsBounded(t *testing.T) {
	var c Chain
	for e := after(t, nil, 0, 0); c.Wants(e); e = after(t, e, 0, 0) {
		c.Add(e)
	}
	assert.Equal(t, MaxWeight, c.Weight)
	assert.True(t, c.Polluted())
	c.Rewind()
	assert.Zero(t, c.Weight)
}

func TestAnEventIsFinalOnlyOnceNothingEarlierCanCome(t *testing.T) {
	slow, fast := after(t, nil, 0, 900), after(t, nil, 1, 850)
	ours, theirs := newLog(2), newLog(2)
	theirs.Chains[0].Add(slow)
	theirs.Chains[1].Add(fast)

	ours.Chains[0].Add(slow)
	ours.SetStatus(status(ours, 0, 1, 0))
	assert.Nil(t, ours.NextFinal())
	assert.Equal(t, []int{1}, ours.WaitsFor(slow))

	ours.SetStatus(status(theirs, 1, 1, 1))
	assert.Nil(t, ours.NextFinal(), "the status counts an event that we lack")
	ours.Chains[1].Add(fast)
	assert.Nil(t, ours.NextFinal(), "we have not acknowledged that event")

	ours.SetStatus(status(ours, 0, 1, 1))
	for _, want := range []*Event{fast, slow} {
		require.Same(t, want, ours.NextFinal())
		ours.Settle(want)
	}
	assert.True(t, ours.Backdated(after(t, fast, 1, 899)))
	assert.False(t, ours.Covers([]wire.Head{ours.Chains[0].Head(1), {}}))
}

func TestAStatusOfAnotherBranchAcknowledgesNothing(t *testing.T) {
	ours, theirs := newLog(2), newLog(2)
	ours.Chains[0].Add(after(t, nil, 0, 1))
	theirs.Chains[0].Add(after(t, nil, 0, 2))
	ours.SetStatus(status(ours, 0, 1, 0))
	ours.SetStatus(status(theirs, 1, 1, 0))
	assert.Nil(t, ours.NextFinal())
}

func TestAPromiseOrAStatusFromBeforeAnEventAcknowledgesNothing(t *testing.T) {
	for _, spoil := range []func(*Status){func(s *Status) { s.Promised = 1 }, func(s *Status) { s.More.Tick = 899 }} {
		g := newLog(2)
		g.Chains[0].Add(after(t, nil, 0, 900))
		g.SetStatus(status(g, 0, 1, 0))
		theirs := status(g, 1, 1, 0)
		spoil(theirs)
		g.SetStatus(theirs)
		assert.Nil(t, g.NextFinal())
	}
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

func TestTheClockPassesWhatItAcknowledges(t *testing.T) {
	c := Clock{Race: 1, Zero: time.Second}
	ahead := wire.Time{Race: 1, Tick: 500_000}
	c.Merge(1100*time.Millisecond, ahead)
	assert.True(t, ahead.Before(c.Stamp(c.At(1100*time.Millisecond))))
	assert.Equal(t, wire.Time{Race: 1, Tick: 600_000}, c.At(1200*time.Millisecond))
}
