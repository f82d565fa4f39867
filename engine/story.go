package engine

import (
	"slices"
	"time"
)

// maxPoints bounds a game's race over time. A longer one is thinned.
const maxPoints = 512

// story is what the results tell of one game. Like the news, from which it learns, it is not hashed.
type story struct {
	firstRace        int
	race             []Point
	fastest, closest *Feat
}

// hear notes the feats in a seat's verdict.
func (y *story) hear(s *seat, n News) {
	switch {
	case n.Kind == Won:
		keepBest(&y.fastest, Feat{s.Seat, NoSeat, n.Cards, max(n.Reaction, time.Microsecond)})
		s.tally.hard += choose(len(Differing(n.Cards)) == n.Cards[0].Features(), 1, 0)
	case n.closeRace >= max(1, y.firstRace):
		keepBest(&y.closest, Feat{n.Rival, s.Seat, n.Cards, n.Margin})
		s.tally.close++
	}
}

// keepBest keeps the feat with the shorter time.
func keepBest(best **Feat, f Feat) {
	if *best == nil || f.Time < (*best).Time {
		f.Cards = slices.Clone(f.Cards)
		*best = &f
	}
}

// chart notes each score that has changed.
func (y *story) chart(seats []*seat, at time.Duration) {
	for _, s := range seats {
		if s.tally.score == s.tally.charted {
			continue
		}
		if len(y.race) >= maxPoints {
			y.thin()
		}
		s.tally.charted = s.tally.score
		y.race = append(y.race, Point{at, s.Seat, s.tally.score})
	}
}

// thin drops every other point of each seat, and keeps its last.
func (y *story) thin() {
	left := map[int]int{}
	for _, p := range y.race {
		left[p.Seat]++
	}
	y.race = slices.DeleteFunc(y.race, func(p Point) bool {
		left[p.Seat]--
		return left[p.Seat]%2 == 1
	})
}

// tell adds the story to a game's result.
func (y *story) tell(r *Result, timed bool) {
	r.Race, r.FastestSet, r.Closest = slices.Clone(y.race), choose(timed, y.fastest, nil), y.closest
	if n := len(r.Race); n > 0 && r.Race[n-1].At < r.Took { // so that the chart runs to the end
		r.Race = append(r.Race, Point{r.Took, r.Race[n-1].Seat, r.Race[n-1].Score})
	}
}
