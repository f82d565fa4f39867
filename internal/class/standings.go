// Package class is what a teacher sees of a class and can ask of it. The room
// fills these types in, and the teacher's front ends draw them.
package class

import (
	"cmp"
	"slices"

	"lanset/engine"
)

// Standings is a class at one moment. Its JSON is the class line of docs/classroom.md.
type Standings struct {
	Name     string      `json:"name"`
	Size     int         `json:"size"`
	Mode     engine.Mode `json:"mode"`
	Chat     bool        `json:"chat"`
	Locked   bool        `json:"locked"` // nobody new is admitted
	Paused   bool        `json:"paused"`
	Reclaims []string    `json:"reclaims"` // the rows that are asked for from another device
	Removed  []string    `json:"removed"`
	Hard     []string    `json:"hard"` // the kinds of set that were found slowly, or missed
	Tables   []Table     `json:"tables"`
	Pupils   []Row       `json:"pupils"` // best first

	Rules     engine.Rules `json:"-"`
	Games     []Game       `json:"-"` // by table, in the order of opening
	Door      Door         `json:"-"`
	Dismissed bool         `json:"-"`
	Warning   string       `json:"-"` // such as a data folder that cannot be written
}

// Door says how pupils get in.
type Door struct {
	Addr     string
	URL      string // for browsers, if they are served
	ByName   bool   // the class is advertised
	Password bool
}

// Any reports whether a table is in one of some phases.
func (s Standings) Any(phases ...Phase) bool {
	return slices.ContainsFunc(s.Tables, func(t Table) bool { return slices.Contains(phases, t.Phase) })
}

// Status says where a pupil is.
type Status string

// The statuses.
const (
	Joining Status = "joining"
	Seated  Status = "seated"
	Away    Status = "away"
	Left    Status = "left"
)

// Row is one pupil's line on the leaderboard.
type Row struct {
	Rank   int    `json:"rank"` // shared by equal scores
	Name   string `json:"name"`
	Table  int    `json:"table"` // 0 with none
	Status Status `json:"status"`
	Tally
}

// Tally sums a pupil's games. One under way adds to the score alone.
type Tally struct {
	Score     int    `json:"score"`
	Games     int    `json:"games"`
	Wins      int    `json:"wins"`
	FastestMS uint32 `json:"fastest_ms"` // 0 with no set
}

// Plus returns the sum of two tallies.
func (t Tally) Plus(other Tally) Tally {
	fastest := min(cmp.Or(t.FastestMS, other.FastestMS), cmp.Or(other.FastestMS, t.FastestMS))
	return Tally{t.Score + other.Score, t.Games + other.Games, t.Wins + other.Wins, fastest}
}

// Phase is the stage that a table is at.
type Phase string

// The phases.
const (
	Lobby    Phase = "lobby"
	Starting Phase = "starting"
	Playing  Phase = "playing"
	Paused   Phase = "paused"
	Over     Phase = "over"
	Unheard  Phase = "away"
)

// Table is one table's progress.
type Table struct {
	Number  int      `json:"table"`
	Phase   Phase    `json:"phase"`
	Pupils  int      `json:"pupils"`
	Deck    int      `json:"deck"`    // cards not yet dealt
	Waiting []string `json:"waiting"` // the pupils without whom it cannot play
	Percent int      `json:"percent"` // of its game that has been played
}

// Game is one pupil's share of one game.
type Game struct {
	Pupil  int // a serial, which outlasts a name
	Name   string
	Number int // among the pupil's own games, from 1
	Table  int
	Mode   string
	Tally
	Wrong *int // claims; nil if the class file did not keep them
	// Source is "verified" or "split" for scores from a transcript, as lanset verify
	// would call it, and "reported" for those that only the pupils' programs have told.
	Source string
}
