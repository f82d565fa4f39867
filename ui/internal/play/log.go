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

// logPane is the end of the log, and during a game the last set beside it.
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
	if c.H < 2 {
		return
	}
	t, log := p.t, p.t.feed.log
	last := len(log) - 1
	for last >= 0 && !log[last].Won {
		last--
	}
	size := t.app.Look.Fit(min(20, c.W/6), c.H-1)
	if last >= 0 && size.H >= lowestPicture && t.onBoard() && t.showsSets() && log[last].At >= t.View.Began {
		side := c.Sub(c.W-len(log[last].Cards)*size.W+1, 0, c.W, c.H)
		side.Heading(0, "Last set: "+paint.Fit(log[last].Who, 24))
		t.app.Look.DrawRow(side.Sub(0, 1, side.W, size.H), size, log[last].Cards)
		c = c.Sub(0, 0, c.W-side.W-2, c.H)
	}
	c.Heading(0, "Log")
	place(c.Sub(0, 1, c.W, c.H), lines(logLines(t, c.Theme, log[max(0, len(log)-c.H):], c.W)...).ScrollToEnd())
}

// logLines lays out entries as markup, each after its time.
func logLines(t *client, theme *paint.Theme, log []model.Line, width int) (markup []string) {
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
			add(paint.Styled(part, styleOf(theme, line.Tone)))
		}
		if withCards {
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
		for _, line := range logLines(t, l.Theme, t.feed.log, l.W) {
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
