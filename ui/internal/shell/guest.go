package shell

import (
	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/paint"
)

// guest is a tview primitive shown as a page. It leaves the right end of the
// last line to the help key.
type guest struct {
	tview.Primitive
	app *App
}

// PushPrimitive shows a tview primitive on the whole screen.
func (a *App) PushPrimitive(p tview.Primitive) { a.Push(&guest{p, a}) }

func (g *guest) Typing() bool {
	t, ok := g.Primitive.(typist)
	return ok && t.Typing()
}

func (g *guest) Key(ev *tcell.EventKey) { g.InputHandler()(ev, func(tview.Primitive) {}) }

func (g *guest) Draw(c paint.Canvas) {
	g.SetRect(c.X, c.Y, c.W, c.H)
	g.Primitive.Draw(c.Screen)
	g.app.Footer(c.Row(c.H-1), nil)
}
