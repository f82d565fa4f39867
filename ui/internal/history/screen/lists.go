package screen

import (
	"slices"
	"strings"

	"lanset/ui/internal/history"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

// drawList lists the table of any page but the first, or says why it has only its header.
func (s *screen) drawList(c paint.Canvas, page int, list *shell.List) {
	var t history.Table
	none := history.NoGames
	switch page {
	case gamesPage:
		t = history.GamesTable(s.Played, "against", func(g history.Game) string {
			return phrase.If(g.Aided, "(aided) ") + strings.Join(g.Opponents, ", ")
		})
		slices.Reverse(t[1:]) // the latest first
	case modesPage:
		t = s.ModesTable()
	case opponentsPage:
		t, none = s.OpponentsTable(), "Play people or bots, with no hints, to get a rating."
	case bestsPage:
		t, none = s.BestsTable(), "Finish a sprint or the daily puzzle, with no hints, to set one."
	default:
		t = history.Table{{"These files are left as they are, and count for nothing."}}
		for _, line := range typeset.Wrap(strings.Join(s.Skipped, "\n\n"), c.W-2) {
			t = append(t, []string{line})
		}
	}
	if len(t) == 1 {
		c.Say(none, c.Dim)
		return
	}
	lines, style := t.Lines(), c.Dim
	for i, line := range lines {
		lines[i], style = paint.Styled(line, style), c.Text
	}
	list.Show(c, lines)
}
