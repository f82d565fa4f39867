package screen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/tview"

	"lanset/ui/internal/history"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// maxName is the widest column of names, in cells.
const maxName = 24

// drawTable lists rows under a header, or says none if there are no rows. A column
// whose header starts with a space holds numbers, and is aligned to the right.
func drawTable(c paint.Canvas, table *tview.Table, none string, rows [][]string, header ...string) {
	if len(rows) == 0 {
		c.Paragraph(0, none, c.Dim)
		return
	}
	style := c.Dim
	for row, texts := range slices.Insert(rows, 0, header) {
		for column, text := range texts {
			cell := tview.NewTableCell(paint.Styled(text+" ", style)).SetSelectable(row > 0)
			if table.SetCell(row, column, cell); strings.HasPrefix(header[column], " ") {
				cell.SetAlign(tview.AlignRight)
			}
		}
		style = c.Text
	}
	shell.Place(c, table.SetFixed(1, 0))
}

// games lists the latest first.
func (s *screen) games(c paint.Canvas, table *tview.Table) {
	var rows [][]string
	for _, g := range slices.Backward(s.Report.History) {
		against := strings.Join(g.Opponents, ", ")
		if g.Aided {
			against = "(aided) " + against
		}
		rows = append(rows, []string{
			g.Ended.Local().Format(history.DayForm), g.Title, g.Outcome(),
			strconv.Itoa(g.Score), g.Took.String(), g.Median.String(), against,
		})
	}
	drawTable(c, table, history.NoGames, rows,
		" date", "game", "", " score", " time", " per set", "against")
}

func (s *screen) modes(c paint.Canvas, table *tview.Table) {
	var rows [][]string
	for _, m := range s.Report.Modes {
		rows = append(rows,
			[]string{m.Name, strconv.Itoa(m.Games), strconv.Itoa(m.Wins), m.Best(), m.Fastest.String(), m.Median.String()})
	}
	drawTable(c, table, history.NoGames, rows,
		"", " games", " wins", " best score", " fastest set", " median set")
}

func (s *screen) opponents(c paint.Canvas, table *tview.Table) {
	var rows [][]string
	for _, o := range s.Report.Opponents {
		rows = append(rows, []string{paint.Fit(o.Name, maxName), strconv.Itoa(o.Rating), o.Record()})
	}
	drawTable(c, table, "Play people or bots, with no hints, to get a rating.", rows,
		"", " rating", " W-D-L")
}

func (s *screen) bests(c paint.Canvas, table *tview.Table) {
	var rows [][]string
	for _, b := range s.Report.Bests {
		rows = append(rows, []string{b.Name, b.Time.String(), strconv.Itoa(b.Tries), b.Ended.Local().Format(history.DayForm)})
	}
	drawTable(c, table, "Finish a sprint or the daily puzzle, with no hints, to set one.", rows,
		"", " time", " tries", " ")
}

func (s *screen) skipped(c paint.Canvas, table *tview.Table) {
	var rows [][]string
	for _, line := range paint.Wrap(strings.Join(s.Skipped(), "\n\n"), c.W-2) {
		rows = append(rows, []string{line})
	}
	drawTable(c, table, "", rows, "These files are left as they are, and count for nothing.")
}
