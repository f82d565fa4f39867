package engine

import (
	"fmt"
	"slices"
)

// claimRule says which cards make a claim.
type claimRule struct {
	size int
	find func(cards []Card) [][]Card // every claim among the cards, once
	why  func(claim []Card) string   // what is wrong with it, or ""
}

var (
	setClaim = claimRule{3, findSets, Why}
	// An ultra is two pairs that the same fifth card would complete.
	ultraClaim = claimRule{4, findUltras, whyNoUltra}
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

// findUltras lists each claim pair by pair. No four cards pair up in two ways,
// so none is listed twice.
func findUltras(lying []Card) [][]Card {
	var claims [][]Card
	for i, a := range lying {
		for j := i + 1; j < len(lying) && a < 81; j++ {
			b := lying[j]
			for k := i + 1; k < len(lying) && b < 81; k++ {
				c := lying[k]
				if c >= 81 || k == j {
					continue
				}
				if d := thirds[thirds[a][b]][c]; slices.Contains(lying[k+1:], d) {
					claims = append(claims, []Card{a, b, c, d})
				}
			}
		}
	}
	return claims
}

func whyNoUltra(claim []Card) string {
	if len(findUltras(claim)) > 0 {
		return ""
	}
	return "however they are paired, the pairs need different fifth cards"
}

// Differences counts the features in which two cards differ. Any two cards of a
// set give the same count, and the higher it is, the harder the set is to see.
func Differences(a, b Card) (n int) {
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
		return fmt.Sprintf("two have %s %s, one has %s", two, [...]string{"symbol", "symbols", "symbols"}[pair.Value(f)], one)
	case Shape:
		return fmt.Sprintf("two are %ss, one is %s %s", two, [...]string{"an", "a", "a"}[odd.Value(f)], one)
	}
	return fmt.Sprintf("two are %s, one is %s", two, one)
}

// Claims lists every claim that would win, were the viewer first to make it. In
// Tactical that depends on whose turn it is.
func (v View) Claims() [][]Card {
	if v.Rules.Mode == Tactical {
		return tacticalClaims(v)
	}
	if len(v.Found) > 0 {
		return puzzleClaims(v.Rules.claim(), v.Board, v.Found)
	}
	return chainClaims(v.Rules.claim(), v.Board, v.Chain)
}
