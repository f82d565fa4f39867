package engine

import (
	"cmp"
	"slices"
	"time"
)

// Standing is one player's totals over some games: an evening's, or a class's.
type Standing struct {
	Name  string
	Seat  int // or NoSeat, once the seat has gone to another
	Place int // from 1, and shared in a tie

	// Stars count games by placing, since their points differ: one for each game
	// that counts, and one more for each player placed below.
	Stars               int
	Games, Wins, Points int
	Sets, Wrong         int
	Fastest             time.Duration // 0 with no set
}

func better(a, b Standing) int { return cmp.Or(b.Stars-a.Stars, b.Wins-a.Wins, b.Points-a.Points) }

// Rank sorts standings by stars, then wins, then points, and gives each its Place.
func Rank(standings []Standing) {
	slices.SortStableFunc(standings, better)
	for i := range standings {
		standings[i].Place = i + 1
		if i > 0 && better(standings[i-1], standings[i]) == 0 {
			standings[i].Place = standings[i-1].Place
		}
	}
}

// Award is praise for a player who did not win the evening.
type Award struct {
	Title string // such as "Quick eye"
	Name  string
	Why   string // such as "a set in 1.2 s"
}
