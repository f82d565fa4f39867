// Package paint styles and draws text. Nothing in a string ever becomes
// markup or an escape sequence, so other people's text is safe to show.
package paint

import (
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/typeset"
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
			c.Cell(x, y, " ", style)
		}
	}
}

// Print draws anybody's text on one line, shortened to fit, and returns the
// column after it.
func (c Canvas) Print(x, y int, text string, style tcell.Style) int {
	for cluster, width := range typeset.Clusters(typeset.Fit(text, c.W-x)) {
		c.Cell(x, y, cluster, style)
		x += width
	}
	return x
}

// Put prints text at the top left, and returns what lies to its right.
func (c Canvas) Put(text string, style tcell.Style) Canvas {
	return c.After(c.Print(0, 0, text, style))
}

// Centre draws text in the middle of a line.
func (c Canvas) Centre(y int, text string, style tcell.Style) {
	c.Print(max(0, (c.W-typeset.Width(text))/2), y, text, style)
}

// Right draws text at the end of a line, and returns its first column.
func (c Canvas) Right(y int, text string, style tcell.Style) int {
	x := max(0, c.W-typeset.Width(text))
	c.Print(x, y, text, style)
	return x
}

// Paragraph draws wrapped text from line y, and returns the line after it.
func (c Canvas) Paragraph(y int, text string, style tcell.Style) int {
	for _, line := range typeset.Wrap(text, c.W) {
		c.Print(0, y, line, style)
		y++
	}
	return y
}

// Say draws wrapped text at the top, and returns what lies below it.
func (c Canvas) Say(text string, style tcell.Style) Canvas {
	return c.Below(c.Paragraph(0, text, style))
}

// Heading draws a title with a rule to the end of line y, and returns what lies below it.
func (c Canvas) Heading(y int, title string) Canvas {
	rule := c.Row(y).Put(title, c.Accent).After(1)
	rule.Put(strings.Repeat("─", rule.W), c.Faint())
	return c.Below(y + 1)
}
