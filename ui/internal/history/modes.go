package history

import (
	"slices"
	"strconv"
	"time"

	"lanset/ui/internal/phrase"
)

// Mode is the player's record in one way to play. Aided games count towards Games and
// Wins, and give the best score only until another game has. A game lost alone never does.
type Mode struct {
	ID        string `json:"way"`
	Name      string `json:"name"`
	Games     int    `json:"games"`
	Wins      int    `json:"wins"`
	BestScore int    `json:"best_score"`
	BestAided bool   `json:"best_aided"`
	Fastest   Millis `json:"fastest_set_ms"`
	Median    Millis `json:"median_set_ms"`

	scored bool // BestScore is a game's
}

// Best words the best score.
func (m Mode) Best() string {
	return phrase.Either(m.scored, strconv.Itoa(m.BestScore)+phrase.If(m.BestAided, " (aided)"), "-")
}

func (m *Mode) score(g Game) {
	lostAlone := !g.Won && len(g.Rivals) == 0
	firstUnaided := m.BestAided && !g.Aided
	higher := m.BestAided == g.Aided && g.Score > m.BestScore
	if !lostAlone && !g.Short && (!m.scored || firstUnaided || higher) {
		m.BestScore, m.BestAided, m.scored = g.Score, g.Aided, true
	}
}

// modes lists the most played first.
func modes(games []Game) []Mode {
	all, times := []Mode{}, map[string][]time.Duration{}
	for _, g := range games {
		i := slices.IndexFunc(all, func(m Mode) bool { return m.ID == g.Way })
		if i < 0 {
			i, all = len(all), append(all, Mode{ID: g.Way, Name: g.WayName})
		}
		if all[i].Games++; g.Won {
			all[i].Wins++
		}
		all[i].score(g)
		if !g.Aided {
			times[g.Way] = append(times[g.Way], g.reactions()...)
		}
	}
	for i, m := range all {
		all[i].Fastest, all[i].Median = fastest(times[m.ID]), median(times[m.ID])
	}
	slices.SortStableFunc(all, func(a, b Mode) int { return b.Games - a.Games })
	return all
}
