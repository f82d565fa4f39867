package paint

import (
	"strings"

	"github.com/gdamore/tcell/v2"
)

// Rect is an area of the screen, in cells.
type Rect struct{ X, Y, W, H int }

// Contains reports whether a cell lies in the area.
func (r Rect) Contains(x, y int) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Canvas is an area of a screen. Its methods count from the area's top left
// corner, and draw nothing outside it.
type Canvas struct {
	Rect
	*Theme
	Screen tcell.Screen
}

// New returns a canvas that covers the screen.
func New(screen tcell.Screen, theme *Theme) Canvas {
	w, h := screen.Size()
	return Canvas{Rect{0, 0, w, h}, theme, screen}
}

// Sub returns a part of the canvas.
func (c Canvas) Sub(x, y, w, h int) Canvas {
	x, y = max(x, 0), max(y, 0)
	c.Rect = Rect{c.X + x, c.Y + y, max(0, min(w, c.W-x)), max(0, min(h, c.H-y))}
	return c
}

// Top returns the first rows of the canvas.
func (c Canvas) Top(rows int) Canvas { return c.Sub(0, 0, c.W, rows) }

// Below returns what lies under them.
func (c Canvas) Below(rows int) Canvas { return c.Sub(0, rows, c.W, c.H) }

// Left returns the first columns of the canvas.
func (c Canvas) Left(columns int) Canvas { return c.Sub(0, 0, columns, c.H) }

// After returns what lies to their right.
func (c Canvas) After(columns int) Canvas { return c.Sub(columns, 0, c.W, c.H) }

// Take cuts the first rows off the canvas, and returns them.
func (c *Canvas) Take(rows int) Canvas {
	top := c.Top(rows)
	*c = c.Below(rows)
	return top
}

// TakeEnd does that with the last rows.
func (c *Canvas) TakeEnd(rows int) Canvas {
	end := c.Below(c.H - rows)
	*c = c.Top(c.H - rows)
	return end
}

// Column is the middle of the canvas, with a margin, at a width that reads well.
func (c Canvas) Column() Canvas { return c.Middle(min(c.W-2, 110), c.H) }

// Row returns one line of the canvas, which is empty if y is outside it.
func (c Canvas) Row(y int) Canvas {
	if y < 0 {
		return c.Sub(0, 0, 0, 0)
	}
	return c.Sub(0, y, c.W, 1)
}

// Middle returns a part of the given size in the centre.
func (c Canvas) Middle(w, h int) Canvas { return c.Sub((c.W-w)/2, (c.H-h)/2, w, h) }

// Cell draws one character that the program itself chose.
func (c Canvas) Cell(x, y int, glyph string, style tcell.Style) {
	if x >= 0 && x < c.W && y >= 0 && y < c.H {
		c.Screen.Put(c.X+x, c.Y+y, glyph, style)
	}
}

// Fill blanks the canvas.
func (c Canvas) Fill(style tcell.Style) {
	for y := range c.H {
		for x := range c.W {
			c.Screen.Put(c.X+x, c.Y+y, " ", style)
		}
	}
}

// Print draws anybody's text on one line, shortened to fit, and returns the
// column after it.
func (c Canvas) Print(x, y int, text string, style tcell.Style) int {
	clusters(Fit(text, c.W-x), func(cluster string, width int) bool {
		c.Cell(x, y, cluster, style)
		x += width
		return true
	})
	return x
}

// Centre draws text in the middle of a line.
func (c Canvas) Centre(y int, text string, style tcell.Style) {
	c.Print(max(0, (c.W-Width(text))/2), y, text, style)
}

// Right draws text at the end of a line, and returns its first column.
func (c Canvas) Right(y int, text string, style tcell.Style) int {
	x := max(0, c.W-Width(text))
	c.Print(x, y, text, style)
	return x
}

// Paragraph draws wrapped text from line y, and returns the line after it.
func (c Canvas) Paragraph(y int, text string, style tcell.Style) int {
	for _, line := range Wrap(text, c.W) {
		c.Print(0, y, line, style)
		y++
	}
	return y
}

// Heading draws a title with a rule to the end of line y, and returns what lies below it.
func (c Canvas) Heading(y int, title string) Canvas {
	x := c.Print(0, y, title, c.Accent) + 1
	c.Print(x, y, strings.Repeat("─", max(0, c.W-x)), c.Faint())
	return c.Below(y + 1)
}
