package shell

import (
	"slices"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// View is one screen, or a dialog over the view below it. It needs a Draw and Offers.
type View struct {
	// Draw has all but the footer's line. It must not show or close a view.
	Draw func(paint.Canvas)
	// Rest gets the keys that neither Key nor Offers takes.
	Rest func(*tcell.EventKey)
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
	Help    func() bool
	OnClose func()

	app    *App
	prompt *View   // replaces the footer while it is open
	fields *Fields // those that Draw places, if any
}

// Show puts a view on top, and returns it.
func (a *App) Show(v *View) *View {
	v.app, a.views = a, append(a.views, v)
	return v
}

// Top returns the view that has the keyboard.
func (a *App) Top() *View {
	if len(a.views) == 0 { // the App has ended
		return &View{app: a}
	}
	return a.views[len(a.views)-1]
}

// Pop closes the top view.
func (a *App) Pop() { a.Top().Close() }

// Back offers to close the top view.
func (a *App) Back() keys.Offer { return keys.Back.Does(a.Pop) }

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
}

// Uncover closes the views above this one, unless the player is typing on one.
func (v *View) Uncover() {
	a := v.app
	if at := slices.Index(a.views, v); at >= 0 && at+1 < len(a.views) && !a.Top().Typing() {
		a.views[at+1].Close()
	}
}

// Typing reports whether characters go into a text field.
func (v *View) Typing() bool {
	return v.prompt != nil || v.fields != nil && v.fields.current().Text != nil
}

// Prompt asks for a line of at most limit characters, in the footer's place.
// Enter submits it, and it closes once submit reports done. Esc cancels.
func (v *View) Prompt(label, text string, limit int, submit func(text string) (done bool)) {
	line := newInput(text, limit)
	line.SetDoneFunc(func(key tcell.Key) {
		if key == tcell.KeyEscape || key == tcell.KeyEnter && submit(line.GetText()) {
			v.prompt = nil
		}
	})
	v.prompt = &View{Rest: line.key, Draw: func(c paint.Canvas) {
		c = c.Left(c.Right(0, " Enter when done · Esc cancels ", c.Dim)).After(1)
		line.draw(c.Put(" "+label+" ", c.Selected).After(1), true)
	}}
}

func (v *View) key(ev *tcell.EventKey) {
	if v.prompt != nil {
		v.prompt.Rest(ev)
		return
	}
	if v.Key != nil && v.Key(ev) {
		return
	}
	for _, offer := range v.Offers() {
		if offer.Matches(ev) {
			offer.Do(v.Refuse)
			return
		}
	}
	if v.Rest != nil {
		v.Rest(ev)
	}
}

// draw makes any view but the top one faint, and leaves out its footer.
func (v *View) draw(c paint.Canvas) {
	top := v == v.app.Top()
	if !top {
		c.Theme = c.In(c.Faint(), c.Faint())
	}
	footer := c.TakeEnd(1)
	v.Draw(c)
	if v.prompt != nil {
		v.prompt.Draw(footer)
	} else if top {
		v.drawFooter(footer.Middle(c.W-2, 1))
	}
}
