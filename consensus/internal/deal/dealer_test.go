package deal

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine/game"
)

func TestMalformedRequestChangesNothing(t *testing.T) {
	tb := newTable(t, 2, 1)
	tb.deal(hidden(1, hands(2, 1), draws(game.Everyone, 2, 3)))
	for want, r := range map[string]game.Request{
		"decks count from 1": {Size: 3},
		"not 0":              {Deck: 2},
		"not 5000":           {Deck: 2, Size: 5000},
		"at most 104":        {Deck: 2, Size: 105, Sealed: true},
		"cannot be sealed":   {Deck: 2, Size: 3, Sealed: true, Seed: "x"},
		"has changed":        {Deck: 1, Size: small},
		"only a sealed deck": {Deck: 2, Size: 3, Draws: draws(0, 0, 1)},
		"no position 12":     hidden(1, draws(0, 12, 13)),
		"no position -1":     hidden(1, draws(0, -1, 0)),
		"drawn twice":        hidden(1, draws(0, 5, 6), draws(1, 5, 6)),
		"no peer 2":          hidden(1, draws(2, 5, 6)),
		"no peer -2":         hidden(1, draws(-2, 5, 6)),
		"shuffled twice":     {Deck: 1, Size: small, Sealed: true, Shuffle: []int{4, 4}},
		"not in a deck of":   {Deck: 1, Size: small, Sealed: true, Shuffle: []int{small}},
		"shuffled again":     {Deck: 2, Size: 3, Shuffle: []int{0}},
	} {
		assert.ErrorContains(t, tb.peers[1].Request(r), want)
		assert.Empty(t, tb.peers[1].Due())
	}
	tb.checkHands(1, 1, 0, 1)

	tb.request(faceUp(2, 0, 3))
	assert.ErrorContains(t, tb.spectator.Request(faceUp(2, 3, 6)), "has not been answered")
	assert.ErrorContains(t, New([32]byte{}).Request(faceUp(1, 0, 3)), "no peer is present")
}

// Events become final late and interleaved, while peers drop out, restart and
// come back. No honest peer may be caught, and every deal must finish.
func TestRandomSchedules(t *testing.T) {
	for seed := range 5 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		tb := newTable(t, 4, seed)
		for _, r := range []game.Request{
			faceUp(1, 0, 3), faceUp(1, 3, 6), hidden(2, draws(0, 0, 2)), hidden(2, draws(game.Everyone, 0, 1)),
			hidden(3, hands(2, 2)), hidden(3, hands(4, 2)[4:]),
		} {
			tb.request(r)
			for steps := 0; len(tb.outcomes) == 0; steps++ {
				require.Less(t, steps, 2000, "seed %d is stuck", seed)
				tb.write()
				if len(tb.queue) > 0 && random.IntN(25) > 0 {
					i := random.IntN(len(tb.queue))
					i = slices.IndexFunc(tb.queue, func(e entry) bool { return e.Author == tb.queue[i].Author })
					e := tb.queue[i]
					tb.queue = slices.Delete(tb.queue, i, i+1)
					tb.append(e)
					continue
				}
				peer := random.IntN(4)
				tb.peers[peer] = tb.replay(secretOf(seed, peer), peer)
				tb.begin(game.Present, upTo(4)...)
				tb.begin(game.Away, random.IntN(4))
			}
		}
		tb.begin(game.Present, upTo(4)...)
		tb.settle()
		tb.checkHands(3, 2, upTo(4)...)
		assert.False(t, slices.ContainsFunc(tb.faults, func(f Fault) bool { return f.Reason != rerolled }), "%v", tb.faults)
	}
}

// sample is a stored log, and what came of it.
type sample struct {
	Log   []entry
	Faces [][]int
	Hand  map[int]int // peer 1's
	Proof []byte      // of its card at position 1
}

// playSample deals from each kind of deck, and ends with private cards in play.
func playSample(t testing.TB) (*table, sample) {
	tb := newTable(t, 3, 1)
	faces := [][]int{tb.deal(faceUp(1, 0, 12)), tb.deal(faceUp(1, 12, 15))}
	faces = append(faces, tb.deal(game.Request{Deck: 2, Size: 5, Sealed: true, Draws: append(hands(3, 1), draws(game.Everyone, 3, 5)...)}))
	proof, err := tb.peers[1].Prove([]int{1})
	require.NoError(t, err)
	return tb, sample{tb.log, faces, hand(tb.peers[1]), proof}
}

// Saved games and journals hold these events, so they must deal the same cards
// in every release.
func TestStoredLogStillDeals(t *testing.T) {
	const path = "testdata/log-v1.json"
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var stored sample
	require.NoError(t, json.Unmarshal(data, &stored))

	d := New(secretOf(1, 1))
	var faces [][]int
	for _, e := range stored.Log {
		faults, err := e.play(d, 1)
		require.NoError(t, err)
		require.Empty(t, faults)
		if out, ok := d.Take(); ok {
			faces = append(faces, out.Faces)
		}
	}
	assert.Equal(t, stored.Faces, faces)
	assert.Equal(t, stored.Hand, hand(d))
	opened, err := d.Check(1, stored.Proof)
	require.NoError(t, err)
	assert.Equal(t, []game.Opening{{Position: 1, Face: stored.Hand[1]}}, opened)
}

// FuzzApply slips a body into an honest log, at any point.
func FuzzApply(f *testing.F) {
	_, honest := playSample(f)
	for at, e := range honest.Log {
		f.Add(uint8(at), int8(e.Author), e.Body)
	}
	f.Add(uint8(len(honest.Log)-1), int8(2), []byte{byte(kindShare), 2, 255, 0})
	f.Fuzz(func(t *testing.T, at uint8, author int8, body []byte) {
		assert.Contains(t, labels, Label(body))
		d := New(secretOf(1, 1))
		for _, e := range honest.Log[:int(at)%len(honest.Log)] {
			_, _ = e.play(d, 1)
			d.Take()
		}
		if fault := d.Apply(int(author), body); fault != nil {
			assert.Equal(t, int(author), fault.Peer, "an honest peer was framed")
		}
		d.Take()
		d.Owing()
		d.Progress()
		d.Due()
	})
}

func FuzzCheck(f *testing.F) {
	tb, honest := playSample(f)
	f.Add(int8(1), honest.Proof)
	f.Add(int8(0), honest.Proof)
	f.Add(int8(-1), []byte{2})
	f.Fuzz(func(t *testing.T, author int8, proof []byte) {
		opened, err := tb.spectator.Check(int(author), proof)
		own, ownErr := tb.peers[1].Check(int(author), proof)
		assert.Equal(t, opened, own)
		assert.Equal(t, err, ownErr)
		for _, o := range opened {
			assert.Equal(t, map[int]int{o.Position: o.Face}, hand(tb.peers[author]))
		}
	})
}
