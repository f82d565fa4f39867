package engine

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	// maxGames is how many games the scoreboard lists.
	maxGames = 32
	// maxStandings bounds the players that the evening remembers. The last who has no seat goes first.
	maxStandings = 64
	// maxPoints bounds a game's race over time. A longer one is thinned.
	maxPoints = 512
)

// evening keeps what the results and the scoreboard tell. It learns from the news,
// and like the news it is not hashed.
type evening struct {
	games     []Played
	players   []*totals // those who have finished a game
	standings []Standing
	awards    []Award

	// Of this game.
	firstRace        int
	race             []Point
	fastest, closest *Feat
}

// totals is one player's evening. It outlives their seat.
type totals struct {
	Standing
	id    int // its player's
	hard  int // sets that differed in every feature
	close int // true claims that lost their race
}

// totalsOf returns a player's totals, which are new unless they have finished a game here.
func (e *evening) totalsOf(id int) *totals {
	if i := slices.IndexFunc(e.players, func(t *totals) bool { return t.id == id }); i >= 0 {
		return e.players[i]
	}
	return &totals{id: id}
}

func (e *evening) beginGame(firstRace int) {
	e.firstRace, e.race, e.fastest, e.closest = firstRace, make([]Point, 0, maxPoints), nil, nil
}

// hear notes the feats in a seat's news.
func (e *evening) hear(s *seat, n News) {
	switch {
	case n.Kind == Won:
		keepBest(&e.fastest, Feat{s.Seat, NoSeat, n.Cards, max(n.Reaction, time.Microsecond)})
		s.totals.hard += choose(len(Differing(n.Cards)) == n.Cards[0].Features(), 1, 0)
	case n.closeRace >= max(1, e.firstRace):
		keepBest(&e.closest, Feat{n.Rival, s.Seat, n.Cards, n.Margin})
		s.totals.close++
	}
}

// keepBest keeps the feat with the shorter time.
func keepBest(best **Feat, f Feat) {
	if *best == nil || f.Time < (*best).Time {
		*best = f.clone()
	}
}

func (f *Feat) clone() *Feat {
	if f == nil {
		return nil
	}
	return &Feat{f.Seat, f.Rival, slices.Clone(f.Cards), f.Time}
}

// chart notes each score that has changed.
func (e *evening) chart(seats []*seat, at time.Duration) {
	for _, s := range seats {
		if s.tally.score == s.tally.charted {
			continue
		}
		if len(e.race) >= maxPoints {
			e.thin()
		}
		s.tally.charted = s.tally.score
		e.race = append(e.race, Point{at, s.Seat, s.tally.score})
	}
}

// thin drops every other point of each seat, and keeps its last.
func (e *evening) thin() {
	left := map[int]int{}
	for _, p := range e.race {
		left[p.Seat]++
	}
	e.race = slices.DeleteFunc(e.race, func(p Point) bool {
		left[p.Seat]--
		return left[p.Seat]%2 == 1
	})
}

func (e *evening) endGame(g *gameState, rules Rules, seats []*seat) {
	e.chart(seats, g.took)
	if n := len(e.race); n > 0 && e.race[n-1].At < g.took { // so that the chart runs to the end
		e.race = append(e.race, Point{g.took, e.race[n-1].Seat, e.race[n-1].Score})
	}
	if rules.tactical() {
		e.fastest = nil
	}
	played, players := Played{Number: g.number, Way: rules.Way().Name}, filter(seats, (*seat).played)
	for _, s := range players {
		t, game := s.totals, &s.tally
		if !slices.Contains(e.players, t) {
			e.players = append(e.players, t)
		}
		t.Games, t.Points, t.Sets, t.Wrong = t.Games+1, t.Points+game.score, t.Sets+game.sets, t.Wrong+game.wrong
		if game.fastest != 0 && !rules.tactical() {
			t.Fastest = min(game.fastest, cmp.Or(t.Fastest, game.fastest))
		}
		if g.counts {
			t.Stars += 1 + len(filter(players, func(other *seat) bool { return other.tally.place > game.place }))
		}
		if game.won {
			t.Wins++
			played.Winners, played.Score = append(played.Winners, s.Name), game.result
		}
	}
	e.games = append(slices.Delete(e.games, 0, max(0, len(e.games)+1-maxGames)), played)
	e.rank(seats)
}

// rank works out the standings and the awards, after a game or a change of seats.
func (e *evening) rank(seats []*seat) {
	for _, t := range e.players {
		if t.Seat = slices.IndexFunc(seats, func(s *seat) bool { return s.totals == t }); t.Seat != NoSeat {
			t.Name = seats[t.Seat].Name
		}
	}
	slices.SortStableFunc(e.players, func(a, b *totals) int { return better(a.Standing, b.Standing) })
	for i := len(e.players) - 1; i >= 0 && len(e.players) > maxStandings; i-- {
		if e.players[i].Seat == NoSeat {
			e.players = slices.Delete(e.players, i, i+1)
		}
	}
	e.standings, e.awards = each(e.players, func(t *totals) Standing { return t.Standing }), nil
	Rank(e.standings)
	unpraised := filter(e.players, func(t *totals) bool { return better(e.standings[0], t.Standing) != 0 })
	for _, award := range awards {
		earned := filter(unpraised, func(t *totals) bool { return award.merit(t) > 0 })
		if len(earned) > 0 {
			best := slices.MaxFunc(earned, func(a, b *totals) int { return award.merit(a) - award.merit(b) })
			e.awards = append(e.awards, Award{award.title, best.Name, award.why(best)})
			unpraised = slices.DeleteFunc(unpraised, func(t *totals) bool { return t == best })
		}
	}
}

// awards each go to the player with the most merit, of those who neither lead nor have one.
var awards = []struct {
	title string
	merit func(*totals) int
	why   func(*totals) string
}{
	{"Quick eye", func(t *totals) int { return int(choose(t.Fastest == 0, 0, maxTimer-t.Fastest).Milliseconds()) },
		func(t *totals) string { return fmt.Sprintf("a set in %.1f s", t.Fastest.Seconds()) }},
	{"Deep diver", func(t *totals) int { return t.hard },
		func(t *totals) string { return plural(t.hard, "set") + " with nothing alike" }},
	{"Sure hand", func(t *totals) int { return t.Sets - 2*t.Wrong },
		func(t *totals) string { return plural(t.Sets, "set") + " and " + plural(t.Wrong, "slip") }},
	{"So close", func(t *totals) int { return t.close },
		func(t *totals) string { return plural(t.close, "true set") + " just too late" }},
	{"Brave heart", func(t *totals) int { return t.Sets + t.Wrong },
		func(t *totals) string { return plural(t.Sets+t.Wrong, "claim") + " dared" }},
}

func (e *evening) show(v *View) {
	v.Standings, v.Awards = slices.Clone(e.standings), slices.Clone(e.awards)
	v.Games = each(e.games, func(p Played) Played {
		p.Winners = slices.Clone(p.Winners)
		return p
	})
	if r := v.Result; r != nil {
		r.Race, r.FastestSet, r.Closest = slices.Clone(e.race), e.fastest.clone(), e.closest.clone()
	}
}
