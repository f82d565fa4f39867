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
	var names []string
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
		count := map[byte]int{}
		for _, name := range names {
			count[name[feature]]++
		}
		twoPairs := len(names) == 4 && len(count) == 2 && count[names[0][feature]] == 2
		if len(count) > 1 {
			differing++
		}
		if len(count) > 1 && len(count) < len(names) && !twoPairs {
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
