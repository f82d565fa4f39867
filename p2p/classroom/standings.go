package classroom

import (
	"cmp"
	"slices"
	"time"

	"lanset/engine"
)

// Standings is the class at one moment.
type Standings struct {
	Name   string
	Addr   string // where pupils can join
	Locked bool
	Size   int
	Rules  engine.Rules
	Pupils []Row // best first
	Tables []Table
	Games  []Game // by table, in the order of opening
	// Waiting names the pupils for whom a table is paused, by its number.
	Waiting map[int][]string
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
	Phase  string // "lobby", "starting", "playing", "paused", "over" or "away"
	Pupils int
	Deck   int // cards not yet dealt
}

// Game is one pupil's share of one game.
type Game struct {
	Name    string
	Number  int // among the pupil's own games, from 1
	Table   int
	Mode    string
	Score   int
	Won     bool
	Over    bool
	Fastest time.Duration // 0 with no set
	// Source is "verified" or "split" for scores from a transcript, as lanset verify
	// would call it, and "reported" for those that only the pupils' programs have told.
	Source string
}

func (r *roll) games() (games []Game) {
	played, modes := map[int]int{}, map[*group]string{}
	for _, o := range r.outcomes() {
		e := r.pupil(o.pupil)
		if e == nil {
			continue
		}
		if _, known := modes[o.table]; !known {
			rules, _ := engine.DecodeRules(o.table.Rules) // checked when set or loaded
			modes[o.table] = rules.Way().ID
		}
		played[o.pupil]++
		games = append(games, Game{
			Name: e.Name, Number: e.Past.Games + played[o.pupil], Table: o.table.Number, Mode: modes[o.table],
			Score: o.Score, Won: o.Wins > 0, Over: o.sheet.Over, Fastest: time.Duration(o.FastestMS) * time.Millisecond,
			Source: [...]string{reported: "reported", split: "split", verified: "verified"}[o.sheet.Source],
		})
	}
	return games
}

func (r *roll) standings() Standings {
	s, totals := Standings{Size: r.Size, Rules: r.rules(), Games: r.games(), Waiting: map[int][]string{}}, r.totals()
	for _, e := range r.Pupils {
		sum := totals[e.Serial]
		if e.Removed || e.Left && sum == (tally{}) {
			continue
		}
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
		t := Table{Number: g.Number, Phase: r.phase(g), Pupils: len(r.members(g))}
		awaited := r.awaited(g)
		if t.Phase == "away" {
			awaited = r.members(g)
		}
		for _, e := range awaited {
			s.Waiting[g.Number] = append(s.Waiting[g.Number], e.Name)
		}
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
	case len(r.awaited(g)) > 0:
		return "paused"
	case g.begun():
		return "playing"
	case g.Go:
		return "starting"
	}
	return "lobby"
}
