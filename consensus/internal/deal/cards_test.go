package deal

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine/game"
)

type asker interface {
	Want() (game.Request, bool)
	Deal([]int)
}

// serve answers all that a helper wants.
func (tb *table) serve(a asker) {
	for r, ok := a.Want(); ok; r, ok = a.Want() {
		a.Deal(tb.deal(r))
	}
	assert.Empty(tb.t, tb.faults)
}

func facesOf(cards []game.Opening) (faces []int) {
	for _, card := range cards {
		faces = append(faces, card.Face)
	}
	return faces
}

// lay plays a peer's first card, with its proof.
func (tb *table) lay(d *game.Deck, peer int) {
	proof, err := tb.peers[peer].Prove([]int{d.Hand(peer, nil)[0].Position})
	require.NoError(tb.t, err)
	opened, err := tb.spectator.Check(peer, proof)
	require.NoError(tb.t, err)
	require.False(tb.t, d.Discard((peer+1)%3, opened[0]))
	require.True(tb.t, d.Discard(peer, opened[0]))
}

func TestAPassedCardIsItsNewHoldersAlone(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.deal(sealedDraws(0, 0, 2))
	held := hand(tb.peers[0])
	proof, err := tb.peers[0].Prove([]int{0})
	require.NoError(t, err)
	kept, err := tb.peers[0].Prove([]int{1})
	require.NoError(t, err)

	assert.Equal(t, []int{game.Hidden}, tb.deal(sealedDraws(1, 0, 1)))
	assert.Equal(t, map[int]int{0: held[0]}, hand(tb.peers[1]))
	assert.Equal(t, map[int]int{1: held[1]}, hand(tb.peers[0]))
	assert.Empty(t, hand(tb.peers[2]))
	assert.Equal(t, hand(tb.peers[1]), hand(tb.replay(secretOf(1, 1), 1)))
	for author := range 2 {
		_, err = tb.spectator.Check(author, proof)
		assert.Error(t, err)
	}
	_, err = tb.spectator.Check(0, kept)
	assert.NoError(t, err, "a proof of another card still holds")

	tb.begin(game.Away, 1)
	tb.deal(sealedDraws(2, 0, 1))
	assert.Equal(t, map[int]int{0: held[0]}, hand(tb.peers[2]), "with no help from its last holder")
}

func TestPassingACardMakesNoEventOnItsWayLookFalse(t *testing.T) {
	for rounds := range 3 {
		tb := newTable(t, 5, 1)
		tb.deal(sealedDraws(game.Everyone, 11, 12))
		tb.begin(game.Away, 0)
		tb.deal(sealedDraws(0, 0, 2))
		tb.begin(game.Present, 0)
		for range rounds {
			tb.round()
		}
		tb.write() // a mask, or the shares
		tb.deal(sealedDraws(1, 0, 1))
		assert.Empty(t, tb.faults)
		assert.Len(t, hand(tb.peers[0]), 1)
		assert.Len(t, hand(tb.peers[1]), 1)
	}
}

func TestDiscardsAreReshuffledWhileHandsAreKept(t *testing.T) {
	tb := newTable(t, 3, 1)
	var d game.Deck
	d.Shuffle(14)
	d.Draw(2, 0, 1)
	d.Draw(10, game.Everyone)
	tb.serve(&d)
	tb.lay(&d, 0)
	kept, pile := d.Hand(1, tb.peers[1].Peek), facesOf(d.Discards())
	require.Equal(t, 10, d.Left())

	d.Draw(12, 2)
	r, _ := d.Want()
	tb.request(r)
	tb.round()
	assert.True(t, tb.spectator.Slow())
	tb.begin(game.Away, 1) // in the middle of the shuffle
	d.Deal(tb.answer())
	tb.begin(game.Present, 1)

	drawn := facesOf(d.Hand(2, tb.peers[2].Peek))
	assert.ElementsMatch(t, pile[:10], drawn)
	assert.NotEqual(t, pile[:10], drawn)
	assert.Equal(t, pile[10:], facesOf(d.Discards()))
	assert.Subset(t, []int{game.Hidden}, facesOf(d.Hand(2, tb.peers[0].Peek)))
	assert.Equal(t, kept, d.Hand(1, tb.peers[1].Peek))
	tb.lay(&d, 1)
	tb.lay(&d, 2)

	top := d.Discards()[2]
	d.Pass(0, top.Position)
	d.Pass(game.Everyone, kept[1].Position)
	tb.serve(&d)
	assert.Contains(t, d.Hand(0, nil), top)
	assert.Equal(t, kept[1], d.Discards()[2])
}

func TestAPublicDieLeavesTheHandsAlone(t *testing.T) {
	tb := newTable(t, 3, 1)
	tb.deal(sealedDraws(0, 0, 3))
	held := hand(tb.peers[0])
	var dice game.Dice
	for range 2 {
		dice.Roll(6, game.Everyone)
		_, ok := dice.Value(0, tb.peers[0].Peek)
		assert.False(t, ok, "a hand is no die")
		tb.serve(&dice)
	}
	assert.Equal(t, held, hand(tb.peers[0]))
	assert.Equal(t, []int{held[1]}, tb.deal(sealedDraws(game.Everyone, 1, 2)))

	dice.Roll(6, 0)
	tb.serve(&dice)
	assert.ErrorContains(t, tb.spectator.Request(sealedDraws(0, 4, 5)), "private dice have replaced deck 1")
}

func TestChoicesStaySealedUntilAllAreIn(t *testing.T) {
	tb := newTable(t, 3, 1)
	var c game.Choices
	var said []int
	for _, everyone := range []bool{true, false} {
		c.Ask(0, 1, 2)
		tb.serve(&c)
		_, ok := c.Seal(1, 7, tb.peers[0].Peek)
		assert.False(t, ok)
		for player := range 3 {
			_, open := c.Choice(0)
			assert.False(t, open)
			sealed, ok := c.Seal(player, 7, tb.peers[player].Peek)
			require.True(t, ok)
			if said = append(said, sealed); everyone || player < 2 {
				c.Put(player, sealed)
				c.Put(player, (sealed+1)%game.MaxChoices) // too late
			}
		}
		c.Open()
		tb.serve(&c)
		for player := range 3 {
			choice, open := c.Choice(player)
			assert.Equal(t, everyone || player < 2, open)
			assert.True(t, !open || choice == 7)
			assert.False(t, c.Owes(player))
		}
	}
	assert.NotSubset(t, said[:1], said)
}
