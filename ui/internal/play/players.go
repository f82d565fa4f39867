package play

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// leaders keeps the first rows of a ranking, and the player whatever their place.
func leaders(ranking []model.Row, most int) []model.Row {
	kept := slices.Clone(ranking[:min(len(ranking), max(1, most))])
	if i := slices.IndexFunc(ranking, func(p model.Row) bool { return p.You }); i >= len(kept) {
		kept[len(kept)-1] = ranking[i]
	}
	return kept
}

func tagsOf(p model.Player) []string { return append(phrase.List(phrase.If(p.You, "you")), p.Tags...) }

// gridLines is a grid as markup: its titles and a line for each row, or as many as fit in most lines.
func gridLines(theme *paint.Theme, grid model.Grid, most int) []string {
	const nameWidth = 20
	cells := func(texts []string) (line string) {
		for i, text := range texts {
			line += fmt.Sprintf(" %*s", len(grid.Head[i])+1, text)
		}
		return line + "  "
	}
	rows, names := grid.Rows, []string{}
	for _, row := range rows {
		names = append(names, row.Name)
	}
	if len(rows) >= most {
		rows = leaders(rows, most-2)
	}
	markup := []string{paint.Styled("    "+paint.Pad(grid.Title, nameWidth)+cells(grid.Head), theme.Dim)}
	for _, row := range rows {
		name := markOf(theme, row.Player) + " " + paint.FitApart(row.Name, names, nameWidth-2)
		markup = append(markup, paint.Styled(fmt.Sprintf("%2s  ", phrase.If(row.Place > 0, fmt.Sprint(row.Place))), theme.Dim)+
			paint.Styled(paint.Pad(name, nameWidth), hueOf(theme, row.Player))+
			paint.Styled(cells(row.Cells), theme.Text)+paint.Styled(strings.Join(tagsOf(row.Player), ", "), theme.Dim))
	}
	if more := len(grid.Rows) - len(rows); more > 0 {
		markup = append(markup, paint.Styled(fmt.Sprintf("    and %d more: %s shows everyone", more, keys.Players.Label), theme.Dim))
	}
	return markup
}

// openPlayers lists everyone.
func openPlayers(t *client) {
	app, seatAt := t.app, map[int]int{} // by row
	choose := func(row int) {
		if seat, ok := seatAt[row]; ok {
			askAbout(t, t.Player(seat))
		}
	}
	table, news := app.NewTable(choose).SetFixed(1, 0).Select(1, 0), shell.NewText()
	body := shell.Rows().AddItem(app.Heading("Players"), 2, 0, false).
		AddItem(table, 0, 1, true).AddItem(news, 1, 0, false)
	app.Show(&shell.View{
		Body: shell.TextColumn(body),
		Refresh: func() {
			scores := t.Scores()
			width, _ := app.Size()
			width = min(width-2, shell.MaxText)
			add := func(markup string, selectable bool) {
				shell.SetRow(table, table.GetRowCount(), tview.NewTableCell(markup).SetSelectable(selectable))
			}
			table.Clear()
			clear(seatAt)
			markup := gridLines(&app.Theme, scores, math.MaxInt)
			add(markup[0], false)
			for i, p := range scores.Rows {
				seatAt[table.GetRowCount()] = p.Index
				if add(markup[i+1], true); t.UnderWay() && len(model.FaceUp(p.Hand)) > 0 {
					add("    "+app.Look.Inline(&app.Theme, p.Hand, width-5), false)
				}
			}
			news.SetText(t.headline(&app.Theme, t.flash(model.Aside), width))
		},
		Offers: func() []keys.Offer {
			return []keys.Offer{
				{Binding: keys.Choose, As: "handicap, team, vote out and more", Run: func() {
					row, _ := table.GetSelection()
					choose(row)
				}},
				{Binding: keys.Players, Run: app.Pop, Quiet: true}, app.Back(),
			}
		},
	})
}

// askAbout offers what can be done to one player.
func askAbout(t *client, p model.Player) {
	menu := shell.Menu{Title: p.Name}
	if t.Tactical() {
		menu.Items = []shell.Item{{Name: "Look through the pile", Why: t.PileClosed(p.Index), Run: func() {
			t.app.Read(shell.Document{Title: "The pile of " + p.Name, Write: func(l *shell.Lines) {
				pile := t.Seat(p.Index).Pile
				l.Section(phrase.Count(len(pile), "set"))
				listSets(t, l, pile)
			}})
		}}}
	}
	if t.session != nil {
		menu.Items = append(menu.Items, t.items(t.CommandsFor(p))...)
	}
	if len(menu.Items) > 0 {
		t.app.Ask(menu)
	}
}
