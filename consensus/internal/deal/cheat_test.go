package deal

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/internal/sealed"
	"lanset/engine/game"
)

// flip changes the lowest bit of the nth 32-byte word from a body's end.
func flip(n int) func([]byte) []byte {
	return func(body []byte) []byte {
		body[len(body)-32*n] ^= 1
		return body
	}
}

func TestCheatIsNamedAndTheRestGoOn(t *testing.T) {
	complain := func([]byte) []byte { return message{kindComplaint, 1, make([]byte, 128)}.encode() }
	for _, c := range []struct {
		label  string
		change func([]byte) []byte
		reason string
	}{
		{"pledge", flip(1), "made a bad pledge for the deck's key"},
		{"key", flip(1), "gave a false part of the deck's key"},
		{"key", flip(3), "gave out a bad share of the deck's key"},
		{"accept", complain, "made a false complaint about the deck's key"},
		{"shuffle", flip(1), "shuffled with a false proof"},
		{"mask", flip(1), "asked for a card with a false proof"},
		{"mask", func(body []byte) []byte { body[3] = 2; return body }, "asked for a card that was not dealt to them"},
		{"share", flip(1), "gave a false decryption share"},
		{"share", func(body []byte) []byte { body[3] = 11; return body }, "gave a decryption share that was not due"},
		{"share", func(body []byte) []byte { return body[:3] }, malformed},
		{"mask", func(body []byte) []byte { return body[:2] }, malformed},
		{"commit", func(body []byte) []byte { return body[:9] }, malformed},
		{"pledge", func([]byte) []byte { return []byte{0xff} }, malformed},
		{"pledge", func([]byte) []byte { return []byte{byte(kindPledge), 0xff} }, malformed},
	} {
		t.Run(c.reason, func(t *testing.T) {
			tb := newTable(t, 3, 1)
			tb.spoil(0, c.label, c.change)
			tb.request(hidden(1, hands(3, 2)))
			tb.settle()
			assert.Equal(t, []Fault{{0, c.reason}}, tb.faults)
			if len(tb.outcomes) == 0 {
				assert.Equal(t, []int{0}, tb.spectator.Owing(), "no honest peer is blamed for the wait")
			}
			tb.begin(game.Out, 0)
			tb.answer()
			tb.checkHands(1, 2, 1, 2)
			assert.Len(t, tb.faults, 1)
		})
	}
}

func TestRepeatsAndLateEventsAreNoFault(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.deal(faceUp(1, 0, 3))
	tb.request(hidden(2, hands(3, 2)))
	repeat := func() {
		for _, e := range slices.Clone(tb.log) {
			if e.Body != nil && !slices.ContainsFunc(tb.queue, func(q entry) bool { return slices.Equal(q.Body, e.Body) }) {
				tb.queue = append(tb.queue, e)
			}
		}
	}
	for range 6 {
		repeat()
		tb.round()
	}
	tb.checkHands(2, 2, 0, 1, 2)
	tb.request(hidden(3, hands(3, 2)))
	repeat()
	tb.answer()
	tb.checkHands(3, 2, 0, 1, 2)
	assert.Empty(t, tb.faults)
}

func TestShareThatIsNotDueIsNotGiven(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.deal(hidden(1, hands(3, 1), draws(game.Everyone, 3, 4)))
	given := tb.written("share")
	require.Len(t, given, 3)
	for _, e := range given {
		items, _, _ := splitItems(e.Body[2:])
		assert.Equal(t, []byte{privateBit, privateBit | 1, privateBit | 2, 3}, items, "only what was drawn, in the form that it was drawn")
	}

	// A well-proved mask is the only way to ask. Try one for an own card again,
	// for an undealt card, and for another's.
	for _, position := range []byte{0, 7, 1} {
		tb.begin(game.Present)
		masks := sealed.MakeMasks(tb.spectator.sealed.by(0), sealed.Secret{9}, []byte{position})
		tb.append(entry{Author: 0, Body: message{kindMask, 1, joinItems([]byte{position}, masks)}.encode()})
		tb.settle()
		assert.Len(t, tb.written("share"), 3)
	}
	assert.Len(t, tb.faults, 2)
	assert.Len(t, hand(tb.peers[0]), 1)
}

