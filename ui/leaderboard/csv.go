package leaderboard

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strconv"
	"time"

	"lanset/internal/atomicfile"
	"lanset/internal/csvsafe"
)

// CSV has a row for each pupil. No name can become a formula.
func (b Board) CSV() []byte {
	records := [][]string{{"rank", "name", "score", "games", "wins", "fastest_seconds", "table", "status"}}
	for _, row := range b.Pupils {
		var table string
		if row.Table > 0 {
			table = strconv.Itoa(row.Table)
		}
		records = append(records, []string{
			strconv.Itoa(row.Rank), csvsafe.Text(row.Name), strconv.Itoa(row.Score), strconv.Itoa(row.Games),
			strconv.Itoa(row.Wins), seconds(row.Fastest), table, row.Status,
		})
	}
	return encode(records)
}

// GamesCSV has a row for each pupil and game.
func (b Board) GamesCSV() []byte {
	records := [][]string{{"name", "game", "table", "mode", "score", "won", "finished", "fastest_seconds", "source"}}
	for _, g := range b.Games {
		records = append(records, []string{
			csvsafe.Text(g.Name), strconv.Itoa(g.Number), strconv.Itoa(g.Table), g.Mode, strconv.Itoa(g.Score),
			strconv.FormatBool(g.Won), strconv.FormatBool(g.Over), seconds(g.Fastest), g.Source,
		})
	}
	return encode(records)
}

// SaveCSV replaces the file at path with the CSV.
func (b Board) SaveCSV(path string) error {
	if err := atomicfile.Write(path, b.CSV()); err != nil {
		return fmt.Errorf("cannot save the results as %s: %w", path, err)
	}
	return nil
}

func seconds(d time.Duration) string {
	if d == 0 {
		return ""
	}
	return fmt.Sprintf("%.3f", d.Seconds())
}

func encode(records [][]string) []byte {
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(records) // a buffer takes every write
	return text.Bytes()
}
