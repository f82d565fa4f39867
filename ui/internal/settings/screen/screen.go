// Package screen lets a player change the settings, and saves each change at once.
package screen

import (
	"fmt"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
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
	app     *shell.App
	fields  *shell.Fields
	typed   *string // the value that is being typed, if any
	typedAt int
}

// Show opens the settings. preview draws sample cards under them.
func Show(app *shell.App, preview tview.Primitive) {
	s := &screen{app: app}
	s.fields = app.NewFields(labelWidth, s.list)
	keyboard, message := shell.NewText(), shell.NewText()
	top := tview.NewFlex().AddItem(s.fields, listWidth, 0, true).AddItem(shell.Centre(keyboard, keyboardWidth, 0), 0, 1, false)
	rows := shell.Rows().AddItem(app.Heading("Settings"), 2, 0, false).AddItem(top, len(s.list())+1, 0, true).
		AddItem(message, messageLines, 0, false).AddItem(preview, 0, 1, false)
	s.fields.Show(&shell.View{
		Body: shell.Centre(rows, maxWidth, 32), Offers: s.offers,
		Refresh: func() {
			if s.fields.At != s.typedAt {
				s.typed = nil
			}
			w, _ := app.Size()
			keyboard.SetText(s.keyboard())
			message.SetText(s.message())
			// A long problem pushes the preview out: its advice must be read whole.
			rows.ResizeItem(message, max(messageLines, len(tview.WordWrap(s.message(), min(w-2, maxWidth)))), 0)
		},
		Note: func() string {
			if s.typed != nil {
				return "Ctrl-U clear"
			}
			return "↑↓ choose  ←→ change"
		},
	})
}

func (s *screen) list() (fields []shell.Field) {
	for i, row := range s.app.Settings.Rows() {
		field := shell.Field{Label: row.Label, Value: row.Value, Empty: "not chosen", Choices: row.Choices}
		field.Set = func(value string) error { _, err := s.app.Settings.Set(row, value, false); return err }
		if s.typed != nil && i == s.typedAt {
			field = shell.Field{Label: row.Label, Text: s.typed, Limit: maxTyped}
		}
		fields = append(fields, field)
	}
	return fields
}

func (s *screen) offers() []keys.Offer {
	row := s.app.Settings.Rows()[s.fields.At]
	if s.typed != nil {
		keep := func() {
			var valid bool
			if valid, s.fields.Problem = s.app.Settings.Set(row, *s.typed, true); valid {
				s.typed = nil
			}
		}
		cancel := func() { s.typed, s.fields.Problem = nil, nil }
		return []keys.Offer{{Binding: keys.Choose, As: "keep", Run: keep}, {Binding: keys.Back, As: "cancel", Run: cancel}}
	}
	enter := keys.Offer{Binding: keys.Choose, As: "change", Run: func() { s.fields.Cycle(1) }}
	if row.Typed {
		enter.As, enter.Run = "type", func() {
			if s.typed, s.typedAt = new(string), s.fields.At; row.Choices == nil {
				*s.typed = row.Value
			}
		}
	}
	reset := func() { s.fields.Problem = s.fields.Current().Set(row.Default) }
	return []keys.Offer{enter, {Binding: keys.Unpick, As: "default", Run: reset}, s.app.Back()}
}

func (s *screen) message() string {
	theme, store := &s.app.Theme, s.app.Settings
	help := paint.Styled(store.Rows()[s.fields.At].Help+"\n", theme.Text)
	switch {
	case s.fields.Problem != nil:
		return paint.Styled(s.fields.Problem.Error(), theme.Bad)
	case store.Problem() != nil:
		return help + paint.Styled(store.Problem().Error(), theme.Warn)
	case store.File() != "":
		return help + paint.Styled("Kept in "+store.File(), theme.Dim)
	}
	return help
}

func (s *screen) keyboard() string {
	theme, layout := &s.app.Theme, s.app.Settings.Get().Keys()
	spell := func(row []rune, style tcell.Style) (markup string) {
		for _, key := range row {
			markup += paint.Styled(strings.ToUpper(fmt.Sprintf("%c  ", key)), style)
		}
		return markup
	}
	text := paint.Styled("Card keys\n\n", theme.Accent)
	for _, row := range layout.Board {
		text += spell(row[:4], theme.Bold) + spell(row[4:], theme.Dim) + "\n" // the dim ones are for over twelve cards
	}
	return text + paint.Styled("\nYour hand, in Tactical\n", theme.Dim) + spell(layout.Hand[:], theme.Bold)
}
