package deal

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine/game"
)

func faceUp(deck, first, end int) game.Request {
	return game.Request{Deck: deck, Size: 81, Draws: draws(game.Everyone, first, end)}
}

func TestFaceUpDeckDealsEveryCardOnce(t *testing.T) {
	for _, peers := range []int{1, 2, 32} {
		tb := newTable(t, peers, 1)
		tb.settle()
		var faces []int
		for first := 0; first < 81; first += 9 {
			tb.request(faceUp(1, first, first+9))
			assert.Equal(t, 1, tb.settle(), "a deal takes one round")
			faces = append(faces, tb.answer()...)
		}
		assert.ElementsMatch(t, upTo(81), faces)
		assert.Equal(t, faces[3:6], tb.deal(faceUp(1, 3, 6)), "a dealt position keeps its face")
		assert.NotEqual(t, faces, tb.deal(faceUp(2, 0, 81)))
		assert.Empty(t, tb.faults)
	}
}

// chiSquare measures how far counts are from even.
func chiSquare(counts map[string]int, cells, samples int) float64 {
	want := float64(samples) / float64(cells)
	sum := want * float64(cells-len(counts))
	for _, n := range counts {
		sum += (float64(n) - want) * (float64(n) - want) / want
	}
	return sum
}

func TestShuffleIsUniform(t *testing.T) {
	const samples = 1200
	tb := newTable(t, 2, 1)
	orders, tops := map[string]int{}, map[string]int{}
	for i := range samples {
		small := game.Request{Deck: 2*i + 1, Size: 4, Draws: draws(game.Everyone, 0, 2)}
		first := tb.deal(small)
		small.Draws = draws(game.Everyone, 2, 4)
		orders[fmt.Sprint(first, tb.deal(small))]++
		tops[fmt.Sprint(tb.deal(faceUp(2*i+2, 0, 1)))]++
	}
	// A fair shuffle passes each limit 999 times in 1,000.
	assert.Less(t, chiSquare(orders, 24, samples), 49.7)
	assert.Less(t, chiSquare(tops, 81, samples), 124.8)
}

func TestNobodyRevealsEarly(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.settle()
	assert.Empty(t, tb.written("reveal"), "no deal is wanted")

	tb.begin(game.Present)
	tb.spoil(2, "commit", drop)
	tb.request(faceUp(1, 0, 12))
	tb.settle()
	assert.Empty(t, tb.written("reveal"), "a commitment is open")
	assert.Equal(t, []int{2}, tb.spectator.Owing())

	tb.begin(game.Away, 2)
	assert.Len(t, tb.answer(), 12)
	assert.Empty(t, tb.faults, "no link was withheld")
}

func TestFalseRevealIsRefused(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.spoil(1, "reveal", func(body []byte) []byte { body[5] ^= 1; return body })
	tb.request(faceUp(1, 0, 12))
	tb.settle()
	assert.Equal(t, []Fault{{1, "revealed a false link"}}, tb.faults)
	assert.Empty(t, tb.outcomes)
	tb.begin(game.Out, 1)
	assert.Len(t, tb.answer(), 12)
	assert.Len(t, tb.faults, 1, "it is named once")
}

func TestCopiedCommitmentCannotBeOpened(t *testing.T) {
	tb := newTable(t, 2, 1)
	var last []byte
	tb.tamper = func(author int, body []byte) []byte {
		if author == 0 {
			last = body
		}
		return last
	}
	tb.request(faceUp(1, 0, 3))
	tb.settle()
	assert.Equal(t, []Fault{{1, "revealed a false link"}}, tb.faults)
}

func TestLastRevealerCannotSteer(t *testing.T) {
	want := newTable(t, 3, 1).deal(faceUp(1, 0, 12))
	tb := newTable(t, 3, 1)
	tb.spoil(2, "reveal", func(body []byte) []byte { body[len(body)-1] ^= 1; return body })
	tb.round()
	tb.request(faceUp(1, 0, 12))
	tb.write()
	tb.queue[0], tb.queue[2] = tb.queue[2], tb.queue[0]
	assert.Equal(t, want, tb.answer(), "neither the order nor the next commitment counts")
}

