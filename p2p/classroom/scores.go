package classroom

import (
	"cmp"
	"slices"

	"lanset/engine"
	"lanset/engine/game"
)

// Where a game's scores come from, the least trusted first.
const (
	reported = iota // by the pupils' programs
	split           // from a transcript in which fewer than a majority carried on
	verified        // from a sound transcript
)

// scoresheet is one game's standing at a table. Every pupil there reports every seat, so
// the room still learns the score of one who has gone.
type scoresheet struct {
	Number int      `cbor:"1,keyasint" json:"number"`
	Step   int      `cbor:"2,keyasint" json:"step"` // the later standing wins
	Over   bool     `cbor:"3,keyasint" json:"over"`
	Deck   int      `cbor:"4,keyasint" json:"deck"`
	Seats  []result `cbor:"5,keyasint" json:"seats"`
	Source int      `cbor:"-" json:"source"`
}

// result is one seat's share of a game.
type result struct {
	_         struct{} `cbor:",toarray"`
	Score     int      `json:"score"`
	Won       bool     `json:"won"`
	FastestMS uint32   `json:"fastest_ms"`
	Absent    bool     `json:"absent"` // its pupil left the table, and has no score in this game
}

func standingOf(view engine.View, step int) scoresheet {
	g := scoresheet{Number: view.Game, Step: step, Over: view.Result != nil, Deck: view.Deck}
	for i, seat := range view.Seats[:min(len(view.Seats), engine.MaxSeats)] {
		own := result{Score: seat.Score, Absent: seat.Status == game.Left && seat.Score == 0}
		if end := view.Result; end != nil {
			// A game ended before anybody scored is a tie that nobody has earned.
			own.Won = slices.Contains(end.Winners, i) && seat.Score > 0
			if i < len(end.Fastest) && end.Fastest[i] > 0 {
				own.FastestMS = uint32(max(1, end.Fastest[i].Milliseconds()))
			}
		}
		g.Seats = append(g.Seats, own)
	}
	return g
}

func (g scoresheet) sound() bool {
	wild := slices.ContainsFunc(g.Seats, func(seat result) bool { return seat.Score < -maxScore || seat.Score > maxScore })
	return !wild && g.Number >= 1 && g.Number <= maxGames && len(g.Seats) <= engine.MaxSeats && g.Source >= reported && g.Source <= verified
}

// supersedes reports whether this is the better account of a game. A transcript's
// beats any report, and otherwise a game's end is told once.
func (g scoresheet) supersedes(old scoresheet) bool {
	if g.Source != old.Source {
		return g.Source > old.Source || !old.Over && g.Over && g.Source != reported
	}
	return !old.Over && (g.Over || g.Step > old.Step)
}

func (g *group) record(standing scoresheet) {
	i, known := slices.BinarySearchFunc(g.Games, standing.Number, func(g scoresheet, n int) int { return g.Number - n })
	if !known {
		g.Games = slices.Insert(g.Games, i, standing)
	} else if standing.supersedes(g.Games[i]) {
		g.Games[i] = standing
	}
}

func (g *group) begun() bool    { return len(g.Games) > 0 }
func (g *group) finished() bool { return g.begun() && g.Games[len(g.Games)-1].Over }

// tally sums a pupil's games.
type tally struct {
	Score     int    `json:"score"`
	Games     int    `json:"games"`
	Wins      int    `json:"wins"`
	FastestMS uint32 `json:"fastest_ms"`
}

func (t tally) plus(other tally) tally {
	fastest := min(cmp.Or(t.FastestMS, other.FastestMS), cmp.Or(other.FastestMS, t.FastestMS))
	return tally{t.Score + other.Score, t.Games + other.Games, t.Wins + other.Wins, fastest}
}

// outcome is one pupil's share of one game. One under way has a score, which
// keeps the leaderboard live, but does not yet count as a game.
type outcome struct {
	tally
	pupil int // a serial
	table *group
	sheet scoresheet
}

// outcomes lists them all, table by table in the order of opening.
func (r *roll) outcomes() (all []outcome) {
	tables := slices.Concat(r.Retired, r.Tables)
	slices.SortFunc(tables, func(a, b *group) int { return a.Serial - b.Serial })
	for _, g := range tables {
		for _, sheet := range g.Games {
			from := len(all)
			for _, h := range g.Seats {
				if h.Seat >= len(sheet.Seats) || sheet.Seats[h.Seat].Absent {
					continue
				}
				own := sheet.Seats[h.Seat]
				share := tally{Score: own.Score, FastestMS: own.FastestMS}
				if own.Won {
					share.Wins = 1
				}
				// A pupil who came back on another machine has had two seats in one game.
				if i := slices.IndexFunc(all[from:], func(o outcome) bool { return o.pupil == h.Pupil }); i >= 0 {
					all[from+i].tally = all[from+i].plus(share)
					continue
				}
				if sheet.Over {
					share.Games = 1
				}
				all = append(all, outcome{share, h.Pupil, g, sheet})
			}
		}
	}
	return all
}

// totals is by the pupil's serial.
func (r *roll) totals() map[int]tally {
	sums := make(map[int]tally, len(r.Pupils))
	for _, e := range r.Pupils {
		sums[e.Serial] = e.Past
	}
	for _, o := range r.outcomes() {
		sums[o.pupil] = sums[o.pupil].plus(o.tally)
	}
	return sums
}
