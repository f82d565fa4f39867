package play

import (
	"time"

	"lanset/consensus/table"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// drawTrouble covers the table with whatever keeps it from going on.
func drawTrouble(t *client, c paint.Canvas) {
	kind, title, text := t.Trouble()
	style := c.Alarm
	switch {
	case kind == model.Halted:
		c.Fill(c.Alarm)
	case t.ended && kind != model.Failed:
		title, text, style = "This table has closed", "", c.Attention
	case kind == model.Joining:
		style = c.Selected
	case kind == model.NoMajority:
		style = c.Attention
		text += " Or:\n\n" + keys.CarryOn.Label + " carries on without them, once everyone here agrees.\n" +
			keys.EndHere.Label + " ends the game here, and saves its scores."
		if agreed := t.CarryingOn(); len(agreed) > 0 {
			text += "\n\nReady to carry on: " + phrase.Some(agreed, 6) + "."
		}
	case kind == "":
		return
	}
	if !t.live() {
		text = phrase.Join("\n\n", text, keys.Back.Label+" leaves the table.")
	}
	const width = 64
	box := c.Middle(width+4, min(c.H, len(paint.Wrap(text, width))+4))
	place(box, framed(c, "", ""))
	box = box.Sub(2, 1, width, box.H-2)
	box.Row(0).Fill(style)
	box.Centre(0, title, style)
	box.Paragraph(2, text, c.Text)
}

// stuckOffers are the ways on for a table that lost its majority at some time.
// The pause comes without warning, and their keys are also the game's. So one
// ignores a press that comes too soon, and the other asks first.
func stuckOffers(t *client, since time.Time) []keys.Offer {
	offers := []keys.Offer{{Binding: keys.CarryOn, Run: func() {
		if time.Since(since) >= settling {
			t.session.Do(table.Intent{CarryOn: true})
		}
	}}}
	if t.Over() {
		return offers
	}
	return append(offers, keys.Offer{Binding: keys.EndHere, Run: func() {
		t.app.Ask(shell.Menu{Title: "End the game here?", Text: "Its scores are saved as they stand.", Items: []shell.Item{
			{Name: "End the game", Run: func() { t.session.Do(table.Intent{EndHere: true}) }},
			{Name: "Keep waiting"},
		}})
	}})
}
