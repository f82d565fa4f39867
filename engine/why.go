package engine

import (
	"fmt"
	"slices"
	"strings"
)

var numberWords = [...]string{"no", "one", "two", "three", "four", "five", "six"}

// Why names the feature that keeps cards from being a claim under these rules,
// such as "two are purple, one is red". It is empty if they are one. Where the
// cards lie, and whose turn it is, are not its business.
func (r Rules) Why(cards []Card) string {
	rule := r.claim()
	if len(cards) != rule.size || !distinct(cards) || cards[0].pack() != r.deck().pack {
		return "a set is " + numberWords[rule.size] + " different cards"
	}
	why := rule.why(cards)
	if n := len(Differing(cards)); why == "" && r.Mode == Tactical && r.OneFeature && n != 1 {
		return fmt.Sprintf("they differ in %d features, and at this table only one may", n)
	}
	return why
}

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
		return fmt.Sprintf("the three missing cards are no set in %s: of the six, %s", broken[0], census(cards, broken[0]))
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
	return "however they are paired, the pairs need different fifth cards: at best those differ in " + list(each(broken, Feature.String), "and")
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
	parts := each(kinds, func(card Card) string { return soMany(counts[card.Value(f)], card, f) })
	if f == Number {
		parts[0] += map[bool]string{true: " symbol", false: " symbols"}[kinds[0].Value(f) == 0]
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
	case f == Number || f == Border:
		return numberWords[n] + have + word
	case f == Shape && n > 1:
		word += "s"
	case f == Shape && card.Value(f) == 0:
		word = "an " + word
	case f == Shape:
		word = "a " + word
	}
	return numberWords[n] + are + word
}
