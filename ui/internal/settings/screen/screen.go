// Package screen lets a player change the settings, and saves each change at once.
package screen

import (
	"errors"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

// The layout, in cells.
const (
	maxWidth      = 116
	labelWidth    = 14
	listWidth     = 50
	keyboardWidth = 26
	messageLines  = 3
	// maxTyped, in characters, is more than any value needs.
	maxTyped = 64
)

// Show opens the settings. preview draws sample cards under them.
func Show(app *shell.App, preview func(paint.Canvas)) {
	store := app.Settings
	fields := app.NewFields(labelWidth, func() (fields []shell.Field) {
		for _, row := range settings.Shown {
			fields = append(fields, shell.Field{
				Label: row.Label, Help: row.Help, Value: store.Get(row), Empty: "not chosen", Choices: row.Choices,
				Set: func(i int) error { return store.Set(row, row.Choices[i]) },
			})
		}
		return fields
	})
	fields.Show(&shell.View{
		Offers: func() []keys.Offer { return offers(app, fields) },
		Draw:   func(c paint.Canvas) { preview(draw(c, store, fields)) },
	})
}

// draw returns the room that is left. A long problem takes all of it: its advice must be read whole.
func draw(c paint.Canvas, store *settings.Store, fields *shell.Fields) paint.Canvas {
	c = c.Middle(min(c.W-2, maxWidth), min(c.H, 32)).Heading(0, "Settings").Below(1)
	top := c.Take(len(settings.Shown) + 1)
	fields.Draw(top.Left(listWidth))
	drawKeys(top.After(listWidth).Middle(keyboardWidth, top.H), store.Keys())
	most := c.H - messageLines
	c = fields.Explain(c, c.Text)
	switch {
	case fields.Problem != nil:
	case store.Problem != nil:
		c = c.Say(store.Problem.Error(), c.Warn)
	case store.File != "":
		c = c.Say("Kept in "+store.File, c.Dim)
	}
	return c.TakeEnd(most)
}

func offers(app *shell.App, fields *shell.Fields) []keys.Offer {
	store, row := app.Settings, settings.Shown[fields.At]
	keep := func(text string) (done bool) {
		fields.Problem = store.Set(row, text)
		done = fields.Problem == nil || errors.Is(fields.Problem, settings.ErrUnsaved)
		if done && row == settings.CustomKeys { // whoever types keys means to use them
			fields.Problem = store.Set(settings.Layout, "custom")
		}
		return done
	}
	enter := keys.Choose.DoesAs("change", func() { fields.Cycle(1) })
	if row.Parse != nil {
		enter = keys.Choose.DoesAs("type", func() {
			app.Top().Prompt(row.Label+":", phrase.If(row.Choices == nil, store.Get(row)), maxTyped, keep)
		})
	}
	reset := func() { fields.Problem = store.Set(row, row.Default) }
	return []keys.Offer{enter, keys.Unpick.DoesAs("default", reset), app.Back()}
}

func drawKeys(c paint.Canvas, layout settings.Keys) {
	c.Put("Card keys", c.Accent)
	for y, row := range layout[:settings.HandRow] {
		// The dim ones are for over twelve cards.
		c.Row(2+y).Put(settings.Spell(row[:4], "  "), c.Bold).After(2).Put(settings.Spell(row[4:], "  "), c.Dim)
	}
	c.Print(0, 6, "Your hand, in Tactical", c.Dim)
	c.Print(0, 7, settings.Spell(layout[settings.HandRow], "  "), c.Bold)
}
