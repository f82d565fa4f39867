package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/typeset"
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
	for _, line := range typeset.Wrap(text, l.W) {
		l.Markup(paint.Styled(line, style))
	}
}

// Section adds a heading, with a blank line before any but the first.
func (l *Lines) Section(title string) {
	if len(l.all) > 0 {
		l.Markup("")
	}
	rule := strings.Repeat("─", max(0, l.W-typeset.Width(title)-1))
	l.Markup(paint.Styled(title+" ", l.Accent) + paint.Styled(rule, l.Faint()))
}

// Document is a screen of text that scrolls.
type Document struct {
	Title string
	// Write is called at each frame, so the text may change.
	Write func(*Lines)
	// Toggle is the key that opened the document, which also closes it.
	Toggle *keys.Binding
	Offers []keys.Offer
	// Follow keeps the end in sight, until the player scrolls away from it.
	Follow bool
}

// Read shows a document.
func (a *App) Read(d Document) *View {
	text, count, height := paint.NewText().SetWrap(false), 0, 0
	return a.Show(&View{
		Body: text,
		Draw: func(c paint.Canvas) {
			c = c.Column().Top(c.H - 1)
			c.Take(2).Put(d.Title, c.Bold)
			lines := &Lines{Canvas: c}
			d.Write(lines)
			if top, _ := text.GetScrollOffset(); d.Follow && max(top, 0)+height >= count {
				text.ScrollToEnd()
			}
			count, height = len(lines.all), c.H
			c.Place(text.SetText(strings.Join(lines.all, "\n")))
		},
		Key: func(ev *tcell.EventKey) bool {
			if ev.Rune() == ' ' {
				text.InputHandler()(tcell.NewEventKey(tcell.KeyPgDn, 0, 0), keepFocus)
			}
			return false
		},
		Offers: func() []keys.Offer {
			toggle := keys.Offer{Binding: cmp.Or(d.Toggle, keys.Back), Run: a.Pop, Quiet: true}
			return append(slices.Clip(d.Offers), a.Back(), toggle)
		},
		Refuse: func(why string) { a.Tell(d.Title, why) },
		Note: func() string {
			top, _ := text.GetScrollOffset()
			return phrase.If(count > height, fmt.Sprintf("↑↓ scroll · lines %d-%d of %d", top+1, min(count, top+height), count))
		},
	})
}
