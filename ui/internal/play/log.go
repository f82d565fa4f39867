package play

import (
	"fmt"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

// maxLogRows is the most that the log takes from a tall terminal.
const maxLogRows = 10

// drawLog draws the end of the log.
func drawLog(t *client, c paint.Canvas) {
	if log := t.feed.log; c.H >= 2 {
		lines := logLines(t, log[max(0, len(log)-c.H):], c.W, false)
		c.Heading(0, "Log").Write(lines[max(0, len(lines)-c.H+1):]...)
	}
}

// logLines lays out entries as markup, each after its time. Only the whole log
// spells a set in code where its names do not fit.
func logLines(t *client, log []model.Line, width int, whole bool) (markup []string) {
	// wide is room for nearly any set in one sentence, with its taker and time.
	const indent, wide = 7, 84
	room := width - indent
	for _, line := range log {
		when := phrase.Minutes(line.At)
		add := func(text string) {
			markup, when = append(markup, paint.Styled(fmt.Sprintf("%*s ", indent-1, when), t.app.Theme.Dim)+text), ""
		}
		withCards := line.Won && len(line.Cards) > 0 && t.showsSets()
		width := typeset.Width(line.Text+line.After) + t.app.Look.NamesWidth(line.Cards)
		if withCards && room >= max(wide, width) {
			add(headline(t, line, room))
			continue
		}
		for _, part := range typeset.Wrap(line.String(), room) {
			add(paint.Styled(part, lineStyle(t, line)))
		}
		if withCards && (whole || t.app.Look.NamesWidth(line.Cards) <= room-2) {
			add("  " + t.app.Look.Inline(line.Cards, room-2))
		}
	}
	return markup
}

// openLog shows the whole log, and after a game the sets that everyone missed, its hash and its file.
func openLog(t *client) {
	t.app.Read(shell.Document{Title: "Log", Toggle: keys.Log, Follow: true, Write: func(l *shell.Lines) {
		if len(t.feed.log) == 0 {
			l.Say("Nothing has happened yet.", l.Dim)
		}
		l.Markup(logLines(t, t.feed.log, l.W, true)...)
		results := t.Results()
		if len(results.Missed) > 0 {
			l.Section(missedTitle(results.Missed))
			listSets(t, l, results.Missed)
		}
		if results.Hash != "" || t.Saved != "" {
			l.Section("The record")
			l.Say(phrase.Join("\n", phrase.If(results.Hash != "", "Final hash "+results.Hash),
				phrase.If(t.Saved != "", "Saved as "+t.Saved)), l.Text)
		}
	}})
}

func listSets(t *client, l *shell.Lines, sets [][]engine.Card) {
	for _, set := range sets {
		l.Markup(" " + t.app.Look.Inline(set, l.W-1))
	}
}
