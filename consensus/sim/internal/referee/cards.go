package referee

import (
	"slices"
	"strings"

	"lanset/engine"
)

// Cards are read by their printed names, such as 2GSD: one letter for each feature.
var letters = []string{"123", "RGP", "FSO", "OSD", "NLD"}

// isClaim reports whether some cards are what the rules ask for, wherever they lie.
func isClaim(rules engine.Rules, cards []engine.Card) bool {
	names := make([]string, 0, 6)
	for _, card := range cards {
		names = append(names, card.String())
	}
	if strings.HasPrefix(string(rules.Mode), "ultra") || rules.Mode == engine.Ghost {
		return pairsFit(names, nil)
	}
	differing, ok := isSet(names)
	return ok && (!rules.OneFeature || differing == 1)
}

// isSet also counts the features in which the cards differ.
func isSet(names []string) (differing int, ok bool) {
	for feature := range names[0] {
		values := make([]byte, 0, 4)
		for _, name := range names {
			values = append(values, name[feature])
		}
		slices.Sort(values)
		twoPairs := len(values) == 4 && values[0] == values[1] && values[2] == values[3]
		if kinds := len(slices.Compact(values)); kinds == len(names) || kinds == 2 && twoPairs {
			differing++
		} else if kinds > 1 {
			return 0, false
		}
	}
	return differing, true
}

// pairsFit tries each way to pair some cards off. The cards that complete the two pairs
// of an ultra must be the same, and those for a ghost's three must be a set.
func pairsFit(names, completing []string) bool {
	switch {
	case len(names) > 0:
	case len(completing) == 2:
		return completing[0] == completing[1]
	default:
		_, ok := isSet(completing)
		return ok
	}
	for i := 1; i < len(names); i++ {
		if pairsFit(slices.Concat(names[1:i], names[i+1:]), append(completing, third(names[0], names[i]))) {
			return true
		}
	}
	return false
}

func third(a, b string) string {
	name := []byte(a)
	for feature := range name {
		if a[feature] != b[feature] {
			name[feature] = strings.NewReplacer(a[feature:feature+1], "", b[feature:feature+1], "").Replace(letters[feature])[0]
		}
	}
	return string(name)
}

// shared counts those of some cards that are among others.
func shared(cards, others []engine.Card) (n int) {
	for _, card := range cards {
		if card != engine.NoCard && slices.Contains(others, card) {
			n++
		}
	}
	return n
}

func among(cards, others []engine.Card) bool { return shared(cards, others) == len(cards) }
