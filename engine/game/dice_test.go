package game

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shuffles calls visit with every order of a deck.
func shuffles(size int, dealt []int, visit func([]int)) {
	if len(dealt) == size {
		visit(dealt)
	}
	for face := range size {
		if !slices.Contains(dealt, face) {
			shuffles(size, append(dealt, face), visit)
		}
	}
}

func TestEveryThrowIsExactlyAsLikely(t *testing.T) {
	for _, c := range []struct{ sides, dice, outcomes int }{{2, 3, 8}, {6, 2, 36}, {7, 1, 7}, {8, 2, 64}, {20, 1, 20}} {
		seen, total := map[string]int{}, 0
		shuffles(c.dice*cardsPerDie(c.sides), nil, func(faces []int) {
			var d Dice
			d.Roll(c.sides, slices.Repeat([]int{Everyone}, c.dice)...)
			d.Deal(faces)
			var throw []int
			for die := range c.dice {
				value, _ := d.Value(die, nil)
				throw = append(throw, value)
			}
			require.True(t, slices.Min(throw) >= 1 && slices.Max(throw) <= c.sides)
			seen[fmt.Sprint(throw)]++
			total++
		})
		assert.Len(t, seen, c.outcomes)
		for throw, count := range seen {
			assert.Equal(t, total/c.outcomes, count, throw)
		}
	}
}

func TestAPrivateDieIsItsHoldersUntilRevealed(t *testing.T) {
	var d Dice
	d.Roll(6, 0, Everyone)
	first, wanted := d.Want()
	require.True(t, wanted && first.Sealed)
	d.Roll(20, Everyone)
	again, _ := d.Want()
	assert.Equal(t, first, again, "a request is never withdrawn")
	d.Deal([]int{Hidden, Hidden, Hidden, 0, 2, 3})

	hand := []int{5, 4, 1}
	value := func(die int, peek Peek) string { return fmt.Sprint(d.Value(die, peek)) }
	assert.Equal(t, "0 false", value(0, nil))
	assert.Equal(t, "6 true", value(0, func(position int) (int, bool) { return hand[position], true }))
	assert.Equal(t, "1 true", value(1, nil))
	assert.Equal(t, "0 false", value(2, nil))

	d.Reveal(0, 0, 1, 9)
	reveal, _ := d.Want()
	assert.Equal(t, Request{Deck: first.Deck, Size: 6, Sealed: true, Aside: true, Draws: []Draw{{0, Everyone}, {1, Everyone}, {2, Everyone}}}, reveal)
	d.Deal(hand)
	assert.Equal(t, "6 true", value(0, nil))
}
