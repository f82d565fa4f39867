package classroom

import (
	"cmp"
	"slices"
	"time"

	"lanset/engine"
)

// Standings is the class at one moment.
type Standings struct {
	Name    string
	Addr    string // where pupils can join
	Locked  bool
	Size    int
	Rules   engine.Rules
	Pupils  []Row // best first
	Tables  []Table
	Warning string // such as a data folder that cannot be written
}

// Row is one pupil's line on the leaderboard.
type Row struct {
	Rank    int // shared by equal scores
	Name    string
	Table   int    // 0 with none
	Status  string // "joining", "seated", "away" or "left"
	Score   int    // over all games, one under way included
	Games   int
	Wins    int
	Fastest time.Duration // in a finished game; 0 with no set
}

// Table is one table's progress.
type Table struct {
	Number int
	Phase  string // "lobby", "starting", "playing", "over" or "away"
	Pupils int
	Deck   int // cards not yet dealt
}

func (r *roll) standings() Standings {
	s := Standings{Size: r.Size, Rules: r.rules()}
	for _, e := range r.pupils(func(e *entry) bool { return !r.leftUnplayed(e) }) {
		sum := r.total(e)
		row := Row{
			Name: e.Name, Status: r.status(e), Score: sum.Score, Games: sum.Games, Wins: sum.Wins,
			Fastest: time.Duration(sum.FastestMS) * time.Millisecond,
		}
		if g := r.table(e); g != nil && !e.Left {
			row.Table = g.Number
		}
		s.Pupils = append(s.Pupils, row)
	}
	slices.SortStableFunc(s.Pupils, func(a, b Row) int { return cmp.Or(b.Score-a.Score, a.Table-b.Table) })
	for i := range s.Pupils {
		s.Pupils[i].Rank = i + 1
		if i > 0 && s.Pupils[i].Score == s.Pupils[i-1].Score {
			s.Pupils[i].Rank = s.Pupils[i-1].Rank
		}
	}
	for _, g := range r.Tables {
		t := Table{Number: g.Number, Phase: r.phase(g)}
		t.Pupils = len(r.pupils(func(e *entry) bool { return e.Table == g.Serial && !e.Left }))
		if g.begun() {
			t.Deck = g.Games[len(g.Games)-1].Deck
		}
		if t.Pupils > 0 {
			s.Tables = append(s.Tables, t)
		}
	}
	return s
}

func (r *roll) status(e *entry) string {
	switch {
	case e.Left:
		return "left"
	case !r.present(e):
		return "away"
	case e.addr == "":
		return "joining"
	}
	return "seated"
}

func (r *roll) phase(g *group) string {
	switch {
	case g.finished() || g.Ended && !g.begun():
		return "over"
	case len(r.at(g)) == 0:
		return "away"
	case g.begun():
		return "playing"
	case g.Go:
		return "starting"
	}
	return "lobby"
}
