package play

import (
	"strings"
	"time"

	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// drawInterval explains a board that has no cards to show.
func drawInterval(t *client, c paint.Canvas) {
	const width, digits = 56, art.DigitRows + 2
	switch panel, link := t.Panel(), t.Link; panel.Stage {
	case model.Dealing, model.Paused:
		c = shell.Dialog(c, panel.Title, width, 3)
		if c.Centre(1, panel.Text, c.Text); panel.Stage == model.Dealing && link.DealTotal > 0 {
			done := max(0, min(width, width*link.DealDone/link.DealTotal))
			c.Print(0, 2, strings.Repeat("█", done)+strings.Repeat("░", width-done), c.Accent)
		}
	case model.Countdown: // over the mode's rule, or between rounds the standings
		standings := t.gridLines(panel.Standings, c.H-digits-2)
		c = shell.Dialog(c, panel.Title, width, digits+len(standings))
		left := max(0, panel.Until-t.Clock) + time.Second - 1
		t.tick(left%time.Second + 1)
		seconds := int(left / time.Second)
		art.DrawNumber(c.Take(digits).Middle(art.NumberWidth(seconds), art.DigitRows), seconds, c.Warn)
		if c.Centre(0, panel.Text, c.Text); len(standings) > 1 {
			shell.Write(c, standings...)
		}
	}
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
	box := shell.Dialog(c, "", width, len(paint.Wrap(text, width))+2)
	box.Row(0).Fill(style)
	box.Centre(0, panel.Title, style)
	box.Paragraph(2, text, c.Text)
}

// drawReveal pictures the sets of a party's board with who found each, and beside them the standings.
func drawReveal(t *client, c paint.Canvas, panel model.Panel) {
	const standings = 44
	c = c.Column()
	c.Heading(0, panel.Title+": "+phrase.Count(len(panel.Sets), "set"))
	c.Right(0, " "+t.badge(model.Notice{Badge: "On in", Until: panel.Until}, time.Second), c.Warn)
	c.After(c.W-standings).Print(4, 1, panel.Text, c.Bold)
	shell.Write(c.Sub(c.W-standings, 2, standings, c.H), t.gridLines(panel.Standings, c.H-2)...)
	t.drawFeats(c.Below(1).Left(c.W-standings), panel.Sets, 1)
}
