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

func (r root) Draw(screen tcell.Screen) { r.app.draw(screen) }

func (r root) HasFocus() bool { return true }

// PasteHandler types a paste into a text field. Anywhere else its letters would
// pick cards, so it is dropped.
func (r root) PasteHandler() func(string, func(tview.Primitive)) {
	return func(text string, _ func(tview.Primitive)) {
		runes := []rune(text)
		for _, char := range runes[:min(len(runes), maxPaste)] {
			if r.app.Top().Typing() && !unicode.IsControl(char) {
				r.app.Top().key(tcell.NewEventKey(tcell.KeyRune, char, 0))
			}
		}
		r.app.Redraw() // tview drops the keys that arrive during a paste, nudges too
	}
}

// key acts on a key before it takes in news, so that the key means what the
// player saw. tview draws after each.
func (a *App) key(ev *tcell.EventKey) *tcell.EventKey {
	typed := ev.Key() == tcell.KeyRune && a.Top().Typing()
	switch {
	case ev == a.nudge || a.quitting:
	case keys.Quit.Matches(ev):
		a.Quit()
	case a.tooSmall():
	case keys.Help.Matches(ev) && a.Help != nil && !typed:
		a.Help()
	default:
		a.Top().key(ev)
	}
	a.drain()
	return nil
}

// mouse makes a whole click of the press, since tview reports a quick second
// click as a double click even on another card. Returning nil makes tview draw.
func (a *App) mouse(ev *tcell.EventMouse, action tview.MouseAction) (*tcell.EventMouse, tview.MouseAction) {
	wanted := action == tview.MouseLeftDown || action == tview.MouseScrollUp || action == tview.MouseScrollDown
	if ev == nil || !wanted || a.quitting || a.tooSmall() {
		return ev, action
	}
	top := a.Top()
	hit := slices.IndexFunc(a.targets, func(t target) bool { return t.Contains(ev.Position()) })
	switch {
	case action == tview.MouseScrollUp:
		top.key(tcell.NewEventKey(tcell.KeyUp, 0, 0))
	case action == tview.MouseScrollDown:
		top.key(tcell.NewEventKey(tcell.KeyDown, 0, 0))
	case hit >= 0:
		a.targets[hit].click()
	default:
		for _, step := range []tview.MouseAction{tview.MouseLeftDown, tview.MouseLeftUp, tview.MouseLeftClick} {
			top.Body.MouseHandler()(step, ev, func(tview.Primitive) {}) // a click moves no focus
		}
	}
	return nil, action
}
