package engine

import (
	"fmt"
	"slices"
)

// thirds holds Third for every pair, since finding sets is the engine's hot loop.
var thirds = func() (table [81][81]Card) {
	for a := range Card(81) {
		for b := range Card(81) {
			table[a][b] = Third(a, b)
		}
	}
	return table
}()

// findSets lists the sets among cards, each once and in the order of the slice.
func findSets(cards []Card) [][]Card {
	var place [81]int
	for i, card := range cards {
		if card < 81 {
			place[card] = i
		}
	}
	var sets [][]Card
	for i, a := range cards {
		for j := i + 1; j < len(cards) && a < 81; j++ {
			if b := cards[j]; b < 81 && place[thirds[a][b]] > j {
				sets = append(sets, []Card{a, b, thirds[a][b]})
			}
		}
	}
	return sets
}

// Differences counts the features in which two cards differ. Any two cards of a
// set give the same count, and the higher it is, the harder the set is to see.
func Differences(a, b Card) int {
	n := 0
	for f := Number; f <= Shape; f++ {
		if a.Value(f) != b.Value(f) {
			n++
		}
	}
	return n
}

func sameCards(a, b []Card) bool { return len(a) == len(b) && board(a).hasAll(b) }

func distinct(cards []Card) bool {
	for i, card := range cards {
		if card >= 81 || slices.Contains(cards[:i], card) {
			return false
		}
	}
	return true
}

// Why names the first feature that keeps three cards from being a set, such as
// "two are purple, one is red". It is empty for a set.
func Why(cards []Card) string {
	if len(cards) != 3 || !distinct(cards) {
		return "a set is three different cards"
	}
	for f := Number; f <= Shape; f++ {
		for i, odd := range cards {
			a, b := cards[(i+1)%3], cards[(i+2)%3]
			if a.Value(f) == b.Value(f) && a.Value(f) != odd.Value(f) {
				return twoAndOne(f, a, odd)
			}
		}
	}
	return ""
}

func twoAndOne(f Feature, pair, odd Card) string {
	two, one := pair.Word(f), odd.Word(f)
	switch f {
	case Number:
		symbols := "symbols"
		if pair.Value(f) == 0 {
			symbols = "symbol"
		}
		return fmt.Sprintf("two have %s %s, one has %s", two, symbols, one)
	case Shape:
		article := "a"
		if odd.Value(f) == 0 {
			article = "an"
		}
		return fmt.Sprintf("two are %ss, one is %s %s", two, article, one)
	}
	return fmt.Sprintf("two are %s, one is %s", two, one)
}

// Claims lists every claim that would win, were the viewer first to make it. In
// Tactical that depends on whose turn it is.
func (v View) Claims() [][]Card {
	switch v.Rules.Mode {
	case Tactical:
		return tacticalClaims(v)
	case Chain:
		return chainClaims(v.Board, v.Chain)
	case Ultra:
		return ultraClaims(v.Board)
	case Puzzle:
		return puzzleClaims(v.Board, v.Found)
	}
	return findSets(v.Board)
}
