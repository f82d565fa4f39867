package deal

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine/game"
)

// small keeps the shuffles of most tests quick.
const small = 12

func hidden(deck int, list ...[]game.Draw) game.Request {
	return game.Request{Deck: deck, Size: small, Sealed: true, Draws: slices.Concat(list...)}
}

// hands deals each peer the same number of cards, in peer order.
func hands(peers, each int) []game.Draw {
	var list []game.Draw
	for peer := range peers {
		list = append(list, draws(peer, peer*each, (peer+1)*each)...)
	}
	return list
}

// hand returns the faces that a dealer can see, by position.
func hand(d *Dealer) map[int]int {
	faces := map[int]int{}
	for position := -1; position <= 81; position++ {
		if face, ok := d.Peek(position); ok {
			faces[position] = face
		}
	}
	return faces
}

// checkHands exposes the whole deck, and checks that it is a deck and that each
// of these peers saw its own cards and no others.
func (tb *table) checkHands(deck, each int, peers ...int) {
	tb.t.Helper()
	seen := make([]map[int]int, len(tb.peers))
	for _, peer := range peers {
		seen[peer] = hand(tb.peers[peer])
	}
	assert.Empty(tb.t, hand(tb.spectator))
	faces := tb.deal(hidden(deck, draws(game.Everyone, 0, small)))
	assert.ElementsMatch(tb.t, upTo(small), faces)
	assert.NotEqual(tb.t, upTo(small), faces)
	for _, peer := range peers {
		want := map[int]int{}
		for position := peer * each; position < (peer+1)*each; position++ {
			want[position] = faces[position]
		}
		assert.Equal(tb.t, want, seen[peer], "peer %d", peer)
	}
}

func authors(events []entry) []int {
	var list []int
	for _, e := range events {
		list = append(list, e.Author)
	}
	return list
}

func TestSealedDeal(t *testing.T) {
	for _, peers := range []int{1, 2, 3, 6} {
		tb := newTable(t, peers, 1)
		tb.request(hidden(1, hands(peers, 2)))
		assert.Equal(t, 3+peers/2+1, tb.settle(), "two rounds for the key, the shuffles, and one for shares")
		assert.Equal(t, slices.Repeat([]int{game.Hidden}, 2*peers), tb.answer())
		tb.checkHands(1, 2, upTo(peers)...)
		assert.Empty(t, tb.faults)
	}
}

func TestLargestSealedDeckFitsItsEvents(t *testing.T) {
	tb := newTable(t, 1, 1)
	r := game.Request{Deck: 1, Size: 104, Sealed: true, Draws: draws(0, 0, 104)}
	tb.deal(r)
	r.Draws = draws(game.Everyone, 0, 104)
	assert.ElementsMatch(t, upTo(104), tb.deal(r))
}

func TestProgress(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.request(hidden(1, hands(3, 1)))
	for _, want := range []Progress{{"making the key", 0, 6}, {"making the key", 3, 6}, {"shuffling", 0, 2}, {"shuffling", 1, 2}, {}} {
		assert.Equal(t, want, tb.spectator.Progress())
		assert.Equal(t, want.Stage != "", tb.spectator.Slow())
		assert.NotEmpty(t, tb.spectator.Owing())
		tb.round()
	}
	assert.Len(t, tb.outcomes, 1)
	assert.Empty(t, tb.spectator.Owing())
}

func TestKeyIsKeptOnlyForTheSamePeers(t *testing.T) {
	tb := newTable(t, 3, 1)
	all := draws(game.Everyone, 0, small)
	first := tb.deal(hidden(1, all))
	tb.begin(game.Present)
	assert.NotEqual(t, first, tb.deal(hidden(2, all)))
	tb.deal(hidden(3, all))
	assert.Len(t, tb.written("key"), 3)
	assert.Equal(t, []int{0, 1, 1, 2, 2, 0}, authors(tb.written("shuffle")), "the first shuffler rotates")

	tb.begin(game.Away, 2)
	tb.deal(hidden(4, all))
	assert.Len(t, tb.written("key"), 5)
	tb.epoch.Table[0]++
	tb.begin(game.Present)
	tb.deal(hidden(5, all))
	assert.Len(t, tb.written("key"), 7)
}

