package play

import (
	"fmt"
	"math"
	"strings"

	"lanset/consensus/table"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

// ShowScoreboard opens the podium, the awards and the games of an evening.
func ShowScoreboard(app *shell.App, last table.Snapshot) {
	showScoreboard(&client{Table: seen(last), app: app})
}

func showScoreboard(t *client) {
	title := "Scoreboard of " + t.Snapshot.Table
	t.app.Read(shell.Document{Title: title, Toggle: keys.Scoreboard, Write: func(l *shell.Lines) {
		board := t.Scoreboard()
		if len(board.Games) == 0 {
			l.Say("No game has ended yet.", l.Dim)
			return
		}
		writePodium(t, l, board.Standings.Rows)
		for _, award := range board.Awards {
			l.Markup(paint.Styled(fmt.Sprintf("%22s  ", award.Label), l.Warn) + paint.Styled(award.Text, l.Text))
		}
		l.Section("The evening")
		l.Markup(gridLines(t, board.Standings, math.MaxInt)...)
		l.Say(model.Stars, l.Dim)
		l.Section("Games")
		l.Say(strings.Join(board.Games, "\n"), l.Text)
	}})
}

// writePodium stands the first three on steps whose height is their place, the winner in the middle.
func writePodium(t *client, l *shell.Lines, ranking []model.Row) {
	const step, height = 22, 6
	centre := func(text string) string {
		return typeset.Pad(strings.Repeat(" ", (step-typeset.Width(text))/2)+text, step)
	}
	for y := range height {
		line := strings.Repeat(" ", max(0, l.W/2-min(3, len(ranking))*(step+1)/2))
		for _, i := range []int{1, 0, 2} {
			if i >= len(ranking) {
				continue
			}
			p, text := ranking[i].Player, ""
			style, top := hueOf(l.Theme, p), p.Place
			switch y - top {
			case -1:
				text = p.Mark + " " + t.Short(p.Name, step-2)
			case 1:
				text = phrase.Ordinal(p.Place)
			case 2:
				text = ranking[i].Cells[0] + " ★"
			}
			line += paint.Styled(centre(text), style.Reverse(y >= top)) + paint.Styled(" ", l.Text)
		}
		l.Markup(line)
	}
	l.Markup("")
}
