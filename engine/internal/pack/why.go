package pack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"lanset/engine/internal/words"
)

// unbalanced lists the features whose values do not sum to zero.
func unbalanced(cards []Card) []Feature { return Differing([]Card{sum(cards), cards[0].pack()}) }

func whyNoSet(cards []Card) string {
	if broken := unbalanced(cards); len(broken) > 0 {
		return census(cards, broken[0])
	}
	return ""
}

func whyNoGhost(cards []Card) string {
	if broken := unbalanced(cards); len(broken) > 0 {
		return fmt.Sprintf("the three missing cards are no set in %s: of the six, %s", broken[0], whyNoSet(cards))
	}
	return ""
}

// whyNoUltra names what is wrong with the pairing that comes nearest.
func whyNoUltra(cards []Card) string {
	var broken []Feature
	for i := range 3 {
		apart := Differing([]Card{opposite(cards[3], cards[i]), opposite(cards[(i+1)%3], cards[(i+2)%3])})
		if len(apart) == 0 {
			return ""
		}
		if broken == nil || len(apart) < len(broken) {
			broken = apart
		}
	}
	var names []string
	for _, f := range broken {
		names = append(names, f.String())
	}
	return "however they are paired, the pairs need different fifth cards: at best those differ in " +
		english.WordSeries(names, "and")
}

// census counts the cards by one feature, commonest value first.
func census(cards []Card, f Feature) string {
	var counts [4]int
	var kinds []Card // one card for each value
	for _, card := range cards {
		counts[card.Value(f)]++
		if counts[card.Value(f)] == 1 {
			kinds = append(kinds, card)
		}
	}
	slices.SortStableFunc(kinds, func(a, b Card) int { return counts[b.Value(f)] - counts[a.Value(f)] })
	var parts []string
	for _, card := range kinds {
		parts = append(parts, soMany(counts[card.Value(f)], card, f))
	}
	if f == number {
		parts[0] += " symbol" + strings.Repeat("s", min(1, kinds[0].Value(f)))
	}
	return strings.Join(parts, ", ")
}

// soMany says that n cards are like this one in a feature, as in "two are ovals".
func soMany(n int, card Card, f Feature) string {
	are, have, word := " are ", " have ", card.Word(f)
	if n == 1 {
		are, have = " is ", " has "
	}
	switch {
	case f == number || f == border:
		return words.Numbers[n] + have + word
	case f == shape && n > 1:
		word += "s"
	case f == shape && card.Value(f) == 0:
		word = "an " + word
	case f == shape:
		word = "a " + word
	}
	return words.Numbers[n] + are + word
}
