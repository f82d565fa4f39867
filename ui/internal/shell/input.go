package shell

import (
	"slices"
	"unicode"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// maxPaste bounds the characters taken from one paste.
const maxPaste = 1024

// root is the App as tview sees it.
type root struct {
	*tview.Box
	app *App
}

func (r root) Draw(tcell.Screen) { r.app.draw() }

// PasteHandler types a paste into a text field. Anywhere else its letters would
// pick cards, so it is dropped.
func (r root) PasteHandler() func(string, func(tview.Primitive)) {
	return func(text string, _ func(tview.Primitive)) {
		runes := []rune(text)
		for _, char := range runes[:min(len(runes), maxPaste)] {
			if r.app.typing() && !unicode.IsControl(char) {
				r.app.Top().Key(tcell.NewEventKey(tcell.KeyRune, char, 0))
			}
		}
		r.app.Redraw() // tview drops the keys that arrive during a paste, nudges too
	}
}

func (a *App) typing() bool {
	t, ok := a.Top().(typist)
	return ok && t.Typing()
}

// key acts on a key before it takes in news, so that the key means what the
// player saw. tview draws after each.
func (a *App) key(ev *tcell.EventKey) *tcell.EventKey {
	switch {
	case ev == a.nudge || a.quitting:
	case keys.Quit.Matches(ev):
		a.Quit()
	case a.tooSmall():
	case keys.Help.Matches(ev) && (ev.Key() != tcell.KeyRune || !a.typing()):
		a.Help()
	default:
		a.Top().Key(ev)
	}
	a.drain()
	return nil
}

// mouse acts on the press alone, since tview reports a quick second click as a
// double click even on another card. Returning nil makes tview draw.
func (a *App) mouse(ev *tcell.EventMouse, action tview.MouseAction) (*tcell.EventMouse, tview.MouseAction) {
	wanted := action == tview.MouseLeftDown || action == tview.MouseScrollUp || action == tview.MouseScrollDown
	if ev == nil || !wanted || a.quitting || a.tooSmall() {
		return ev, action
	}
	hit := slices.IndexFunc(a.targets, func(t target) bool { return t.Contains(ev.Position()) })
	g, isGuest := a.Top().(*guest)
	switch {
	case action == tview.MouseScrollUp:
		a.Top().Key(tcell.NewEventKey(tcell.KeyUp, 0, 0))
	case action == tview.MouseScrollDown:
		a.Top().Key(tcell.NewEventKey(tcell.KeyDown, 0, 0))
	case hit >= 0:
		a.targets[hit].click()
	case isGuest:
		g.MouseHandler()(action, ev, func(tview.Primitive) {})
	}
	return nil, action
}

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

// Footer draws the enabled offers along a line, as many as fit, with the help
// key at its end. Each can be clicked.
func (a *App) Footer(c paint.Canvas, offers []keys.Offer) {
	help := keys.Offer{Binding: keys.Help, Run: a.Help}
	if a.typing() {
		help.Binding = &keys.Binding{Label: "F1", Short: keys.Help.Short}
	}
	end := c.W - hintWidth(help) - 1
	a.hint(c, end, help)
	x := 1
	for _, offer := range offers {
		if !offer.Quiet && offer.Why == "" && x+hintWidth(offer)+2 <= end {
			x = a.hint(c, x, offer) + 2
		}
	}
}

func hintWidth(o keys.Offer) int { return len(o.Label) + 1 + paint.Width(o.Name()) }

func (a *App) hint(c paint.Canvas, x int, o keys.Offer) int {
	a.OnClick(c.Sub(x, 0, hintWidth(o), 1).Rect, o.Run)
	return c.Print(c.Print(x, 0, o.Label, c.Accent)+1, 0, o.Name(), c.Dim)
}
