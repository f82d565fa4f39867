package shell

import (
	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"
	"github.com/rivo/uniseg"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// Page is a screen that draws itself by hand.
type Page interface {
	Draw(c paint.Canvas)
	Key(ev *tcell.EventKey)
}

// Reader is a Document.
type Reader = Document

// Push shows a Page, a *Menu or a *Reader.
func (a *App) Push(page any) {
	switch p := page.(type) {
	case *Menu:
		a.Ask(*p)
	case *Reader:
		a.Read(*p)
	case Page:
		v := &View{legacy: p, Key: func(ev *tcell.EventKey) bool { p.Key(ev); return true }}
		v.Body = a.Drawn(func(c paint.Canvas) { c.H++; p.Draw(c) })
		if c, ok := p.(interface{ Close() }); ok {
			v.OnClose = c.Close
		}
		if t, ok := p.(interface{ Typing() bool }); ok {
			v.typing = t.Typing
		}
		a.Show(v)
	}
}

func (a *App) viewOf(page Page) *View {
	for _, v := range a.views {
		if v.legacy == any(page) {
			return v
		}
	}
	return &View{app: a}
}

// Close closes a page.
func (a *App) Close(page Page) { a.viewOf(page).Close() }

// Uncover closes the views above a page.
func (a *App) Uncover(page Page) { a.viewOf(page).Uncover() }

// Footer draws offers along a line.
func (a *App) Footer(c paint.Canvas, offers []keys.Offer) { a.drawFooter(c.Screen, c.Rect, offers, "") }

// Line draws one line of a Reader.
type Line func(c paint.Canvas)

type recorder struct {
	tcell.Screen
	markup string
}

func (r *recorder) Put(x, _ int, glyph string, style tcell.Style) (string, int) {
	for n := tview.TaggedStringWidth(r.markup); n < x; n++ {
		r.markup += paint.Styled(" ", tcell.StyleDefault)
	}
	r.markup += paint.Styled(glyph, style)
	return "", 1
}

// Add adds a line that draws itself.
func (l *Lines) Add(line Line) {
	r := &recorder{}
	line(paint.Canvas{Rect: paint.Rect{W: l.W, H: 1}, Theme: l.Theme, Screen: r})
	l.Markup(r.markup)
}

// Column returns the middle of a screen, with a margin, for text.
func Column(c paint.Canvas) paint.Canvas { return c.Middle(min(c.W-2, MaxText), c.H) }

// List is a cursor over rows, and the part of them in view.
type List struct{ At, top int }

// Move handles the keys that move through n rows, and reports whether ev was one.
func (l *List) Move(ev *tcell.EventKey, n int) bool {
	switch ev.Key() {
	case tcell.KeyUp, tcell.KeyBacktab:
		l.At += n - 1
	case tcell.KeyDown, tcell.KeyTab:
		l.At++
	case tcell.KeyPgUp:
		l.At = 0
	case tcell.KeyPgDn:
		l.At = n - 1
	default:
		return false
	}
	l.At = max(0, l.At%max(n, 1))
	return true
}

// Draw calls row for each of the n rows that is in view, and marks the ends
// that have more. The last column is kept for those marks.
func (l *List) Draw(c paint.Canvas, n int, row func(c paint.Canvas, i int)) {
	l.At = max(0, min(l.At, n-1))
	l.top = max(0, min(l.top, l.At, n-c.H), l.At-c.H+1)
	for i := l.top; i < min(n, l.top+c.H); i++ {
		row(c.Sub(0, i-l.top, c.W-1, 1), i)
	}
	moreMarks(c, l.top, n)
}

// Highlight fills a row if it is the chosen one, and returns it with every
// style turned to the highlight's.
func Highlight(c paint.Canvas, chosen bool) paint.Canvas {
	if chosen {
		c.Theme = c.In(c.Selected)
		c.Fill(c.Text)
	}
	return c
}

// Edit applies a key to a line of at most limit characters, and reports whether
// it was an editing key.
func Edit(text *string, ev *tcell.EventKey, limit int) bool {
	switch ev.Key() {
	case tcell.KeyRune:
		if len([]rune(*text)) < limit {
			*text += string(ev.Rune())
		}
	case tcell.KeyBackspace:
		last := 0
		for g := uniseg.NewGraphemes(*text); g.Next(); {
			last, _ = g.Positions()
		}
		*text = (*text)[:last]
	case tcell.KeyCtrlU:
		*text = ""
	default:
		return false
	}
	return true
}

// DrawLine draws the end of a line that is being typed, with the cursor after it.
func DrawLine(c paint.Canvas, text string, style tcell.Style) {
	c.Screen.ShowCursor(c.X+c.Print(0, 0, paint.FitEnd(text, c.W-1), style), c.Y)
}
