// Package leaderboard is the teacher's screen, made to be projected, and the same
// standings as CSV.
package leaderboard

import (
	"time"

	"lanset/engine"
)

// Class is the room that the screen shows and steers. Its errors are shown to the teacher.
type Class interface {
	Board() Board
	// Changed signals, to one reader, that Board may differ.
	Changed() <-chan struct{}
	Start() error
	End() error
	Reseat() error
	SetRules(rules engine.Rules, size int) error
	// Export saves the results, and says where.
	Export() (path string, err error)
	Dismiss()
}

// Manager is a Class whose pupils the teacher can manage. Pupils are named as the Board shows them.
type Manager interface {
	// CarryOn has a paused table play on without the missing. Table 0 means every such table.
	CarryOn(table int) error
	Rename(pupil, name string) error
	Remove(pupil string) error
	Merge(pupil, into string) error
	Move(pupil string, table int) error
}

// Board is the class at one moment.
type Board struct {
	Name    string
	Addr    string
	ByName  bool // the class is advertised, so pupils can join by its name
	Locked  bool
	Size    int
	Rules   engine.Rules
	Pupils  []Row // best first
	Tables  []Table
	Games   []Game
	Waiting map[int][]string // the pupils for whom a table waits, by its number
	WebURL  string           // where a browser can join, if one can
	Warning string
}

// Row is one pupil's line.
type Row struct {
	Rank    int
	Name    string
	Table   int    // 0 with none
	Status  string // "joining", "seated", "away" or "left"
	Score   int
	Games   int
	Wins    int
	Fastest time.Duration // 0 with no set
}

// Table is one table's progress.
type Table struct {
	Number int
	Phase  string // "lobby", "starting", "playing", "paused", "over" or "away"
	Pupils int
	Deck   int
}

// Game is one pupil's share of one game.
type Game struct {
	Name    string
	Number  int // among the pupil's own games
	Table   int
	Mode    string
	Score   int
	Won     bool
	Over    bool
	Fastest time.Duration // 0 with no set
	Source  string        // "verified", "split" or "reported"
}
