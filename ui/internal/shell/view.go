package shell

import (
	"slices"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// View is one screen, or a dialog over the view below it.
type View struct {
	// Draw has all but the footer's line, and places the widgets on it. It must not
	// show or close a view.
	Draw func(paint.Canvas)
	// Body gets the mouse, and the keys that neither Key nor Offers takes.
	Body tview.Primitive
	// Key reports whether it has dealt with a key.
	Key func(*tcell.EventKey) bool
	// Offers are the commands, which the footer lists. Refuse is told why one is disabled.
	Offers func() []keys.Offer
	Refuse func(why string)
	// Note is shown at the right of the footer.
	Note func() string
	// Floats leaves the view below in sight.
	Floats bool
	// Teaches marks a lesson or the rules, for App.Studying.
	Teaches bool
	// Help reports whether it has dealt with the help key, in place of App.Help.
	Help func() bool
	// OnTop is told when the view gains the keyboard.
	OnTop   func()
	OnClose func()

	app    *App
	prompt *tview.InputField // replaces the footer while it is open
	fields *Fields           // those that Draw draws, if any, which get the keys in Body's place
}

// Show puts a view on top, and returns it.
func (a *App) Show(v *View) *View {
	if v.app = a; v.Body == nil {
		v.Body = tview.NewBox()
	}
	a.views = append(a.views, v)
	a.tellTop()
	return v
}

// Top returns the view that has the keyboard.
func (a *App) Top() *View {
	if len(a.views) == 0 {
		return &View{app: a, Body: tview.NewBox()}
	}
	return a.views[len(a.views)-1]
}

// Pop closes the top view.
func (a *App) Pop() { a.Top().Close() }

// Back offers to close the top view.
func (a *App) Back() keys.Offer { return keys.Back.Does(a.Pop) }

func (a *App) tellTop() {
	if top := a.Top(); top.OnTop != nil && !a.ended {
		top.OnTop()
	}
}

// inSight returns the views that no other covers, the top one last.
func (a *App) inSight() []*View {
	for i, v := range slices.Backward(a.views) {
		if !v.Floats {
			return a.views[i:]
		}
	}
	return a.views
}

// Close closes the view and those above it. With none left, App.Run ends.
func (v *View) Close() {
	a := v.app
	at := slices.Index(a.views, v)
	if at < 0 {
		return
	}
	gone := slices.Clone(a.views[at:])
	a.views = a.views[:at]
	for _, v := range slices.Backward(gone) {
		if v.OnClose != nil {
			v.OnClose()
		}
	}
	if len(a.views) == 0 {
		a.Quit()
	}
	a.tellTop()
}

// Uncover closes the views above this one, unless the player is typing on one.
func (v *View) Uncover() {
	a := v.app
	if at := slices.Index(a.views, v); at >= 0 && at+1 < len(a.views) && !a.Top().Typing() {
		a.views[at+1].Close()
	}
}

// Typing reports whether characters go into a text field.
func (v *View) Typing() bool { return v.prompt != nil || v.fields != nil && v.fields.typing() }

// Prompt asks for a line of at most limit characters, in the footer's place.
// Enter submits it, and it closes once submit reports done. Esc cancels.
func (v *View) Prompt(label, text string, limit int, submit func(text string) (done bool)) {
	theme := &v.app.Theme
	label = " " + paint.Styled(" "+label+" ", theme.Selected) + paint.Styled(" ", theme.Text)
	v.prompt = newInput(limit).SetText(text).SetLabel(label)
	v.prompt.SetDoneFunc(func(key tcell.Key) {
		if key == tcell.KeyEscape || key == tcell.KeyEnter && submit(v.prompt.GetText()) {
			v.prompt = nil
		}
	}).Focus(keepFocus)
}

func (v *View) offers() []keys.Offer {
	if v.Offers == nil {
		return nil
	}
	return v.Offers()
}

func (v *View) key(ev *tcell.EventKey) {
	if v.prompt != nil {
		v.prompt.InputHandler()(ev, keepFocus)
		return
	}
	if v.Key != nil && v.Key(ev) {
		return
	}
	for _, offer := range v.offers() {
		if offer.Matches(ev) {
			offer.Do(v.Refuse)
			return
		}
	}
	if v.fields != nil {
		v.fields.key(ev)
	} else {
		v.Body.InputHandler()(ev, keepFocus)
	}
}

func (v *View) draw(c paint.Canvas) {
	a := v.app
	// Only the top view is bright, has a cursor, and can be clicked.
	a.term.Dimmed, a.targets = v != a.Top(), nil
	a.term.HideCursor()
	if a.term.Dimmed {
		c.Theme = c.In(c.Faint())
	}
	footer := c.TakeEnd(1)
	v.Draw(c)
	if v.prompt != nil {
		hint := footer.Right(0, " Enter when done · Esc cancels ", c.Dim)
		footer.Left(hint).Place(v.prompt)
	} else if v == a.Top() {
		v.drawFooter(footer.Middle(c.W-2, 1))
	}
}
