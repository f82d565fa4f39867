package shell

import (
	"fmt"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// Lines builds the text of a Document.
type Lines struct {
	// Canvas gives the width and the styles. It is not drawn on.
	paint.Canvas
	all []string
}

// Markup adds lines that are made with paint.Styled.
func (l *Lines) Markup(lines ...string) { l.all = append(l.all, lines...) }

// Say adds wrapped text.
func (l *Lines) Say(text string, style tcell.Style) {
	for _, line := range paint.Wrap(text, l.W) {
		l.Markup(paint.Styled(line, style))
	}
}

// Section adds a heading, with a blank line before any but the first.
func (l *Lines) Section(title string) {
	if len(l.all) > 0 {
		l.Markup("")
	}
	l.Markup(l.Theme.Heading(title, l.W))
}

// Document is a screen of text that scrolls.
type Document struct {
	Title string
	// Write is called at each frame, so the text may change.
	Write func(*Lines)
	// Toggle is the key that opened the document, which also closes it.
	Toggle *keys.Binding
	Offers func() []keys.Offer
	// Follow keeps the end in sight, until the player scrolls away from it.
	Follow bool
}

// Read shows a document.
func (a *App) Read(d Document) *View {
	title, text := NewText().SetWrap(false), NewText().SetWrap(false)
	if d.Follow {
		text.ScrollToEnd()
	}
	count, height := 0, 0
	return a.Show(&View{
		Body: TextColumn(Rows().AddItem(title, 2, 0, false).AddItem(text, 0, 1, true).AddItem(nil, 1, 0, false)),
		Refresh: func() {
			w, h := a.Size()
			lines := &Lines{Canvas: paint.Canvas{Rect: paint.Rect{W: min(w-2, MaxText), H: h - 4}, Theme: &a.Theme}}
			d.Write(lines)
			if top, _ := text.GetScrollOffset(); d.Follow && top+height >= count {
				text.ScrollToEnd()
			}
			count, height = len(lines.all), lines.H
			title.SetText(paint.Styled(d.Title, a.Theme.Bold))
			text.SetText(strings.Join(lines.all, "\n"))
		},
		Key: func(ev *tcell.EventKey) bool {
			if ev.Rune() == ' ' {
				text.InputHandler()(tcell.NewEventKey(tcell.KeyPgDn, 0, 0), nil)
			}
			return false
		},
		Offers: func() (offers []keys.Offer) {
			if d.Offers != nil {
				offers = d.Offers()
			}
			if d.Toggle != nil {
				offers = append(offers, keys.Offer{Binding: d.Toggle, Run: a.Pop, Quiet: true})
			}
			return append(offers, a.Back())
		},
		Refuse: func(why string) { a.Tell(d.Title, why) },
		Note: func() string {
			if top, _ := text.GetScrollOffset(); count > height {
				return fmt.Sprintf("↑↓ scroll · lines %d-%d of %d", top+1, min(count, top+height), count)
			}
			return ""
		},
	})
}
