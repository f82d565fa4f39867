package shell

import (
	"fmt"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// Line draws one line of a Reader.
type Line func(c paint.Canvas)

// Lines builds the text of a Reader.
type Lines struct {
	// Canvas gives the width and the styles. It is not drawn on.
	paint.Canvas
	all []Line
}

// Add adds a line that draws itself.
func (l *Lines) Add(line Line) { l.all = append(l.all, line) }

// Say adds wrapped text.
func (l *Lines) Say(text string, style tcell.Style) {
	for _, line := range paint.Wrap(text, l.W) {
		l.Add(func(c paint.Canvas) { c.Print(0, 0, line, style) })
	}
}

// Section adds a heading, with a blank line before any but the first.
func (l *Lines) Section(title string) {
	if len(l.all) > 0 {
		l.Say("", l.Text)
	}
	l.Add(func(c paint.Canvas) { c.Heading(0, title) })
}

// Reader is a page of text that scrolls.
type Reader struct {
	App   *App
	Title string
	// Write is called at each frame, so the text may change.
	Write func(*Lines)
	// Toggle is the key that opened the page, which also closes it.
	Toggle *keys.Binding
	Offers func() []keys.Offer
	// Follow keeps the end in view, until the player scrolls away from it.
	Follow bool

	top, height, last int
	follows           bool
}

// MaxText is the widest that a column of text grows.
const MaxText = 110

// Column returns the middle of a screen, with a margin, for text.
func Column(c paint.Canvas) paint.Canvas { return c.Middle(min(c.W-2, MaxText), c.H) }

func (r *Reader) offers() []keys.Offer {
	offers := []keys.Offer{r.App.Back()}
	if r.Offers != nil {
		offers = append(r.Offers(), offers...)
	}
	return offers
}

// Key scrolls or closes.
func (r *Reader) Key(ev *tcell.EventKey) {
	if r.Toggle != nil && r.Toggle.Matches(ev) {
		r.App.Close(r)
		return
	}
	if keys.Dispatch(r.offers(), ev, func(why string) { r.App.Tell(r.Title, why) }) {
		return
	}
	by := map[tcell.Key]int{
		tcell.KeyUp: -1, tcell.KeyDown: 1, tcell.KeyPgUp: -r.height, tcell.KeyPgDn: r.height,
		tcell.KeyHome: -r.last, tcell.KeyEnd: r.last,
	}[ev.Key()]
	if ev.Key() == tcell.KeyRune && ev.Rune() == ' ' {
		by = r.height
	}
	r.top = max(0, min(r.top+by, r.last))
	r.follows = r.follows || r.Follow
	r.Follow = r.follows && r.top == r.last
}

// Draw shows the lines in view.
func (r *Reader) Draw(c paint.Canvas) {
	column := Column(c)
	body := column.Sub(0, 2, column.W, c.H-4)
	lines := &Lines{Canvas: body}
	r.Write(lines)
	r.height, r.last = body.H, max(0, len(lines.all)-body.H)
	if r.top = min(r.top, r.last); r.Follow {
		r.top = r.last
	}
	end := min(len(lines.all), r.top+body.H)
	for y, line := range lines.all[r.top:end] {
		line(body.Row(y))
	}
	column.Print(0, 0, r.Title, c.Bold)
	if r.last > 0 {
		column.Right(0, fmt.Sprintf("↑↓ scroll · lines %d-%d of %d", r.top+1, end, len(lines.all)), c.Dim)
	}
	r.App.Footer(c.Row(c.H-1), r.offers())
}
