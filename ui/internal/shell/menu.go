package shell

import (
	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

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
	moreMarks(c, l.top > 0, l.top+c.H < n)
}

func moreMarks(c paint.Canvas, above, below bool) {
	if above {
		c.Cell(c.W-1, 0, "↑", c.Accent)
	}
	if below {
		c.Cell(c.W-1, c.H-1, "↓", c.Accent)
	}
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

// Item is one line of a Menu.
type Item struct {
	Name, Detail string
	Why          string // if set, why it cannot be chosen
	Run          func()
}

// Menu is a box with some text and a choice. It closes before an item runs.
type Menu struct {
	App         *App
	Title, Text string
	Items       []Item
	List
}

// Tell shows a message until the player dismisses it.
func (a *App) Tell(title, text string) {
	a.Push(&Menu{App: a, Title: title, Text: text, Items: []Item{{Name: "OK"}}})
}

// Floats keeps the page below in view.
func (m *Menu) Floats() {}

// Key moves, chooses or closes.
func (m *Menu) Key(ev *tcell.EventKey) {
	switch {
	case m.Move(ev, len(m.Items)):
	case keys.Back.Matches(ev):
		m.App.Pop()
	case keys.Choose.Matches(ev):
		m.choose()
	}
}

func (m *Menu) choose() {
	if item := m.Items[m.At]; item.Why == "" {
		m.App.Pop()
		if item.Run != nil {
			item.Run()
		}
	}
}

// Draw centres the box.
func (m *Menu) Draw(c paint.Canvas) {
	names, details, whyRows := 0, 0, 0
	for _, item := range m.Items {
		names, details = max(names, paint.Width(item.Name)), max(details, paint.Width(item.Detail))
		if item.Why != "" {
			whyRows = 2
		}
	}
	width := min(c.W-6, max(names+details+6, 50))
	textRows := 0
	if m.Text != "" {
		textRows = min(len(paint.Wrap(m.Text, width)), c.H/2) + 1
	}
	screen := c
	c = c.Middle(width+4, min(c.H-2, textRows+len(m.Items)+whyRows+2)).Frame(m.Title)
	c.Sub(0, 0, c.W, textRows-1).Paragraph(0, m.Text, c.Text)
	m.List.Draw(c.Sub(0, textRows, c.W, c.H-textRows-whyRows), len(m.Items), func(row paint.Canvas, i int) {
		m.App.OnClick(row.Rect, func() { m.At = i; m.choose() })
		row = Highlight(row, i == m.At)
		style := row.Bold
		if m.Items[i].Why != "" {
			style = row.Dim
		}
		row.Print(1, 0, m.Items[i].Name, style)
		row.Print(names+4, 0, m.Items[i].Detail, row.Dim)
	})
	c.Sub(0, c.H-whyRows, c.W, whyRows).Paragraph(0, m.Items[m.At].Why, c.Warn)
	m.App.BoxFooter(screen, keys.Offer{Binding: keys.Choose, Run: m.choose}, m.App.Back())
}

// Back offers to close the top page.
func (a *App) Back() keys.Offer { return keys.Offer{Binding: keys.Back, Run: a.Pop} }

// BoxFooter replaces the footer of the page below a box.
func (a *App) BoxFooter(screen paint.Canvas, offers ...keys.Offer) {
	row := screen.Row(screen.H - 1)
	row.Fill(row.Text)
	a.Footer(row, offers)
}
