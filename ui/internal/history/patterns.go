package history

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"lanset/engine"
	"lanset/ui/internal/phrase"
)

const (
	// MaxWeak patterns are called weak at a time.
	MaxWeak = 3
	// coachedGames is how many of the latest games count, so that a weakness can be outgrown.
	coachedGames = 30
	// minEvidence sets must have been found to call a pattern slow, or missed to call it missed.
	minEvidence = 3
	// A pattern is slow if its median is this many times that of all sets,
	slowRatio = 1.25
	// and missed if its odds of being missed are this many times those of all sets.
	missRatio = 1.5
)

// Pattern is the sets in which just the same features differ. There are fifteen.
type Pattern struct {
	Differs uint8  `json:"-"` // as from Differs
	Name    string `json:"name"`
	Found   int    `json:"found"`
	Missed  int    `json:"missed"`
	Median  Millis `json:"median_ms"`
	Weak    bool   `json:"weak"`

	slow, missed float64 // 1 or more if it is
}

// patterns lists them all, the weakest first.
func patterns(games []played) []Pattern {
	games = slices.DeleteFunc(slices.Clone(games), func(g played) bool { return !g.Coached })
	times, missed := map[uint8][]time.Duration{}, map[uint8]int{}
	var allTimes []time.Duration
	allMissed := 0
	for _, g := range games[max(0, len(games)-coachedGames):] {
		for _, f := range g.Finds {
			if f.Reaction > 0 {
				times[f.Differs], allTimes = append(times[f.Differs], f.Reaction), append(allTimes, f.Reaction)
			}
		}
		for _, differs := range g.Missed {
			missed[differs]++
			allMissed++
		}
	}
	odds := func(missed, found int) float64 { return float64(missed+1) / float64(found+1) }
	var all []Pattern
	for differs := uint8(1); differs < 16; differs++ {
		p := Pattern{Differs: differs, Name: patternName(differs), Found: len(times[differs]), Missed: missed[differs], Median: median(times[differs])}
		if p.Found >= minEvidence {
			p.slow = float64(p.Median) / float64(median(allTimes)) / slowRatio
		}
		if p.Missed >= minEvidence {
			p.missed = odds(p.Missed, p.Found) / odds(allMissed, len(allTimes)) / missRatio
		}
		all = append(all, p)
	}
	slices.SortStableFunc(all, func(a, b Pattern) int { return cmp.Compare(max(b.slow, b.missed), max(a.slow, a.missed)) })
	for i, p := range all[:MaxWeak] {
		all[i].Weak = max(p.slow, p.missed) >= 1
	}
	return all
}

func patternName(differs uint8) string {
	var names []string
	for feature := engine.Number; feature <= engine.Shape; feature++ {
		if differs&(1<<feature) != 0 {
			names = append(names, feature.String())
		}
	}
	switch len(names) {
	case 1:
		return "only the " + names[0] + " differs"
	case 4:
		return "all four features differ"
	}
	return phrase.And(names) + " differ"
}

// Advice has a sentence for each weak pattern.
func (h *History) Advice() (lines []string) {
	for _, p := range h.Report.Patterns {
		switch {
		case !p.Weak:
		case p.slow >= p.missed:
			lines = append(lines, fmt.Sprintf("You are slow to see sets where %s: %s, over %s.", p.Name, p.Median, phrase.Count(p.Found, "set")))
		default:
			lines = append(lines, fmt.Sprintf("You often miss sets where %s: %d of %d.", p.Name, p.Missed, p.Missed+p.Found))
		}
	}
	return lines
}
