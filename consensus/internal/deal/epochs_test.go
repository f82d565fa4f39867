package deal

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/sealed"
	"lanset/engine/game"
)

func sealedDraws(holder, first, end int) game.Request {
	return game.Request{Deck: 1, Size: 12, Sealed: true, Draws: draws(holder, first, end)}
}

func TestARollOutlastsItsEpoch(t *testing.T) {
	deal := func(disturb func(*table)) []int {
		tb := newTable(t, 3, 1)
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
	tb := newTable(t, 3, 1)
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
		tb := newTable(t, 3, 1)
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
		tb := newTable(t, 7, 1)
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
		for leaver := 0; together && leaver < 5; leaver++ {
			tb.settle()
			assert.False(t, tb.peers[leaver].HandingOver())
			assert.Equal(t, leaver < 3, tb.peers[4].HandingOver(), "the last waits while it may have to publish")
			tb.begin(game.Left, leaver)
		}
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
	tb := newTable(t, 4, 1)
	tb.deal(sealedDraws(1, 0, 1))
	tb.spoil(0, "handover", func(body []byte) []byte { return slices.Concat(body[:2], make([]byte, 32)) })
	tb.peers[0].Leave()
	tb.settle()
	assert.Equal(t, []Fault{{Peer: 0, Reason: "handed over a false share of the deck's key"}}, tb.faults)
}

func TestAMemberThatLeavesDuringTheShuffleCostsTheKeyNoMargin(t *testing.T) {
	for _, waits := range []bool{true, false} {
		tb := newTable(t, 4, 1)
		tb.request(sealedDraws(0, 0, 1))
		for !tb.spectator.sealed.ring.ready() {
			tb.round()
		}
		require.Nil(t, tb.spectator.sealed.deck)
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

// opens reports whether a group, with what the log has made public, can read a card.
func (tb *table) opens(position int, group ...int) bool {
	public := tb.spectator.sealed
	ctx, key := public.context(), public.ring.key
	locks := []*sealed.Lock{public.deck.Lock(position, nil)}
	locks[0].AddPublished()
	for _, peer := range group {
		share, _ := tb.peers[peer].sealed.ring.share()
		require.NoError(tb.t, key.AddShares(ctx, peer, locks, key.MakeShares(ctx, share, locks)))
	}
	_, err := locks[0].Open(nil)
	return err == nil
}

func TestAFarewellOfOneWhoStaysGivesAMinorityNothing(t *testing.T) {
	tb := newTable(t, 7, 1)
	tb.deal(sealedDraws(5, 0, 1))
	require.False(t, tb.opens(0, 0, 1, 2))
	tb.peers[0].Leave() // a changed program: it says farewell, and never asks to leave
	tb.settle()
	tb.peers[6].Leave() // an honest player goes home
	tb.settle()
	tb.begin(game.Left, 6)
	assert.Empty(t, tb.faults)
	assert.False(t, tb.opens(0, 0, 1, 2), "three of seven members, and of the six who stay, read p5's hand")
}

func TestLeaversWhoComeBackGiveAMinorityNothing(t *testing.T) {
	tb := newTable(t, 5, 1)
	tb.deal(sealedDraws(2, 0, 1))
	for _, peer := range []int{3, 4} { // each quits by mistake, and is back before the other goes
		tb.peers[peer].Leave()
		tb.settle()
		tb.begin(game.Left, peer)
		tb.peers[peer] = tb.replay(secretOf(1, peer), peer)
		tb.begin(game.Present, peer)
	}
	assert.False(t, tb.opens(0, 0, 1), "two of the five who are present read p2's hand")
}
