package class

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"lanset/internal/csvsafe"
)

// PupilsCSV has a row for each pupil.
func (s Standings) PupilsCSV() []byte {
	records := [][]string{{"rank", "name", "score", "games", "wins", "fastest_seconds", "table", "status"}}
	for _, row := range s.Pupils {
		var table string
		if row.Table > 0 {
			table = strconv.Itoa(row.Table)
		}
		records = append(records, []string{
			strconv.Itoa(row.Rank), csvsafe.Text(row.Name), strconv.Itoa(row.Score), strconv.Itoa(row.Games),
			strconv.Itoa(row.Wins), row.fastestSeconds(), table, string(row.Status),
		})
	}
	return csvsafe.Encode(records)
}

// GamesCSV has a row for each pupil and game.
func (s Standings) GamesCSV() []byte {
	records := [][]string{
		{"name", "game", "table", "mode", "score", "won", "finished", "fastest_seconds", "source", "wrong_claims"},
	}
	for _, g := range s.Games {
		var wrong string
		if g.Wrong != nil {
			wrong = strconv.Itoa(*g.Wrong)
		}
		records = append(records, []string{
			csvsafe.Text(g.Name), strconv.Itoa(g.Number), strconv.Itoa(g.Table), g.Mode, strconv.Itoa(g.Score),
			strconv.FormatBool(g.Wins > 0), strconv.FormatBool(g.Games > 0), g.fastestSeconds(), g.Source, wrong,
		})
	}
	return csvsafe.Encode(records)
}

func (t Tally) fastestSeconds() string {
	if t.FastestMS == 0 {
		return ""
	}
	return fmt.Sprintf("%.3f", float64(t.FastestMS)/1000)
}

// GamesFile names the file of games that goes beside a file of pupils.
func GamesFile(path string) string {
	ext := filepath.Ext(path)
	return strings.TrimSuffix(path, ext) + "-games" + ext
}
