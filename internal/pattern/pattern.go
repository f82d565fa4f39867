// Package pattern sorts sets by which features differ, and finds the kinds that a
// player, or a class, finds hard.
package pattern

import (
	"cmp"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"lanset/engine"
)

const (
	// MaxWeak patterns are called weak at a time.
	MaxWeak = 3
	// minEvidence sets must have been found to call a pattern slow, or missed to call it missed.
	minEvidence = 3
	// A pattern is slow if its median is this many times that of all sets,
	slowRatio = 1.25
	// and missed if its odds of being missed are this many times those of all sets.
	missRatio = 1.5
)

// Find is one set that was taken.
type Find struct {
	Reaction time.Duration `json:"reaction"` // 0 where it says nothing about the eye
	Differs  uint8         `json:"differs"`
}

// Differs has a bit for each feature that is not the same on all the cards.
func Differs(cards []engine.Card) (bits uint8) {
	for _, feature := range engine.Differing(cards) {
		bits |= 1 << feature
	}
	return bits
}

// Comparable reports whether a game is a race for the usual sets, face up and with no hints.
func Comparable(v engine.View) bool {
	usualSets := v.Rules.PlayedDeck() == engine.FullDeck && v.Rules.Pick() == 3
	faceUp := v.Rules.Flow() != engine.TacticalFlow && v.Rules.Flow() != engine.MemoryFlow
	return usualSets && faceUp && !v.Hinted && !v.Rules.Practice
}

// Pattern is the sets in which just the same features differ. There are fifteen.
type Pattern struct {
	Differs  uint8  `json:"-"`
	Name     string `json:"name"`
	Found    int    `json:"found"`
	Missed   int    `json:"missed"`
	MedianMS int64  `json:"median_ms"`
	Weak     bool   `json:"weak"`

	slow, missed float64 // 1 or more if it is
}

// Slow reports whether a weak pattern is slow, more than it is missed.
func (p Pattern) Slow() bool { return p.slow >= p.missed }

// Rank lists all the patterns, the weakest first. missed has Differs for each set that got away.
func Rank(finds []Find, missed []uint8) []Pattern {
	times, misses := map[uint8][]time.Duration{}, map[uint8]int{}
	var allTimes []time.Duration
	for _, f := range finds {
		if f.Reaction > 0 {
			times[f.Differs], allTimes = append(times[f.Differs], f.Reaction), append(allTimes, f.Reaction)
		}
	}
	for _, differs := range missed {
		misses[differs]++
	}
	odds := func(missed, found int) float64 { return float64(missed+1) / float64(found+1) }
	var all []Pattern
	for differs := uint8(1); differs < 16; differs++ {
		median := Median(times[differs])
		p := Pattern{Differs: differs, Name: name(differs), Found: len(times[differs]), Missed: misses[differs]}
		p.MedianMS = median.Round(time.Millisecond).Milliseconds()
		if p.Found >= minEvidence {
			p.slow = float64(median) / float64(Median(allTimes)) / slowRatio
		}
		if p.Missed >= minEvidence {
			p.missed = odds(p.Missed, p.Found) / odds(len(missed), len(allTimes)) / missRatio
		}
		all = append(all, p)
	}
	weakness := func(p Pattern) float64 { return max(p.slow, p.missed) }
	slices.SortStableFunc(all, func(a, b Pattern) int { return cmp.Compare(weakness(b), weakness(a)) })
	for i, p := range all[:MaxWeak] {
		all[i].Weak = weakness(p) >= 1
	}
	return all
}

func name(differs uint8) string {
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
	return english.WordSeries(names, "and") + " differ"
}

// Median is the middle time, or 0 with none.
func Median(times []time.Duration) time.Duration {
	if len(times) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
