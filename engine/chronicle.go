package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// maxGames is how many games the scoreboard lists.
	maxGames = 32
	// maxPoints bounds a game's race over time. A longer one is thinned.
	maxPoints = 512
)

// chronicle keeps what the results and the scoreboard tell. It has no say in play,
// so like the news it is not hashed.
type chronicle struct {
	games            []Played
	firstRace        int // of this game
	race             []Point
	fastest, closest *Feat
}

// standing is one seat's part of the chronicle.
type standing struct {
	games, points int // over the finished games
	charted       int // the score at its last Point
	roundStart    int // the score when this round began
	lastRound     int
}

func (c *chronicle) beginGame(seats []*seat, firstRace int) {
	c.firstRace = firstRace
	c.race, c.fastest, c.closest = make([]Point, 0, maxPoints), nil, nil
	for _, s := range seats {
		s.standing = standing{games: s.standing.games, points: s.standing.points}
	}
}

// chart notes each score that has changed.
func (c *chronicle) chart(seats []*seat, at time.Duration) {
	for _, s := range seats {
		if s.tally.score == s.standing.charted {
			continue
		}
		if len(c.race) >= maxPoints {
			c.thin()
		}
		s.standing.charted = s.tally.score
		c.race = append(c.race, Point{At: at, Seat: s.index, Score: s.tally.score})
	}
}

// thin drops every other point of each seat, and keeps its last.
func (c *chronicle) thin() {
	left := map[int]int{}
	for _, p := range c.race {
		left[p.Seat]++
	}
	c.race = slices.DeleteFunc(c.race, func(p Point) bool {
		left[p.Seat]--
		return left[p.Seat]%2 == 1
	})
}

// keepBest keeps the feat with the shorter time.
func keepBest(best **Feat, f Feat) {
	if *best == nil || f.Time < (*best).Time {
		*best = &f
	}
}

func (f *Feat) clone() *Feat {
	if f == nil {
		return nil
	}
	return &Feat{Seat: f.Seat, Rival: f.Rival, Cards: slices.Clone(f.Cards), Time: f.Time}
}

// endRound returns the standings in words.
func (c *chronicle) endRound(seats []*seat) string {
	for _, s := range seats {
		s.standing.lastRound, s.standing.roundStart = s.tally.score-s.standing.roundStart, s.tally.score
	}
	ranked := slices.DeleteFunc(slices.Clone(seats), func(s *seat) bool { return !s.tally.played })
	slices.SortStableFunc(ranked, func(a, b *seat) int { return b.tally.score - a.tally.score })
	return strings.Join(each(ranked, func(s *seat) string { return fmt.Sprint(s.name, " ", s.tally.score) }), ", ")
}

func (c *chronicle) endGame(number int, rules Rules, seats []*seat) {
	played := Played{Number: number, Way: rules.Way().Name}
	for _, s := range seats {
		if s.tally.played {
			s.standing.games, s.standing.points = s.standing.games+1, s.standing.points+s.tally.score
		}
		if s.tally.won {
			played.Winners, played.Score = append(played.Winners, s.name), s.tally.score
		}
	}
	c.games = append(slices.Delete(c.games, 0, max(0, len(c.games)+1-maxGames)), played)
}

func (c *chronicle) show(v *View) {
	v.Games = each(c.games, func(p Played) Played {
		p.Winners = slices.Clone(p.Winners)
		return p
	})
	if v.Result != nil {
		v.Result.Race, v.Result.FastestSet, v.Result.Closest = slices.Clone(c.race), c.fastest.clone(), c.closest.clone()
	}
}
