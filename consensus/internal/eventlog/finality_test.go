package eventlog

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/wire"
)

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

func TestEveryPresentPeerMustAcknowledgeTheAuthorToo(t *testing.T) {
	for last := range 3 {
		g, e := newLog(3), after(t, nil, 0, 1)
		g.Chains[0].Add(e)
		g.SetStatus(status(g, 7, 1, 0, 0)) // a spectator
		g.SetStatus(status(g, (last+2)%3, 1, 0, 0))
		g.SetStatus(status(g, (last+1)%3, 1, 0, 0))
		require.Nil(t, g.NextFinal())
		assert.Equal(t, []int{last}, g.WaitsFor(e))
		assert.Nil(t, g.Status(last))
		s := status(g, last, 1, 0, 0)
		g.SetStatus(s)
		require.Same(t, e, g.NextFinal())
		assert.Same(t, s, g.Status(last))
		assert.Same(t, s, g.Witness(last))
		assert.Equal(t, 7, g.Statuses[3].Author)
	}
}

func TestAnAcknowledgementOutlastsAStatusThatWeCannotMatchYet(t *testing.T) {
	ours, theirs, e := newLog(2), newLog(2), after(t, nil, 0, 1)
	ours.Chains[0].Add(e)
	theirs.Chains[0].Add(e)
	theirs.Chains[1].Add(after(t, nil, 1, 2000))
	ours.SetStatus(status(ours, 0, 1, 0))
	ours.SetStatus(status(theirs, 1, 1, 0))
	ours.SetStatus(status(theirs, 1, 1, 1))
	assert.Same(t, e, ours.NextFinal())
}

func TestEveryBuildDigestsAlike(t *testing.T) {
	g, e := newLog(2), after(t, nil, 1, 1)
	g.Chains[1].Add(e)
	digest, ok := g.Digest([]int{0, 1})
	assert.True(t, ok)
	assert.Equal(t, wire.Sum("heads", append(make([]byte, 32), e.Hash[:]...)), digest)
	for _, counts := range [][]int{{0}, {1, 1}, {0, 1, 0}} {
		_, ok = g.Digest(counts)
		assert.False(t, ok, counts)
	}
}