func TestMinorityDropsOutAtAnyStep(t *testing.T) {
	for _, gone := range [][]int{{0, 1}, {2, 4}} {
		for rounds := range 7 {
			tb := newTable(t, 5, rounds)
			tb.request(hidden(1, hands(5, 2)))
			for range rounds {
				tb.round()
			}
			// One more event makes the cut, and the rest are void.
			tb.write()
			if len(tb.queue) > 0 {
				tb.append(tb.queue[0])
			}
			tb.begin(game.Away, gone...)
			tb.answer()
			tb.begin(game.Present, gone...)
			tb.settle()
			tb.checkHands(1, 2, upTo(5)...)
			assert.Empty(t, tb.faults)
		}
	}
}

func TestRestartedCeremonyIsFresh(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.request(hidden(1))
	tb.round()
	tb.round()
	tb.begin(game.Away, 2)
	tb.answer()
	parts := tb.written("key")
	require.Len(t, parts, 5)
	assert.NotEqual(t, parts[0].Body[:34], parts[3].Body[:34])
}

func TestVoidShuffleIsMadeAfresh(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.request(hidden(1, hands(3, 2)))
	for range 3 {
		tb.round()
	}
	tb.write()
	void := tb.queue[0].Body
	require.Equal(t, "shuffle", Label(void))
	tb.begin(game.Present)
	tb.answer()
	shuffles := tb.written("shuffle")
	require.Equal(t, []int{0, 1}, authors(shuffles), "the first shuffle stands")
	assert.NotEqual(t, void[:34], shuffles[1].Body[:34])
	tb.checkHands(1, 2, 0, 1, 2)
}

func TestAbsentHolderBlocksNobody(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.begin(game.Away, 2)
	tb.deal(hidden(1, hands(3, 2)))
	assert.Empty(t, hand(tb.peers[2]))

	tb.begin(game.Present, 2)
	assert.Empty(t, tb.spectator.Owing())
	tb.settle()
	assert.NotContains(t, authors(tb.written("share")), 2, "it holds no share of the key")
	tb.checkHands(1, 2, 0, 1, 2)
}

func TestRestartedPeerHasItsHandAndKeyShare(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.deal(hidden(1, hands(3, 2)))
	want := hand(tb.peers[1])
	require.Len(t, want, 2)

	tb.epoch.Table[0]++
	tb.begin(game.Left, 2)
	tb.peers[1] = tb.replay(secretOf(1, 1), 1)
	assert.Equal(t, want, hand(tb.peers[1]))
	assert.Empty(t, hand(tb.replay(secretOf(2, 1), 1)), "the log is no use without the secret")
	tb.checkHands(1, 2, 0, 1)
}

func TestTooFewKeyHolders(t *testing.T) {
	start := func() *table {
		tb := newTable(t, 5, 1)
		tb.begin(game.Away, 3, 4)
		tb.deal(hidden(1, hands(3, 1)))
		tb.begin(game.Present, 3, 4)
		tb.begin(game.Away, 0, 1)
		tb.request(hidden(1, draws(game.Everyone, 5, 6)))
		tb.settle()
		assert.Empty(t, tb.outcomes)
		assert.Empty(t, tb.spectator.Owing())
		assert.Equal(t, Progress{"waiting for key holders", 1, 2}, tb.spectator.Progress())
		return tb
	}
	tb := start()
	tb.begin(game.Present, 0)
	assert.Len(t, tb.answer(), 1)

	tb = start()
	tb.begin(game.Left, 0)
	assert.Empty(t, tb.outcomes)
	tb.epoch.Peers[1].Voter = false
	tb.begin(game.Present)
	assert.Equal(t, []Outcome{{Lost: true}}, tb.outcomes)
	tb.deal(hidden(2, hands(5, 2)))
	tb.checkHands(2, 2, 2, 3, 4)
}

func TestKeyLostWhileShufflingIsMadeAgain(t *testing.T) {
	tb := newTable(t, 5, 1)
	tb.request(hidden(1, hands(5, 2)))
	for range 3 {
		tb.round()
	}
	tb.begin(game.Left, 0, 1, 2)
	tb.answer()
	tb.checkHands(1, 2, 3, 4)
}
