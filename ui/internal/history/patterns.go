package history

import (
	"fmt"
	"slices"

	"lanset/internal/pattern"
	"lanset/ui/internal/phrase"
)

// coachedGames is how many of the latest games count, so that a weakness can be outgrown.
const coachedGames = 30

func patterns(games []Game) []pattern.Pattern {
	games = slices.DeleteFunc(slices.Clone(games), func(g Game) bool { return !g.Coached })
	var finds []pattern.Find
	var missed []uint8
	for _, g := range newest(games, coachedGames) {
		finds, missed = append(finds, g.Finds...), append(missed, g.Missed...)
	}
	return pattern.Rank(finds, missed)
}

// Advice has a sentence for each weak pattern.
func (h *History) Advice() (lines []string) {
	for _, p := range h.Patterns {
		switch {
		case !p.Weak:
		case p.Slow():
			sets := phrase.Count(p.Found, "set")
			lines = append(lines,
				fmt.Sprintf("You are slow to see sets where %s: %s, over %s.", p.Name, Millis(p.MedianMS), sets))
		default:
			lines = append(lines, fmt.Sprintf("You often miss sets where %s: %d of %d.", p.Name, p.Missed, p.Missed+p.Found))
		}
	}
	return lines
}
