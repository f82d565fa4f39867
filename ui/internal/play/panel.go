package play

import (
	"strings"
	"time"

	"github.com/rivo/tview"

	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// drawInterval explains a board that has no cards to show.
func drawInterval(t *client, c paint.Canvas) {
	const width = 48
	panel := t.Panel()
	text := paint.Styled(panel.Text, c.Text)
	switch link := t.Link; {
	case panel.Stage == model.Countdown:
		drawCountdown(t, c, panel)
		return
	case panel.Stage == model.Dealing && link.DealTotal > 0:
		done := max(0, min(width, width*link.DealDone/link.DealTotal))
		text += paint.Styled("\n"+strings.Repeat("█", done)+strings.Repeat("░", width-done), c.Accent)
	case panel.Stage != model.Dealing && panel.Stage != model.Paused:
		return
	}
	shell.Place(c.Middle(width+12, 5+strings.Count(text, "\n")), framed(c, panel.Title, "\n"+text).SetTextAlign(tview.AlignCenter))
}

// drawCountdown counts the seconds to a round's first cards, over the mode's
// rule, or between rounds the standings.
func drawCountdown(t *client, c paint.Canvas, panel model.Panel) {
	const width, above = 56, art.DigitRows + 2
	below, align := []string{paint.Styled(panel.Text, c.Text)}, tview.AlignCenter
	if len(panel.Standings.Rows) > 0 {
		below, align = gridLines(c.Theme, panel.Standings, c.H-above-2), tview.AlignLeft
	}
	box := c.Middle(width+4, above+len(below)+2)
	shell.Place(box, framed(c, panel.Title, strings.Repeat("\n", above)+strings.Join(below, "\n")).SetWrap(false).SetTextAlign(align))
	left := max(0, panel.Until-t.Clock)
	t.tick((left+time.Second-1)%time.Second + 1)
	seconds := int((left + time.Second - 1) / time.Second)
	art.DrawNumber(box.Sub((box.W-art.NumberWidth(seconds)+1)/2, 2, box.W, art.DigitRows), seconds, c.Warn)
}

// drawTrouble covers the table with whatever keeps it from going on.
func drawTrouble(t *client, c paint.Canvas) {
	panel, style := t.Panel(), c.Alarm
	switch {
	case panel.Stage == model.Halted:
		c.Fill(c.Alarm)
	case t.ended && panel.Stage != model.Failed:
		panel.Title, panel.Text, style = "This table has closed", "", c.Attention
	case panel.Stage == model.Joining:
		style = c.Selected
	case panel.Stage == model.NoMajority:
		style = c.Attention
	case !panel.Trouble:
		return
	}
	const width = 68
	text := phrase.Join("\n\n", panel.Text, phrase.If(!t.live(), keys.Back.Label+" leaves the table."))
	box := c.Middle(width+4, min(c.H, len(paint.Wrap(text, width))+4))
	shell.Place(box, framed(c, "", ""))
	box = box.Sub(2, 1, width, box.H-2)
	box.Row(0).Fill(style)
	box.Centre(0, panel.Title, style)
	box.Paragraph(2, text, c.Text)
}

// drawReveal pictures the sets of a party's board with who found each, and beside them the standings.
func drawReveal(t *client, c paint.Canvas, panel model.Panel) {
	const standings = 45
	c = column(c)
	c.Heading(0, panel.Title+": "+phrase.Count(len(panel.Sets), "set"))
	c.Right(0, " "+t.badge(model.Notice{Badge: "On in", Until: panel.Until}, time.Second), c.Warn)
	shell.Write(c.Sub(c.W-standings, 2, standings, c.H), gridLines(c.Theme, panel.Standings, c.H-2)...)
	c = c.Sub(0, 1, c.W-standings, c.H)
	rows := c.H / max(1, len(panel.Sets))
	for i, set := range panel.Sets {
		area := c.Sub(0, i*max(1, rows), c.W, max(1, rows))
		area.Print(area.Print(0, 0, paint.Fit(set.Label, fullName)+" ", c.Bold), 0, set.Text, c.Dim)
		if area = area.Sub(0, 1, c.W, rows); t.app.Look.DrawWrapped(area, set.Cards, 20, area.H) == 0 {
			shell.Write(area, t.app.Look.Inline(c.Theme, set.Cards, c.W))
		}
	}
}