// Only the other peer's secret varies. This peer's whole state is then the same
// each time but for one hash, that peer's commitment, yet the card is uniform.
func TestStateBeforeADealDoesNotDetermineIt(t *testing.T) {
	const samples = 810
	var before *Dealer
	tops := map[string]int{}
	for i := range samples {
		tb := newTable(t, 2, 1)
		tb.peers[1] = tb.replay(secretOf(100+i, 1), 1)
		tb.settle()
		tb.request(faceUp(1, 0, 1))

		state := tb.replay(secretOf(1, 0), 0)
		state.beacon.chains[1].commitment = [linkSize]byte{}
		if before == nil {
			before = state
		}
		require.Equal(t, before, state)
		tops[fmt.Sprint(tb.answer())]++
	}
	assert.Less(t, chiSquare(tops, 81, samples), 124.8)
}

func TestWithholderIsNamedAndSitsOutOneDeal(t *testing.T) {
	foreseen := newTable(t, 3, 1).deal(faceUp(1, 0, 12))
	tb := newTable(t, 3, 1)
	tb.spoil(2, "reveal", drop)
	tb.request(faceUp(1, 0, 12))
	tb.settle()
	assert.Equal(t, []int{2}, tb.spectator.Owing())

	tb.begin(game.Present)
	tb.settle()
	assert.Empty(t, tb.faults, "while it is present, the roll waits for it")
	assert.Empty(t, tb.outcomes)
	tb.begin(game.Away, 2)
	tb.begin(game.Present, 2)
	assert.Equal(t, []Fault{{2, rerolled}}, tb.faults)
	assert.NotEqual(t, foreseen, tb.answer())
	reveals := tb.written("reveal")
	require.Len(t, reveals, 4)
	assert.NotEqual(t, reveals[0].Body[2:34], reveals[2].Body[2:34], "a re-roll takes fresh links")

	tb.tamper = nil
	tb.deal(faceUp(1, 12, 15))
	assert.Len(t, tb.written("reveal"), 7)
}

func TestMinorityNeverRollsAlone(t *testing.T) {
	tb := newTable(t, 4, 1)
	tb.settle()
	tb.request(faceUp(1, 0, 12))
	tb.write()
	tb.queue = tb.queue[:2]
	tb.round()
	tb.begin(game.Away, 2, 3)
	tb.begin(game.Present, 2, 3)
	tb.round()
	assert.Equal(t, upTo(4), tb.spectator.Owing())
	assert.Len(t, tb.answer(), 12)
}

// Another build must deal these very cards, to sit at one table with this one.
func TestEveryBuildRollsAlike(t *testing.T) {
	tb := newTable(t, 3, 1)
	assert.Equal(t, []int{41, 75, 58}, tb.deal(faceUp(1, 0, 3)))
	assert.Equal(t, []int{9, 32, 73}, tb.deal(faceUp(1, 3, 6)))
	assert.Equal(t, "8d8f57fb8a96755f", fmt.Sprintf("%x", sha256.Sum256(tb.written("reveal")[4].Body))[:16])
}

func TestARepeatedOrMalformedEventChangesNoRoll(t *testing.T) {
	tb := newTable(t, 2, 1)
	want := newTable(t, 2, 1)
	assert.Equal(t, want.deal(faceUp(1, 0, 3)), tb.deal(faceUp(1, 0, 3)))
	tb.request(faceUp(1, 3, 6))
	tb.append(tb.written("reveal")[0])
	tb.append(entry{Author: 1, Body: message{kindCommit, 0, make([]byte, linkSize)}.encode()})
	assert.Equal(t, want.deal(faceUp(1, 3, 6)), tb.answer())
	assert.Empty(t, tb.faults)
	tb.append(entry{Author: 1, Body: message{kindReveal, 2, []byte("short")}.encode()})
	assert.Equal(t, []Fault{{1, malformed}}, tb.faults)
}

func TestEarlyLinksFinishARollAtOnce(t *testing.T) {
	tb := newTable(t, 2, 1)
	tb.deal(faceUp(1, 0, 3))
	for author, d := range tb.peers {
		link := d.RevealEarly()
		assert.Nil(t, d.RevealEarly(), "a link is revealed once")
		tb.append(entry{Author: author, Body: link})
	}
	tb.request(faceUp(1, 3, 6))
	assert.Len(t, tb.outcomes, 1)
}
