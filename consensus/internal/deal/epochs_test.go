package deal

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine/game"
)

func newTable2(t *testing.T, peers int) *table {
	tb := newTable(t, peers, 1)
	tb.epoch.Protocol = 2
	tb.begin(game.Present)
	return tb
}

func sealedDraws(holder, first, end int) game.Request {
	return game.Request{Deck: 1, Size: 12, Sealed: true, Draws: draws(holder, first, end)}
}

func TestARollOutlastsItsEpoch(t *testing.T) {
	deal := func(disturb func(*table)) []int {
		tb := newTable2(t, 3)
		tb.settle()
		tb.request(game.Request{Deck: 1, Size: 256, Draws: draws(game.Everyone, 0, 256)})
		disturb(tb)
		faces := tb.answer()
		assert.Empty(t, tb.faults)
		return faces
	}
	want := deal(func(*table) {})
	assert.ElementsMatch(t, upTo(256), want)
	assert.Equal(t, want, deal(func(tb *table) { tb.write(); tb.begin(game.Present) }), "the reveals were cut out")
	assert.Equal(t, want, deal(func(tb *table) {
		tb.spoil(2, "reveal", drop)
		tb.round()
		tb.tamper = nil
		tb.begin(game.Away, 0)
	}), "one that has revealed went away")
}

func TestAKeyIsMadeThoughEveryRoundClosesAnEpoch(t *testing.T) {
	tb := newTable2(t, 3)
	tb.request(sealedDraws(game.Everyone, 0, 1))
	for rounds := 0; len(tb.outcomes) == 0; rounds++ {
		require.Less(t, rounds, 10)
		tb.round()
		tb.begin(game.Present)
	}
	assert.Len(t, tb.written("pledge"), 3)
}

func TestAKeyMadeAloneHoldsNobodyElsesCards(t *testing.T) {
	for _, shuffled := range []bool{false, true} {
		tb := newTable2(t, 3)
		tb.begin(game.Away, 0, 1)
		tb.request(sealedDraws(0, 0, 2))
		tb.round()
		if shuffled {
			tb.settle()
		}
		tb.begin(game.Present, 0, 1)
		tb.settle()
		_, has := tb.peers[0].Peek(0)
		assert.Equal(t, !shuffled, has, "a key that is not yet in use is made again by all")
		tb.request(sealedDraws(2, 2, 3))
		tb.settle()
		assert.Equal(t, shuffled, tb.outcomes[0].Lost)
	}
}

func TestLeaversKeepTheThresholdAtAMajorityOfThoseWhoStay(t *testing.T) {
	for _, together := range []bool{false, true} {
		tb := newTable2(t, 7)
		tb.deal(sealedDraws(6, 0, 1))
		ring := tb.spectator.sealed.ring
		for leaver := range 5 {
			if tb.peers[leaver].Leave(); together {
				continue
			}
			tb.settle()
			assert.False(t, tb.peers[leaver].HandingOver())
			tb.begin(game.Left, leaver)
			assert.Equal(t, (6-leaver)/2+1, ring.needed(), "%d stay", 6-leaver)
			tb.deal(sealedDraws(game.Everyone, leaver+1, leaver+2))
		}
		tb.settle()
		tb.begin(game.Left, 0, 1, 2, 3, 4)
		tb.deal(sealedDraws(5, 8, 9))
		_, has := tb.peers[5].Peek(8)
		assert.True(t, has)

		tb.peers[5].Leave()
		tb.settle()
		assert.Equal(t, 2, ring.needed(), "one peer alone can never open a card")
		assert.Empty(t, tb.faults)
	}
}

func TestAFalseHandoverIsNamed(t *testing.T) {
	tb := newTable2(t, 4)
	tb.deal(sealedDraws(1, 0, 1))
	tb.spoil(0, "handover", func(body []byte) []byte { return slices.Concat(body[:2], make([]byte, 32)) })
	tb.peers[0].Leave()
	tb.settle()
	assert.Equal(t, []Fault{{Peer: 0, Proven: true, Reason: "handed over a false share of the deck's key"}}, tb.faults)
}

func TestAMemberThatLeavesDuringTheShuffleCostsTheKeyNoMargin(t *testing.T) {
	for _, waits := range []bool{true, false} {
		tb := newTable2(t, 4)
		tb.request(sealedDraws(0, 0, 1))
		for !tb.spectator.sealed.ring.ready() {
			tb.round()
		}
		require.False(t, tb.spectator.sealed.shuffled())
		tb.peers[3].Leave()
		assert.True(t, tb.peers[3].HandingOver())
		if waits {
			tb.settle()
			assert.False(t, tb.peers[3].HandingOver())
		}
		tb.begin(game.Left, 3)
		tb.settle()
		assert.Equal(t, 2, tb.spectator.sealed.ring.needed(), "of the three who stay")
	}
}
