package play

import (
	"strings"
	"time"

	"lanset/ui/internal/art"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/typeset"
)

// gridWidth is the room that the standings between rounds take.
const gridWidth = 45

// drawPanel covers the table with whatever keeps its cards from view, or it from going on.
func drawPanel(t *client, c paint.Canvas) {
	const width = 68
	panel, link, style, digits := t.Panel(), t.Link, c.Selected, 0
	switch {
	case panel.Stage == model.Halted:
		c.Fill(c.Alarm)
		fallthrough
	case panel.Stage == model.Failed || panel.Stage == model.Stalled:
		style = c.Alarm
	case t.ended:
		panel, style = model.Panel{Title: "This table has closed"}, c.Attention
	case panel.Stage == model.NoMajority:
		style = c.Attention
	case panel.Stage == model.Countdown:
		digits = art.DigitRows + 1
	case panel.Stage == model.Dealing && link.DealTotal > 0:
		done := max(0, min(width, width*link.DealDone/link.DealTotal))
		panel.Text += "\n" + strings.Repeat("█", done) + strings.Repeat("░", width-done)
	case !panel.Trouble && panel.Stage != model.Dealing && panel.Stage != model.Paused:
		return
	}
	lines := typeset.Wrap(phrase.Join("\n\n", panel.Text, phrase.If(!t.live(), "Esc leaves the table.")), width)
	standings := len(panel.Standings.Rows) > 0
	if standings {
		lines = gridLines(t, panel.Standings, c.H-digits-4)
	}
	c = c.Dialog("", width, 2+digits+len(lines))
	c.Row(0).Fill(style)
	c.Take(2).Centre(0, panel.Title, style)
	if digits > 0 {
		seconds := int(t.countdown(panel.Until, time.Second).Seconds())
		art.DrawNumber(c.Take(digits).Middle(art.NumberWidth(seconds), digits), seconds, c.Warn)
	}
	if standings {
		c.Middle(gridWidth, c.H).Write(lines...)
		return
	}
	for y, line := range lines {
		c.Centre(y, line, c.Text)
	}
}

// drawReveal pictures the sets of a party's board with who found each, and beside them the standings.
func drawReveal(t *client, c paint.Canvas, panel model.Panel) {
	c = c.Column()
	c.Heading(0, panel.Title+": "+phrase.Count(len(panel.Sets), "set"))
	c.Right(0, " "+t.badge(model.Notice{Badge: "On in", Until: panel.Until}, time.Second), c.Warn)
	c.After(c.W-gridWidth).Print(4, 1, panel.Text, c.Bold)
	c.Sub(c.W-gridWidth, 2, gridWidth, c.H).Write(gridLines(t, panel.Standings, c.H-2)...)
	drawFeats(t, c.Below(1).Left(c.W-gridWidth), panel.Sets, 1)
}
