package eventlog

import (
	"testing"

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