func TestPlayingCards(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.deal(hidden(1, hands(3, 2)))
	own := hand(tb.peers[1])
	proof, err := tb.peers[1].Prove([]int{3, 2})
	require.NoError(t, err)
	for _, d := range append(slices.Clone(tb.peers), tb.spectator) {
		opened, err := d.Check(1, proof)
		require.NoError(t, err)
		assert.Equal(t, []game.Opening{{Position: 3, Face: own[3]}, {Position: 2, Face: own[2]}}, opened)
	}

	for _, positions := range [][]int{{0}, {7}, {-1}, {258}, {2, 2}} {
		_, err := tb.peers[1].Prove(positions)
		assert.Error(t, err, "%v", positions)
	}
	claim := func(position byte) []byte { return slices.Concat(proof[:1], []byte{position}, proof[2:34]) }
	for name, forged := range map[string][]byte{
		"another's card":          claim(0),
		"an undealt card":         claim(7),
		"no card":                 claim(200),
		"one own card as another": claim(2),
		"one card twice":          slices.Concat(proof, proof[1:34]),
		"cut short":               proof[:40],
	} {
		_, err := tb.spectator.Check(1, forged)
		assert.Error(t, err, name)
	}
	for _, author := range []int{0, -1, 3} {
		_, err = tb.spectator.Check(author, proof)
		assert.Error(t, err, "somebody else's proof")
	}

	tb.deal(hidden(2, hands(3, 2)))
	_, err = tb.spectator.Check(1, proof)
	assert.EqualError(t, err, "the cards are from another deck")
}

func TestCardExposedWhileItsHolderWasAwayCanBePlayed(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.begin(game.Away, 2)
	tb.deal(hidden(1, draws(2, 0, 1)))
	faces := tb.deal(hidden(1, draws(game.Everyone, 0, 1)))
	tb.begin(game.Present, 2)
	proof, err := tb.peers[2].Prove([]int{0})
	require.NoError(t, err)
	opened, err := tb.spectator.Check(2, proof)
	require.NoError(t, err)
	assert.Equal(t, []game.Opening{{Position: 0, Face: faces[0]}}, opened)
}

// A peer stores only the log and its secret. Each group rebuilds its members'
// state from those, and pushes all its key shares at every card. A spectator is
// the empty group, and the majorities show that the attack is a real one.
func TestMinorityOpensNoOtherCard(t *testing.T) {
	const peers, each = 5, 2
	tb := newTable(t, peers, 1)
	tb.deal(hidden(1, hands(peers, each)))
	var stolen []*Dealer
	for peer := range peers {
		stolen = append(stolen, tb.replay(secretOf(1, peer), peer))
	}
	public := tb.spectator.sealed
	ctx, key := public.context(), public.ring.key

	for bits := range 1 << peers {
		group := filter(upTo(peers), func(peer int) bool { return bits>>peer&1 == 1 })
		var locks []*sealed.Lock
		for position := range small {
			locks = append(locks, public.deck.Lock(position, nil))
		}
		for _, peer := range group {
			share, _ := stolen[peer].sealed.ring.share()
			require.NoError(t, key.AddShares(ctx, peer, locks, key.MakeShares(ctx, share, locks)))
		}
		majority := 2*len(group) > peers
		for _, l := range locks {
			_, err := l.Open(nil)
			assert.Equal(t, majority, err == nil, "%v", group)
		}
		unknown := slices.ContainsFunc(tb.written("shuffle"), func(e entry) bool { return !slices.Contains(group, e.Author) })
		assert.True(t, majority || unknown, "%v knows every shuffle", group)
	}

	// The shares of private cards are in the log, but open to one secret only.
	for position := range peers * each {
		c := &public.cards[position]
		for peer, d := range stolen {
			_, err := c.private.Open(d.unmask(c, position))
			assert.Equal(t, peer == c.holder, err == nil)
		}
	}
}
