package shell

import (
	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/paint"
)

func newInput(limit int) *tview.InputField {
	return tview.NewInputField().SetAcceptanceFunc(tview.InputFieldMaxLength(limit))
}

// moreMarks shows which ends of n rows are out of sight, when top is the first in sight.
func moreMarks(c paint.Canvas, top, n int) {
	if top > 0 {
		c.Cell(c.W-1, 0, "↑", c.Accent)
	}
	if max(top, 0)+c.H < n {
		c.Cell(c.W-1, c.H-1, "↓", c.Accent)
	}
}

// canvas is a primitive's area, for drawing by hand.
func (a *App) canvas(screen tcell.Screen, p tview.Primitive) paint.Canvas {
	c := paint.New(screen, &a.Theme).Sub(p.GetRect())
	if a.term.Dimmed {
		c.Theme = c.In(c.Faint())
	}
	return c
}
