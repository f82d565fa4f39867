package screen

import (
	"slices"
	"strings"

	"github.com/rivo/tview"

	"lanset/ui/internal/history"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// drawTable lists a table's rows, or says none if it has only its header.
func drawTable(c paint.Canvas, list *tview.Table, t history.Table, none string) {
	if len(t) == 1 {
		c.Paragraph(0, none, c.Dim)
		return
	}
	lines, style := t.Lines(), c.Dim
	for i, line := range lines {
		lines[i], style = paint.Styled(line, style), c.Text
	}
	shell.Place(c, shell.Fill(list, 1, lines...))
}

// games lists the latest first.
func (s *screen) games(c paint.Canvas, list *tview.Table) {
	t := history.GamesTable(s.Played, "against", func(g history.Game) string {
		return phrase.If(g.Aided, "(aided) ") + strings.Join(g.Opponents, ", ")
	})
	slices.Reverse(t[1:])
	drawTable(c, list, t, history.NoGames)
}

func (s *screen) modes(c paint.Canvas, list *tview.Table) {
	drawTable(c, list, s.ModesTable(), history.NoGames)
}

func (s *screen) opponents(c paint.Canvas, list *tview.Table) {
	drawTable(c, list, s.OpponentsTable(), "Play people or bots, with no hints, to get a rating.")
}

func (s *screen) bests(c paint.Canvas, list *tview.Table) {
	drawTable(c, list, s.BestsTable(), "Finish a sprint or the daily puzzle, with no hints, to set one.")
}

func (s *screen) skipped(c paint.Canvas, list *tview.Table) {
	t := history.Table{{"These files are left as they are, and count for nothing."}}
	for _, line := range paint.Wrap(strings.Join(s.Skipped, "\n\n"), c.W-2) {
		t = append(t, []string{line})
	}
	drawTable(c, list, t, "")
}
