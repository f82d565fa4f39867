package shell

import (
	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// List is rows of markup that scroll. Its last column marks the ends that have more.
type List struct {
	// Choose, if set, gives the list a cursor, and is told of a click on a row.
	Choose func(row int)
	// At is the row of the cursor, which is hidden while there is no such row.
	At int
	// Titles is how many of the lines drawn stay in sight at the top, and are no rows.
	Titles int

	// Top is the first row in sight, Page how many fit, and Rows how many there are.
	Top, Page, Rows int
}

// distance returns how many rows a key moves by.
func distance(key string, page int) int {
	const all = 1 << 20
	return map[string]int{
		"Up": -1, "k": -1, "PgUp": -page, "Ctrl-B": -page, "Home": -all, "g": -all,
		"Down": 1, "j": 1, "PgDn": page, "Ctrl-F": page, "End": all, "G": all,
	}[key]
}

// tabs move as the arrows do, wherever there are rows to go through.
var tabs = map[string]int{"Tab": 1, "Backtab": -1}

// Key scrolls, or moves the cursor. A single step wraps round.
func (l *List) Key(ev *tcell.EventKey) {
	switch by := distance(keys.Name(ev), l.Page) + tabs[keys.Name(ev)]; {
	case l.Choose == nil || l.Rows == 0:
		l.Top += by
	case by == 1 || by == -1:
		l.At = (l.At + by + l.Rows) % l.Rows
	default:
		l.At = max(0, min(l.At+by, l.Rows-1))
	}
}

// Enter offers to choose the row under the cursor, by a name of the caller's or else the usual one.
func (l *List) Enter(name string) keys.Offer {
	return keys.Choose.DoesAs(name, func() { l.Choose(l.At) })
}

// Draw shows the titles, and as many of the rows after them as fit.
func (l *List) Draw(c paint.Canvas, lines []string) {
	l.Page, l.Rows = max(0, c.H-l.Titles), len(lines)-l.Titles
	if l.Choose != nil && l.At >= 0 && l.At < l.Rows {
		l.Top = max(min(l.Top, l.At), l.At+1-l.Page)
	}
	l.Top = max(0, min(l.Top, l.Rows-l.Page))
	for y := range min(c.H, len(lines)) {
		line, at := c.Row(y).Left(c.W-1), y
		if y >= l.Titles {
			at += l.Top
		}
		if row := at - l.Titles; row >= 0 && l.Choose != nil {
			c.Row(y).OnClick(func() { l.At = row; l.Choose(row) })
			if row == l.At {
				line.Theme = c.In(c.Selected, c.Selected.Bold(c.Colours > 0))
				line.Fill(line.Text)
			}
		}
		line.Write(lines[at])
	}
	moreMarks(c, l.Top, len(lines))
}

// moreMarks shows which ends of n rows are out of sight, when top is the first in sight.
func moreMarks(c paint.Canvas, top, n int) {
	if top > 0 {
		c.Right(0, "↑", c.Accent)
	}
	if top+c.H < n {
		c.Right(c.H-1, "↓", c.Accent)
	}
}
