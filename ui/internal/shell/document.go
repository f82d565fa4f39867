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
	rule := strings.Repeat("─", max(0, l.W-paint.Width(title)-1))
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
	var top, left, count, height int
	var cut bool // a line goes on past the right edge
	return a.Show(&View{
		Draw: func(c paint.Canvas) {
			c = c.Column().Top(c.H - 1)
			c.Take(2).Put(d.Title, c.Bold)
			lines := &Lines{Canvas: c}
			d.Write(lines)
			if d.Follow && top+height >= count {
				top = len(lines.all)
			}
			count, height = len(lines.all), c.H
			top = max(0, min(top, count-height))
			cut = false
			for y, line := range lines.all[top:min(count, top+height)] {
				end := c.PrintMarkup(-left, y, line)
				cut = cut || end > c.W
			}
		},
		Rest: func(ev *tcell.EventKey) {
			switch key := keys.Name(ev); {
			case key == " ":
				top += height
			case key == "Left" || key == "h":
				left = max(0, left-1)
			case (key == "Right" || key == "l") && cut:
				left++
			default:
				top += distance(key, height)
			}
		},
		Offers: func() []keys.Offer {
			toggle := keys.Offer{Binding: cmp.Or(d.Toggle, keys.Back), Run: a.Pop, Quiet: true}
			return append(slices.Clip(d.Offers), a.Back(), toggle)
		},
		Refuse: func(why string) { a.Tell(d.Title, why) },
		Note: func() string {
			return phrase.If(count > height, fmt.Sprintf("↑↓ scroll · lines %d-%d of %d", top+1, top+height, count))
		},
	})
}
