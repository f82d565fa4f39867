package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Scoreboard is all the games at a table so far.
type Scoreboard struct {
	Standings Grid // the first three stand on the podium
	Awards    []Feat
	Games     []string // the latest, newest first
}

// Stars explains what an evening is ranked by.
const Stars = "A game earns one star, and one more for each player placed below."

// Scoreboard presents the evening.
func (t Table) Scoreboard() Scoreboard {
	s := Scoreboard{Standings: Grid{Title: "Player", Head: []string{"Stars", "Wins", "Games", "Points"}}}
	for _, standing := range t.View.Standings {
		p := t.Player(standing.Seat)
		p.Name, p.Place, p.Tags = standing.Name, standing.Place, nil
		s.Standings.add(p, strings.Fields(fmt.Sprint(standing.Stars, standing.Wins, standing.Games, standing.Points))...)
	}
	for _, award := range t.View.Awards {
		seat := slices.IndexFunc(t.View.Seats, func(seat engine.Seat) bool { return seat.Name == award.Name })
		s.Awards = append(s.Awards, Feat{award.Title, award.Name + ", " + award.Why, nil, seat})
	}
	for _, g := range slices.Backward(t.View.Games) {
		won := phrase.If(len(g.Winners) > 0, fmt.Sprintf("%s won with %d", phrase.Some(g.Winners, 3), g.Score))
		s.Games = append(s.Games, fmt.Sprintf("Game %d, %s: %s.", g.Number, g.Way, cmp.Or(won, "nobody won")))
	}
	return s
}

// Podium is the evening in words, for when a player leaves. A game alone has none, and a class has its own.
func (t Table) Podium() []string {
	s := t.Scoreboard()
	if len(s.Games) == 0 || len(s.Standings.Rows) < 2 || t.InClass() {
		return nil
	}
	games := phrase.Count(t.View.Games[len(s.Games)-1].Number, "game")
	lines := slices.Insert(s.Standings.Sentences(), 0, "The evening at "+t.Table+", after "+games+":")
	for _, award := range s.Awards {
		lines = append(lines, award.String()+".")
	}
	return lines
}
