package shell

import (
	"github.com/rivo/tview"

	"lanset/ui/internal/paint"
)

// keepFocus is for a widget that would move tview's focus. The top View has the keyboard, whatever it asks.
func keepFocus(tview.Primitive) {}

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
