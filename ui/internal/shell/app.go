// Package shell runs the screens on tview: a stack of views, each with a footer
// of keys, and the menus, forms and documents that they share.
package shell

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/terminal"
)

// The smallest terminal that every page fits.
const (
	MinWidth  = 80
	MinHeight = 24
)

// App owns the terminal. Only Post and Go may be used off its goroutine.
type App struct {
	Settings *settings.Store
	Theme    paint.Theme
	Look     *art.Look
	// Help, if set, opens the help page.
	Help func()
	// Studying, if set, is told at each frame whether a view that Teaches is open.
	Studying func(bool)
	// Ending is called when the screen has gone, to cut background work short.
	Ending func()
	// MinWidth and MinHeight are the smallest terminal that the views are drawn on.
	MinWidth, MinHeight int
	// OnShown, if a view sets it while it draws, is called as soon as that frame is on the terminal.
	OnShown func()

	term  *terminal.Terminal
	tview *tview.Application
	pages *tview.Pages
	taste art.Taste // that Look was made for
	views []*View   // one for each page, the top one last
	// quitting is set while tview hands over the last keys in its queue.
	quitting bool
	// suspended is set from the key that stops the job until the signal that it has gone on.
	suspended bool
	keyboard  keys.Keyboard
	notice    string // replaces the footer until the next key

	// These are gathered anew in each frame.
	targets []target
	wakeAt  time.Time

	timer *time.Timer
	// wake becomes a nudge in the terminal's own queue, since tview's
	// QueueUpdate hangs once it has stopped.
	wake   chan struct{}
	mu     sync.Mutex
	posted []func()
	ended  bool
	work   sync.WaitGroup
}

type target struct {
	paint.Rect
	click func()
}

// New takes over screen, or the real terminal if that is nil, until Run returns.
func New(screen tcell.Screen, store *settings.Store) (*App, error) {
	term, err := terminal.Open(screen)
	if err != nil {
		return nil, err
	}
	a := &App{
		Settings: store, keyboard: keys.NewKeyboard(terminal.Locale()),
		term: term, tview: tview.NewApplication(), pages: tview.NewPages(),
		MinWidth: MinWidth, MinHeight: MinHeight, Ending: func() {},
		wake: make(chan struct{}, 1),
	}
	a.pages.Box = tview.NewFlex().Box // it draws nothing: tview makes such a box only for its layouts
	a.timer = time.AfterFunc(time.Hour, a.Redraw)
	a.restyle()
	term.Theme, term.AfterShow = &a.Theme, a.afterShow
	a.tview.SetScreen(term).SetRoot(root{tview.NewBox(), a}, true)
	a.tview.SetInputCapture(a.key).SetMouseCapture(a.mouse)
	return a, nil
}

// Run shows the pages until none is left, the player quits or ctx ends. It
// restores the terminal, closes the pages and waits for all that Go started.
func (a *App) Run(ctx context.Context) error {
	stopped, continued := make(chan struct{}), make(chan os.Signal, 1)
	defer a.term.OnContinue(continued)()
	a.Go(func() {
		for {
			select {
			case <-a.wake:
				a.term.Nudge()
			case <-continued:
				a.Post(a.continued)
			case <-stopped:
				return
			}
		}
	})
	defer context.AfterFunc(ctx, func() { a.Post(a.Quit) })()
	err := a.tview.Run()
	close(stopped)
	a.timer.Stop()
	a.Ending()

	a.mu.Lock()
	a.ended = true
	a.mu.Unlock()
	// Something posted last may hold a session, which only its page can close.
	a.drain()
	for len(a.views) > 0 {
		a.Pop()
	}
	a.work.Wait()
	return err
}

// Quit ends Run.
func (a *App) Quit() {
	if !a.ended && !a.quitting {
		a.quitting = true
		a.term.Drain()
		a.tview.Stop()
	}
}

// lend gives the terminal back while away runs, and quits if it cannot be had again.
func (a *App) lend(away func()) {
	if !a.ended && !a.quitting && a.term.Lend(away) != nil {
		a.Quit()
	}
}

