package shell

import (
	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/paint"
)

// input is a line that is being typed. tview knows the keys that edit it.
type input struct{ *tview.InputField }

func newInput(text string, limit int) input {
	return input{tview.NewInputField().SetAcceptanceFunc(tview.InputFieldMaxLength(limit)).SetText(text)}
}

func (i input) key(ev *tcell.EventKey) { i.InputHandler()(ev, nil) }

func (i input) draw(c paint.Canvas, withCursor bool) {
	if c.W == 0 || c.H == 0 {
		return
	}
	if i.Blur(); withCursor {
		i.Focus(nil)
	}
	i.SetRect(c.X, c.Y, c.W, c.H)
	i.Draw(oneStyle{c.Screen, c.Text})
}

// oneStyle is a screen on which tview draws in a style of ours.
type oneStyle struct {
	tcell.Screen
	style tcell.Style
}

func (s oneStyle) SetContent(x, y int, primary rune, combining []rune, _ tcell.Style) {
	s.Put(x, y, string(primary)+string(combining), s.style)
}
