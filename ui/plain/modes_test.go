package plain

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/tabletest"
)

func TestEveryModeIsPlayedToItsEnd(t *testing.T) {
	for options, want := range map[string][]string{
		"classic":                        {"Board, 12 cards:\n1: ", "p2 takes ", "New:\n13: ", "The deck is empty."},
		"classic mini rounds 2":          {"Round 2 of 2"},
		"chain mini":                     {"Chain: ", "Gone: "},
		"ultra mini":                     {"You take "},
		"puzzle mini":                    {"p2 finds ", " sets to find.", "1 set to find."},
		"tactical mini":                  {"Your hand:\n1: ", "Free for all. ", "\aYour turn.\n", "You draw card ", "You put down card ", "p2 discards card ", "p2's turn."},
		"tactical mini snatch fines all": {"You get 1 fine"},
		"tactical mini hands open one-feature turn time 30": {"In p2's hand: ", "Your turn, for 30 seconds."},
	} {
		inBubble(t, options, func(t *testing.T) {
			p1, p2 := pair(t, options)
			playOut(t, p1, p2)
			said, seats := p1.everything(), p1.view().Seats
			for _, text := range append(want, "Final scores: ", fmt.Sprint("you, ", seats[0].Score), "Type rematch", "Game saved.") {
				assert.Contains(t, said, text)
			}
			assert.Positive(t, seats[0].Score+seats[1].Score)
			assert.NotRegexp(t, "Nothing sent|Not a set|wrongly", said)
			assert.Regexp(t, fmt.Sprint(`p2: \d\w\w, score `, seats[1].Score), p1.types("results"))
		})
	}
}

func TestSoloGames(t *testing.T) {
	for options, want := range map[string]string{
		"mini":        "Solo, mini deck.",
		"sprint mini": "Your first personal best (sprint, mini): ",
		"daily":       "Your first personal best (daily puzzle): ",
	} {
		inBubble(t, options, func(t *testing.T) {
			p := sitAt(t, tabletest.New(t, 1).Open("p1", "solo", rules(t, alone, options)))
			playOut(t, p)
			assert.Contains(t, p.everything(), want)
		})
	}
}

func TestSoloPenalties(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := sitAt(t, tabletest.New(t, 1).Open("p1", "solo", rules(t, alone, "")))
		cards := p.noSet()
		assert.Equal(t, "Not a set: "+engine.DefaultRules().Why(cards)+". Score 0, penalties 1.\n", p.types(p.spell(cards...)))
		assert.Contains(t, p.types("No set!"), "New:\n13: ")
		assert.Contains(t, p.types("score"), "you, 0, 2 penalties.\n66 cards in the deck.")
	})
}

func TestOnlyChangesAreSaidAndNumbersStay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p1, p2 := pair(t, "")
		p1.enters("n")
		p2.enters("n")
		before, set := p1.types("board"), p2.view().Claims()[0]
		require.Contains(t, before, "Board, 15 cards:")
		// The board shrinks to twelve, so cards move on the screen. Here they do not.
		p2.enters(p2.spell(set...))
		assert.Regexp(t, `^p2 takes \d+, \d+, \d+\.\n$`, p1.heard())
		after := strings.Split(p1.types("b"), "\n")[1:]
		assert.Len(t, after, 13)
		assert.Subset(t, strings.Split(before, "\n"), after)
	})
}

func TestNumbersTypedForReplacedCardsCostNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p1, p2 := pair(t, "mini rounds 2")
		set := p1.view().Claims()[0]
		halfTyped := p1.spell(set...)
		p2.enters(p2.spell(set...))
		p1.waits(20 * time.Second) // however slow the typing
		assert.Regexp(t, `^Nothing sent: card \d+ is gone`, p1.types(halfTyped))

		playUntil(t, func() bool { return p2.view().Round == 2 }, p2)
		assert.Equal(t, "Nothing sent: this is a new round, with new numbers.\n", p1.types(p1.spell(p1.noSet()...)))
		assert.Zero(t, p1.view().Seats[0].Score)
		assert.Contains(t, p1.types(p1.spell(p1.noSet()...)), "Score -1.")
	})
}

func TestAChainThatMovedDuringTypingCostsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p1, p2 := pair(t, "chain mini")
		sets := p1.view().Claims()
		apart := slices.IndexFunc(sets, func(set []engine.Card) bool { return len(model.Without(set, sets[0])) == 3 })
		require.Positive(t, apart)
		p2.enters(p2.spell(sets[0]...))
		assert.Contains(t, p1.types(p1.spell(sets[apart]...)), "Nothing sent: the chain is now ")
		assert.Contains(t, p1.types(p1.spell(sets[apart]...)), "Score -1.")
	})
}

func TestTacticalPenalties(t *testing.T) {
	falseClaim := func(t *testing.T, penalty string) (p1, p2 *player, said string) {
		p1, p2 = pair(t, "tactical mini winnings open penalty "+penalty)
		p2.heard()
		return p1, p2, p1.types(p1.spell(p1.noSet()...))
	}
	inBubble(t, "death", func(t *testing.T) {
		_, _, said := falseClaim(t, "death")
		assert.Contains(t, said, "You are out of the round.")
	})
	inBubble(t, "forfeit", func(t *testing.T) {
		p1, p2, said := falseClaim(t, "forfeit")
		assert.Contains(t, said, "You owe the board 1 card: type d and a number to discard.")
		card := hand(p1.view())[1]
		assert.Contains(t, p1.types(p1.spell(card)), "To discard it, type d 2.")
		p1.enters("D 2")
		assert.Regexp(t, `p1 forfeits card \d+: `+card.Words(), p2.heard())
		assert.Contains(t, p1.types("d 2"), "card 2 is not in your hand")
		assert.Equal(t, "3 cards, hidden.\n", p2.types("hand p1"))
		playOut(t, p1, p2)
		assert.Contains(t, p1.types("pile")+p1.types("pile p2"), "Set 1: ")
	})
	inBubble(t, "expose", func(t *testing.T) {
		p1, p2, _ := falseClaim(t, "expose")
		want := "In p1's hand: " + inWords(hand(p1.view())) + ".\n"
		assert.Contains(t, p2.heard(), want)
		assert.Equal(t, want, p2.types("h P1"))
	})
}

func TestTacticalHintsAndClosedPiles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p1, _ := pair(t, "tactical mini practice winnings closed")
		assert.Equal(t, "At this table nobody may look through a pile.\n", p1.types("pile"))
		for i := 0; len(p1.view().Claims()) == 0; i++ {
			require.Less(t, i, 12)
			p1.waits(3 * time.Second)
		}
		assert.Contains(t, p1.types("hint"), "Hint: "+p1.spell(p1.view().Claims()[0][0])+".\n")
	})
}