// continued takes the terminal again after the job was stopped from outside. To do so after our
// own key as well would throw away what the player types first.
func (a *App) continued() {
	if !a.suspended {
		a.lend(func() {})
	}
	a.suspended = false
}

// Go runs slow work in the background.
func (a *App) Go(work func()) {
	a.work.Go(func() {
		defer func() {
			if p := recover(); p != nil {
				a.term.Fini() // or the trace would be lost on a raw screen
				panic(p)
			}
		}()
		work()
	})
}

// Post runs f on the App's goroutine and redraws. It reports false, and f never
// runs, if the App has ended. Callers keep the queue short by posting again
// only after f has run, or at a person's pace.
func (a *App) Post(f func()) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.ended {
		a.posted = append(a.posted, f)
		a.Redraw()
	}
	return !a.ended
}

// Redraw asks for a frame, from any goroutine.
func (a *App) Redraw() {
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

func (a *App) drain() {
	a.mu.Lock()
	posted := a.posted
	a.posted = nil
	a.mu.Unlock()
	for _, f := range posted {
		f()
	}
}

// Bell rings, unless the player has turned that off.
func (a *App) Bell() {
	if a.Settings.On(settings.Bell) && !a.ended {
		_ = a.term.Beep() // a terminal that cannot ring is no reason to stop
	}
}

// OnClick makes an area clickable in this frame.
func (a *App) OnClick(area paint.Rect, click func()) {
	a.targets = append(a.targets, target{area, click})
}

// WakeIn asks for another frame within d of this one.
func (a *App) WakeIn(d time.Duration) {
	if at := time.Now().Add(max(d, time.Millisecond)); a.wakeAt.IsZero() || at.Before(a.wakeAt) {
		a.wakeAt = at
	}
}

// Within reports whether less than d has passed since a moment, and asks for a frame when it has.
func (a *App) Within(d time.Duration, since time.Time) bool {
	left := d - time.Since(since)
	if left > 0 {
		a.WakeIn(left)
	}
	return left > 0
}

func (a *App) afterShow() {
	a.OnShown()
	a.timer.Stop()
	if !a.wakeAt.IsZero() {
		a.timer.Reset(time.Until(a.wakeAt))
	}
}

func (a *App) restyle() {
	s := a.Settings
	theme := paint.Detect(a.term, s.On(settings.ASCII))
	taste := art.Taste{Faces: s.Get(settings.Cards), Cue: s.On(settings.Cue)}
	for i, ink := range settings.Inks {
		taste.Inks[i] = tcell.GetColor(s.Get(ink))
	}
	if theme != a.Theme || taste != a.taste { // a new Look must render every card again
		a.Theme, a.taste, a.Look = theme, taste, art.NewLook(&theme, taste)
	}
}

func (a *App) draw(screen tcell.Screen) {
	if a.Studying != nil {
		a.Studying(slices.ContainsFunc(a.views, func(v *View) bool { return v.Teaches }))
	}
	a.restyle()
	a.OnShown, a.wakeAt, a.term.Dimmed = func() {}, time.Time{}, false
	w, h := a.Size()
	a.pages.SetRect(0, 0, w, h)
	if !a.tooSmall() {
		a.pages.Draw(screen)
		return
	}
	screen.HideCursor()
	text := fmt.Sprintf("This terminal is %dx%d. lanset needs %dx%d: make the window larger, or its font smaller.",
		w, h, a.MinWidth, a.MinHeight)
	paint.New(screen, &a.Theme).Middle(min(w, 40), 4).Say(text, a.Theme.Warn)
}

// Size is the terminal's, in cells.
func (a *App) Size() (w, h int) { return a.term.Size() }

// FreeMouse gives the mouse back to the terminal, so that text can be selected.
func (a *App) FreeMouse() { a.term.DisableMouse() }

func (a *App) tooSmall() bool {
	w, h := a.Size()
	return w < a.MinWidth || h < a.MinHeight
}
