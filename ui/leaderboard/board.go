// Package leaderboard is the teacher's screen, made to be projected, and the same
// standings as CSV.
package leaderboard

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strconv"
	"time"

	"lanset/engine"
	"lanset/internal/atomicfile"
	"lanset/ui/internal/csvsafe"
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
	Phase  string // "lobby", "starting", "playing", "over" or "away"
	Pupils int
	Deck   int
}

// SaveCSV replaces the file at path with the standings. No name can become a formula.
func (b Board) SaveCSV(path string) error {
	records := [][]string{{"rank", "name", "score", "games", "wins", "fastest_seconds", "table", "status"}}
	for _, row := range b.Pupils {
		var fastest, table string
		if row.Fastest > 0 {
			fastest = fmt.Sprintf("%.3f", row.Fastest.Seconds())
		}
		if row.Table > 0 {
			table = strconv.Itoa(row.Table)
		}
		records = append(records, []string{
			strconv.Itoa(row.Rank), csvsafe.Text(row.Name), strconv.Itoa(row.Score), strconv.Itoa(row.Games),
			strconv.Itoa(row.Wins), fastest, table, row.Status,
		})
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		return err
	}
	if err := atomicfile.Write(path, text.Bytes()); err != nil {
		return fmt.Errorf("cannot save the results as %s: %w", path, err)
	}
	return nil
}
