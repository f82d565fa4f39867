package engine_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/engine/game"
)

func TestWouldDealIsNeverAWrongYes(t *testing.T) {
	foreseen := map[engine.Flow]int{} // by the flow at the time, since the players change the rules
	for _, mode := range []string{"mode=classic", "mode=chain", "mode=ultra", "mode=shuffle", "mode=memory", "mode=puzzle"} {
		c := newChaos(t, mode, rand.New(rand.NewPCG(1, 2)).IntN)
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
				foreseen[v.Rules.Flow()]++
			}
		}
	}
	require.ElementsMatch(t, []engine.Flow{engine.RaceFlow, engine.ChainFlow, engine.ShuffleFlow, engine.MemoryFlow}, slices.Collect(maps.Keys(foreseen)))
}

func TestOnlyACallOrAPauseClosesTheBoard(t *testing.T) {
	tb := start(t, "", 2, rows...)
	tb.act(0, engine.Action{Verb: engine.DoChat, Text: "hello"})
	tb.do(0, engine.DoPause)
	require.True(t, tb.Open())
	tb.do(1, engine.DoCall)
	require.False(t, tb.Open())
	tb.Wait(4 * second)
	require.True(t, tb.Open())
	tb.do(1, engine.DoPause)
	require.False(t, tb.Open())
}
