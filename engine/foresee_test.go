package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/game"
)

func TestWouldDealIsNeverAWrongYes(t *testing.T) {
	for _, mode := range []string{"mode=classic", "mode=chain", "mode=ultra", "mode=shuffle", "mode=memory", "mode=puzzle"} {
		c, foreseen := newChaos(t, mode, rand.New(rand.NewPCG(1, 2)).IntN), 0
		for range 400 {
			c.step()
			c.Play(game.Move{At: c.Now})
			v := c.See(c.pick(3))
			mv, err := c.Move(v.You, oneOf(c, c.goodAction, c.anyAction)(v))
			if _, busy := c.Want(); err != nil || busy {
				continue
			}
			before, yes := c.Hash(), c.WouldDeal(mv)
			require.Equal(t, before, c.Hash())
			c.Play(mv)
			if _, wanted := c.Want(); yes {
				require.True(t, wanted, mode)
				foreseen++
			}
		}
		require.Equal(t, c.View(engine.NoSeat, nil).Rules.Mode != engine.Puzzle, foreseen > 0, mode)
	}
}
