package history

import (
	"fmt"
	"strings"
	"time"

	"github.com/rivo/uniseg"
)

// Table is rows of text under a header. A column whose header starts with a
// space holds numbers, and is aligned to the right.
type Table [][]string

// add takes what fmt can print.
func (t *Table) add(cells ...any) {
	var row []string
	for _, cell := range cells {
		row = append(row, fmt.Sprint(cell))
	}
	*t = append(*t, row)
}

// Lines lines the columns up.
func (t Table) Lines() []string {
	lines := make([]string, len(t))
	for column, header := range t[0] {
		width := 0
		for _, row := range t {
			width = max(width, uniseg.StringWidth(row[column]))
		}
		for i, row := range t {
			padding := strings.Repeat(" ", width-uniseg.StringWidth(row[column]))
			if strings.HasPrefix(header, " ") {
				lines[i] += padding + row[column] + "  "
			} else {
				lines[i] += row[column] + padding + "  "
			}
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

// GamesTable lists games, and leaves the last column to its caller.
func GamesTable(games []Game, header string, last func(Game) string) Table {
	t := Table{{" date", "game", "", " score", " time", " per set", header}}
	for _, g := range games {
		t.add(Day(g.Ended), g.Title, g.Outcome(), g.Score, g.Took, g.Median, last(g))
	}
	return t
}

// ModesTable lists the Modes.
func (h *History) ModesTable() Table {
	t := Table{{"", " games", " wins", " best score", " fastest set", " median set"}}
	for _, m := range h.Modes {
		t.add(m.Name, m.Games, m.Wins, m.Best(), m.Fastest, m.Median)
	}
	return t
}

// OpponentsTable lists the Opponents.
func (h *History) OpponentsTable() Table {
	t := Table{{"", " rating", " W-D-L"}}
	for _, o := range h.Opponents {
		t.add(o.Name, o.Rating, fmt.Sprint(o.Won, "-", o.Drawn, "-", o.Lost))
	}
	return t
}

// BestsTable lists the Bests.
func (h *History) BestsTable() Table {
	t := Table{{"", " time", " tries", " "}}
	for _, b := range h.Bests {
		t.add(b.Name, b.Time, b.Tries, Day(b.Ended))
	}
	return t
}

// Day is a date as it is shown.
func Day(t time.Time) string { return t.Local().Format("2 Jan 2006") }
