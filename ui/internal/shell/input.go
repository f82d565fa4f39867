package shell

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/terminal"
)

// root is the App as tview sees it.
type root struct {
	*tview.Box
	app *App
}

func (r root) Draw(screen tcell.Screen) { r.app.draw(screen) }

// key acts on a key before it takes in news, so that the key means what the
// player saw. tview draws after each.
func (a *App) key(ev *tcell.EventKey) *tcell.EventKey {
	switch {
	case ev == terminal.Nudged || a.quitting:
	case ev == terminal.Pasted:
		// Anywhere but in a text field, its letters would pick cards.
		for _, char := range a.term.Paste() {
			if a.Top().Typing() {
				a.Top().key(tcell.NewEventKey(tcell.KeyRune, char, 0))
			}
		}
	default:
		a.notice = ""
		a.press(a.byPosition(ev))
	}
	a.drain()
	return nil
}

// byPosition turns a key of a non-Latin layout into what the same key types in
// the player's Latin one, except in a text field.
func (a *App) byPosition(ev *tcell.EventKey) *tcell.EventKey {
	if ev.Key() != tcell.KeyRune {
		return ev
	}
	cards := a.Settings.Keys()
	_, _, isCard := cards.Find(ev.Rune())
	latin, foreign := a.keyboard.QWERTY(ev.Rune(), isCard)
	switch {
	case foreign && ev.Modifiers() != tcell.ModNone:
		return tcell.NewEventKey(tcell.KeyRune, latin, ev.Modifiers())
	case ev.Modifiers() != tcell.ModNone || a.Top().Typing():
	case foreign:
		return tcell.NewEventKey(tcell.KeyRune, cards.At(latin), tcell.ModNone)
	case !isCard && ev.Rune() > unicode.MaxASCII && unicode.IsLetter(ev.Rune()):
		a.notice = fmt.Sprintf("%c is not a card key. Use a Latin layout, or set custom keys in the settings.", ev.Rune())
	}
	return ev
}

func (a *App) press(ev *tcell.EventKey) {
	character, typing := ev.Key() == tcell.KeyRune, a.Top().Typing()
	// A text field moves by words with Alt-B and Alt-F. Other chords are the terminal's.
	chord := character && ev.Modifiers()&^tcell.ModShift != 0
	byWord := typing && ev.Modifiers() == tcell.ModAlt && (ev.Rune() == 'b' || ev.Rune() == 'f')
	switch {
	case keys.Quit.Matches(ev):
		a.Quit()
	case keys.Repaint.Matches(ev):
		a.term.Sync()
	case keys.Suspend.Matches(ev) && terminal.CanStop:
		a.suspended = true
		a.lend(terminal.Stop)
	case a.tooSmall(), chord && !byWord:
	case keys.Help.Matches(ev) && a.Help != nil && (!character || !typing):
		a.help()
	default:
		a.Top().key(ev)
	}
}

func (a *App) help() {
	if own := a.Top().Help; own == nil || !own() {
		a.Help()
	}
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
