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

func (a *App) handle(event tcell.Event) {
	switch ev := event.(type) {
	case *tcell.EventKey:
		a.notice = ""
		a.press(a.byPosition(ev))
	case *tcell.EventMouse:
		a.mouse(ev)
	case *terminal.Pasted:
		// Anywhere but in a text field, its letters would pick cards.
		for _, char := range ev.Text {
			if a.Top().Typing() {
				a.Top().key(tcell.NewEventKey(tcell.KeyRune, char, 0))
			}
		}
	}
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

// mouse acts on the wheel, and makes a whole click of each press of the left button.
func (a *App) mouse(ev *tcell.EventMouse) {
	pressed, top := ev.Buttons()&^a.held, a.Top()
	a.held = ev.Buttons() & tcell.ButtonPrimary
	hit := slices.IndexFunc(a.targets, func(t target) bool { return t.Contains(ev.Position()) })
	switch {
	case a.tooSmall():
	case pressed&tcell.WheelUp != 0:
		top.key(tcell.NewEventKey(tcell.KeyUp, 0, 0))
	case pressed&tcell.WheelDown != 0:
		top.key(tcell.NewEventKey(tcell.KeyDown, 0, 0))
	case pressed&tcell.ButtonPrimary == 0:
	case hit >= 0:
		a.targets[hit].click()
	default:
		top.Body.MouseHandler()(tview.MouseLeftClick, ev, keepFocus)
	}
}
