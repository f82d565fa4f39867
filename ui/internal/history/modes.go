package history

import (
	"slices"
	"time"
)

// Mode is the player's record in one way to play. Hinted and practice games
// count only towards Games and Wins, and a game lost alone is no best score.
type Mode struct {
	ID        string `json:"way"`
	Name      string `json:"name"`
	Games     int    `json:"games"`
	Wins      int    `json:"wins"`
	BestScore int    `json:"best_score"`
	Fastest   Millis `json:"fastest_set_ms"`
	Median    Millis `json:"median_set_ms"`
}

// modes lists the most played first.
func modes(games []played) []Mode {
	all, times := []Mode{}, map[string][]time.Duration{}
	for _, g := range games {
		i := slices.IndexFunc(all, func(m Mode) bool { return m.ID == g.Way })
		if i < 0 {
			i, all = len(all), append(all, Mode{ID: g.Way, Name: g.WayName})
		}
		if all[i].Games++; g.Won {
			all[i].Wins++
		}
		if g.Aided {
			continue
		}
		times[g.Way] = append(times[g.Way], g.reactions()...)
		if lostAlone := !g.Won && len(g.Rivals) == 0; !lostAlone {
			all[i].BestScore = max(all[i].BestScore, g.Score)
		}
	}
	for i, m := range all {
		all[i].Fastest, all[i].Median = fastest(times[m.ID]), median(times[m.ID])
	}
	slices.SortStableFunc(all, func(a, b Mode) int { return b.Games - a.Games })
	return all
}
