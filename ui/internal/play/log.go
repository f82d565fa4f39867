package play

import (
	"fmt"

	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// maxLogRows is the most that the log takes from a tall terminal.
const maxLogRows = 10

// logPane is the end of the log.
type logPane struct {
	*tview.Box
	t *client
}

func newLogPane(t *client) *logPane {
	p := &logPane{t: t}
	p.Box = t.app.Drawn(p.draw)
	return p
}

func (p *logPane) draw(c paint.Canvas) {
	if log := p.t.feed.log; c.H >= 2 {
		c.Heading(0, "Log")
		place(c.Sub(0, 1, c.W, c.H), lines(logLines(p.t, c.Theme, log[max(0, len(log)-c.H):], c.W, false)...).ScrollToEnd())
	}
}

// logLines lays out entries as markup, each after its time. Only the whole log
// spells a set in code where its names do not fit.
func logLines(t *client, theme *paint.Theme, log []model.Line, width int, whole bool) (markup []string) {
	// wide is room for nearly any set in one sentence, with its taker and time.
	const indent, wide = 7, 84
	room := width - indent
	for _, line := range log {
		when := phrase.Minutes(line.At)
		add := func(text string) {
			markup, when = append(markup, paint.Styled(fmt.Sprintf("%*s ", indent-1, when), theme.Dim)+text), ""
		}
		line.Who = paint.Fit(line.Who, fullName)
		withCards := line.Won && t.showsSets()
		if withCards && room >= max(wide, paint.Width(line.Who+line.Text+line.After)+t.app.Look.NamesWidth(line.Cards)) {
			add(t.headline(theme, line, room))
			continue
		}
		for _, part := range paint.Wrap(line.String(), room) {
			add(paint.Styled(part, t.lineStyle(theme, line)))
		}
		if withCards && (whole || t.app.Look.NamesWidth(line.Cards) <= room-2) {
			add("  " + t.app.Look.Inline(theme, line.Cards, room-2))
		}
	}
	return markup
}

// openLog shows the whole log, and after a game the sets that everyone missed.
func openLog(t *client) {
	t.app.Read(shell.Document{Title: "Log", Toggle: keys.Log, Follow: true, Write: func(l *shell.Lines) {
		if len(t.feed.log) == 0 {
			l.Say("Nothing has happened yet.", l.Dim)
		}
		for _, line := range logLines(t, l.Theme, t.feed.log, l.W, true) {
			l.Markup(line)
		}
		if missed := t.Results().Missed; t.Over() && len(missed) > 0 {
			l.Section(missedTitle(missed))
			for _, set := range missed {
				l.Markup(" " + t.app.Look.Inline(l.Theme, set, l.W-1))
			}
		}
	}})
}
