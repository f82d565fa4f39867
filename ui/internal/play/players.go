package play

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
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
func gridLines(t *client, grid model.Grid, most int) []string {
	const nameWidth = 20
	cells := func(texts []string) (line string) {
		for i, text := range texts {
			line += fmt.Sprintf(" %*s", len(grid.Head[i])+1, text)
		}
		return line + "  "
	}
	rows, theme := grid.Rows, &t.app.Theme
	if len(rows) >= most {
		rows = leaders(rows, most-2)
	}
	markup := []string{paint.Styled("    "+typeset.Pad(grid.Title, nameWidth)+cells(grid.Head), theme.Dim)}
	for _, row := range rows {
		name := row.Mark + " " + t.Short(row.Name, nameWidth-2)
		place := phrase.If(row.Place > 0, fmt.Sprint(row.Place))
		markup = append(markup, paint.Styled(fmt.Sprintf("%2s  ", place), theme.Dim)+
			paint.Styled(typeset.Pad(name, nameWidth), hueOf(theme, row.Player))+
			paint.Styled(cells(row.Cells), theme.Text)+paint.Styled(strings.Join(tagsOf(row.Player), ", "), theme.Dim))
	}
	if more := len(grid.Rows) - len(rows); more > 0 {
		markup = append(markup,
			paint.Styled(fmt.Sprintf("    and %d more: %s shows everyone", more, keys.Players.Label), theme.Dim))
	}
	return markup
}

// openPlayers lists everyone, each with any hand that is in view.
func openPlayers(t *client) {
	var listed []model.Player // by row
	list := t.app.NewList(1, func(row int) {
		if row < len(listed) {
			askAbout(t, listed[row])
		}
	})
	t.app.Show(&shell.View{
		Body: list,
		Draw: func(c paint.Canvas) {
			c = c.Column().Heading(0, "Players").Below(1)
			c.TakeEnd(1).Write(headline(t, flash(t, model.Aside), c.W))
			scores := t.Scores()
			lines := gridLines(t, scores, math.MaxInt)
			rows := lines[:1:1]
			listed = nil
			for i, p := range scores.Rows {
				rows, listed = append(rows, lines[1+i]), append(listed, p.Player)
				if t.UnderWay() && len(model.FaceUp(p.Hand)) > 0 {
					rows, listed = append(rows, "    "+t.app.Look.Inline(p.Hand, c.W-5)), append(listed, p.Player)
				}
			}
			list.Show(c, rows)
		},
		Offers: func() []keys.Offer {
			return []keys.Offer{
				list.Enter("handicap, team, vote out and more"),
				{Binding: keys.Players, Run: t.app.Pop, Quiet: true}, t.app.Back(),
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
		menu.Items = append(menu.Items, menuItems(t, t.CommandsFor(p))...)
	}
	if len(menu.Items) > 0 {
		t.app.Ask(menu)
	}
}
