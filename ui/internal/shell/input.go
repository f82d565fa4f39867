package shell

import (
	"slices"
	"unicode"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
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
