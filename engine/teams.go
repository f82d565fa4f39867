package engine

import (
	"cmp"
	"slices"

	"lanset/engine/internal/evening"
)

// dealTeams gives a team to each player who has none: by stars, each goes to the team
// with the fewest members, and then the fewest stars.
func dealTeams(seats seating, teams int, book *evening.Book) {
	if teams == 0 || seats.count(func(s *seat) bool { return s.plays() && s.team == 0 }) == 0 {
		return
	}
	players := filter(seats, (*seat).plays)
	// Those who have a team are counted first.
	slices.SortStableFunc(players, func(a, b *seat) int {
		return cmp.Or(min(b.team, 1)-min(a.team, 1), book.Of(b.Player).Stars-book.Of(a.Player).Stars)
	})
	var members, stars [maxTeams + 1]int
	for _, s := range players {
		weakest := 1
		for team := 2; team <= teams; team++ {
			if cmp.Or(members[team]-members[weakest], stars[team]-stars[weakest]) < 0 {
				weakest = team
			}
		}
		s.team = cmp.Or(s.team, weakest)
		members[s.team]++
		stars[s.team] += book.Of(s.Player).Stars
	}
}

// rankTeams adds up the teams that have players, best first.
func rankTeams(rules Rules, players []*seat) (teams []Team) {
	largest := 0
	for number := 1; number <= rules.Teams; number++ {
		team := Team{Number: number}
		for _, s := range filter(players, func(s *seat) bool { return s.team == number }) {
			team.Score, team.Seats = team.Score+s.tally.score, append(team.Seats, s.Seat)
		}
		if team.Seats != nil {
			teams, largest = append(teams, team), max(largest, len(team.Seats))
		}
	}
	for i, team := range teams {
		if rules.party() { // where everyone scores, one more member would be worth more than skill
			teams[i].Score = team.Score * largest / len(team.Seats)
		}
	}
	slices.SortStableFunc(teams, func(a, b Team) int { return b.Score - a.Score })
	for i, team := range teams {
		teams[i].Place = 1 + slices.IndexFunc(teams, func(t Team) bool { return t.Score == team.Score })
	}
	return teams
}
