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

type screen struct {
	app    *shell.App
	fields *shell.Fields
}

// Show opens the settings. preview draws sample cards under them.
func Show(app *shell.App, preview func(paint.Canvas)) {
	s := &screen{app: app}
	s.fields = app.NewFields(labelWidth, s.list)
	s.fields.Show(&shell.View{
		Offers: s.offers,
		Draw:   func(c paint.Canvas) { preview(s.draw(c)) },
		Note:   func() string { return "↑↓ choose  ←→ change" },
	})
}

// draw returns the room that is left. A long problem takes all of it: its advice must be read whole.
func (s *screen) draw(c paint.Canvas) paint.Canvas {
	c = c.Middle(min(c.W-2, maxWidth), min(c.H, 32)).Heading(0, "Settings").Below(1)
	top, store := c.Take(len(s.list())+1), s.app.Settings
	shell.Place(top.Left(listWidth), s.fields)
	drawKeys(top.After(listWidth).Middle(keyboardWidth, top.H), store.Keys())
	y := s.fields.Explain(c, c.Text)
	switch {
	case s.fields.Problem != nil:
	case store.Problem != nil:
		y = c.Paragraph(y, store.Problem.Error(), c.Warn)
	case store.File != "":
		y = c.Paragraph(y, "Kept in "+store.File, c.Dim)
	}
	return c.Below(max(y, messageLines))
}

func (s *screen) list() (fields []shell.Field) {
	for _, row := range settings.Shown {
		fields = append(fields, shell.Field{
			Label: row.Label, Help: row.Help, Value: s.app.Settings.Get(row), Empty: "not chosen", Choices: row.Choices,
			Set: func(value string) error { return s.app.Settings.Set(row, value) },
		})
	}
	return fields
}

func (s *screen) offers() []keys.Offer {
	store, row := s.app.Settings, settings.Shown[s.fields.At]
	keep := func(text string) (done bool) {
		s.fields.Problem = store.Set(row, text)
		done = s.fields.Problem == nil || errors.Is(s.fields.Problem, settings.ErrUnsaved)
		if done && row == settings.CustomKeys { // whoever types keys means to use them
			s.fields.Problem = store.Set(settings.Layout, "custom")
		}
		return done
	}
	enter := keys.Choose.DoesAs("change", func() { s.fields.Cycle(1) })
	if row.Parse != nil {
		enter = keys.Choose.DoesAs("type", func() {
			s.app.Top().Prompt(row.Label+":", phrase.If(row.Choices == nil, store.Get(row)), maxTyped, keep)
		})
	}
	reset := func() { s.fields.Problem = store.Set(row, row.Default) }
	return []keys.Offer{enter, keys.Unpick.DoesAs("default", reset), s.app.Back()}
}

func drawKeys(c paint.Canvas, layout settings.Keys) {
	c.Print(0, 0, "Card keys", c.Accent)
	for y, row := range layout[:settings.HandRow] {
		x := c.Print(0, 2+y, settings.Spell(row[:4], "  "), c.Bold)
		c.Print(x+2, 2+y, settings.Spell(row[4:], "  "), c.Dim) // the dim ones are for over twelve cards
	}
	c.Print(0, 6, "Your hand, in Tactical", c.Dim)
	c.Print(0, 7, settings.Spell(layout[settings.HandRow], "  "), c.Bold)
}
