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

// table lists rows under a header, or says none if there are no rows. A column
// whose header starts with a space holds numbers, and is aligned to the right.
func (s *screen) table(none string, header []string, rows [][]string, choose func(row int)) tview.Primitive {
	if len(rows) == 0 {
		return shell.NewText().SetText(paint.Styled(none, s.app.Theme.Dim))
	}
	table, style := s.app.NewTable(choose).SetFixed(1, 0), s.app.Theme.Dim
	for row, texts := range slices.Insert(rows, 0, header) {
		for column, text := range texts {
			cell := shell.Cell(text+" ", style).SetSelectable(row > 0)
			if strings.HasPrefix(header[column], " ") {
				cell.SetAlign(tview.AlignRight)
			}
			table.SetCell(row, column, cell)
		}
		style = s.app.Theme.Text
	}
	return table
}

// games lists the latest first. choose, unless nil, is given a row.
func (s *screen) games(choose func(row int)) tview.Primitive {
	var rows [][]string
	for _, g := range slices.Backward(s.history.Report.History) {
		against := strings.Join(g.Opponents, ", ")
		if g.Aided {
			against = "(aided) " + against
		}
		rows = append(rows, []string{
			g.Ended.Local().Format(history.DayForm), g.Title, g.Outcome(),
			strconv.Itoa(g.Score), g.Took.String(), g.Median.String(), against,
		})
	}
	return s.table(history.NoGames, []string{" date", "game", "", " score", " time", " per set", "against"}, rows, choose)
}

func (s *screen) modes() tview.Primitive {
	var rows [][]string
	for _, m := range s.history.Report.Modes {
		rows = append(rows,
			[]string{m.Name, strconv.Itoa(m.Games), strconv.Itoa(m.Wins), m.Best(), m.Fastest.String(), m.Median.String()})
	}
	return s.table(history.NoGames, []string{"", " games", " wins", " best score", " fastest set", " median set"}, rows,
		nil)
}

func (s *screen) opponents() tview.Primitive {
	var rows [][]string
	for _, o := range s.history.Report.Opponents {
		rows = append(rows, []string{paint.Fit(o.Name, maxName), strconv.Itoa(o.Rating), o.Record()})
	}
	return s.table("Play people or bots, with no hints, to get a rating.", []string{"", " rating", " W-D-L"}, rows, nil)
}

func (s *screen) bests() tview.Primitive {
	var rows [][]string
	for _, b := range s.history.Report.Bests {
		rows = append(rows, []string{b.Name, b.Time.String(), strconv.Itoa(b.Tries), b.Ended.Local().Format(history.DayForm)})
	}
	return s.table("Finish a sprint or the daily puzzle, with no hints, to set one.",
		[]string{"", " time", " tries", " "}, rows, nil)
}

func (s *screen) skipped() tview.Primitive {
	return shell.NewText().
		SetText(paint.Styled("These files are left as they are, and count for nothing.\n", s.app.Theme.Dim) +
			paint.Styled(strings.Join(s.history.Skipped(), "\n\n"), s.app.Theme.Text))
}
