package classroom

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/consensus/sim"
	"lanset/engine"
)

// proofOf is a transcript of the table at which pupils 1 to 4 sat in that order.
func proofOf(source int, games ...scoresheet) proof {
	for i := range games {
		games[i].Source = source
	}
	return proof{games: games, keys: []consensus.Key{keyOf(1), keyOf(2), keyOf(3), keyOf(4)}}
}

func TestATranscriptCorrectsALiar(t *testing.T) {
	l := underWay(t)
	g, truth := l.Tables[0], map[string]int{"p1": 1, "p2": 2, "p3": 3, "p4": 5}
	l.followOrders(1, sheet(1, 999, true, 99, 0, 0, 0))
	l.followOrders(1, sheet(2, 1000, true, 99, 0, 0, 0))
	assert.Len(t, g.Games, 1, "nobody else saw a rematch")

	forged := proofOf(verified, sheet(1, 20, true, 98, 0, 0, 0))
	forged.keys = []consensus.Key{keyOf(1), keyOf(12), keyOf(13), keyOf(14)}
	assert.False(t, l.prove(g, forged), "the opener played the table again with keys of its own")
	assert.True(t, l.prove(g, proofOf(split, sheet(1, 20, true, 97, 0, 0, 0))))
	assert.Equal(t, "split", l.games()[0].Source)
	assert.True(t, g.needs(1))

	require.NoError(t, l.reseat())
	assert.True(t, l.prove(g, proofOf(verified, sheet(1, 30, true, 1, 2, 3, 5))), "also once its pupils have moved")
	assert.Equal(t, truth, l.scores())
	assert.False(t, g.needs(1))
	assert.False(t, l.prove(g, proofOf(split, sheet(1, 40, true, 97, 0, 0, 0))))
	assert.Equal(t, truth, l.scores())
}

func TestALeaversTranscriptDoesNotStopTheLiveScores(t *testing.T) {
	l := underWay(t)
	assert.False(t, l.prove(l.Tables[0], proofOf(verified, sheet(1, 5, false, 0, 0, 0, 0))))
	l.followOrders(2, sheet(1, 12, false, 1, 2, 3, 6))
	assert.Equal(t, 6, l.scores()["p4"])
}

func TestATranscriptArrivesThroughLossAndIsRead(t *testing.T) {
	transcript, err := sim.Sample(1, 3, engine.DefaultRules())
	require.NoError(t, err)
	require.Greater(t, len(transcript), windowSize)

	u := &upload{fetch: fetch{Of: offer{Serial: 1, Games: 1, Size: len(transcript)}}, window: map[int][]byte{}}
	for _, bad := range []piece{{Offset: -pieceSize}, {Offset: 1}, {Offset: windowSize}, {Data: []byte("short")}} {
		bad.Of = u.Of
		assert.False(t, u.add(bad))
	}
	require.Empty(t, u.window)
	dice := rand.New(rand.NewPCG(1, 1))
	for round := 0; !u.checking(); round++ {
		require.Less(t, round, 1000)
		for _, p := range slices.Backward(pieces(transcript, u.fetch)) {
			if dice.IntN(3) > 0 {
				u.add(p)
			}
		}
	}
	require.Equal(t, transcript, u.data)

	p, err := readProof(u.data)
	require.NoError(t, err)
	require.Len(t, p.games, 1)
	assert.True(t, p.games[0].Over)
	assert.Equal(t, verified, p.games[0].Source)
	assert.Len(t, p.keys, 3)

	u.data[len(u.data)/2]++
	_, err = readProof(u.data)
	assert.Error(t, err)
}
