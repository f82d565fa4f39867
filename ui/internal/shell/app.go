// Package shell runs the screens: a stack of views, each with a footer of keys,
// and the menus, forms and documents that they share, made of tview's widgets.
package shell

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gdamore/tcell/v2"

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
	taste art.Taste // that Look was made for
	views []*View   // the top one last
	// suspended is set from the key that stops the job until the signal that it has gone on.
	suspended bool
	keyboard  keys.Keyboard
	notice    string           // replaces the footer until the next key
	held      tcell.ButtonMask // the left button, while it is down

	// These are gathered anew in each frame.
	targets []target
	sleep   time.Duration // until the next frame, if nothing happens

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
		MinWidth: MinWidth, MinHeight: MinHeight, Ending: func() {},
		term: term, wake: make(chan struct{}, 1),
	}
	a.restyle()
	term.Theme = &a.Theme
	return a, nil
}

// Run shows the views until none is left, the player quits or ctx ends. It
// restores the terminal, closes the views and waits for all that Go started.
func (a *App) Run(ctx context.Context) error {
	err := a.loop(ctx)
	a.Quit()
	a.Ending()
	// Something posted last may hold a session, which only its view can close.
	a.drain()
	for len(a.views) > 0 {
		a.Pop()
	}
	a.work.Wait()
	return err
}

// loop draws a frame after each thing that happens. It acts on a key before it takes
// in news, so that the key means what the player saw.
func (a *App) loop(ctx context.Context) error {
	defer a.term.Close()
	continued := make(chan os.Signal, 1)
	defer a.term.OnContinue(continued)()
	for !a.ended {
		a.frame()
		news := a.wake
		if len(a.term.Events) > 0 {
			news = nil
		}
		select {
		case ev := <-a.term.Events:
			if err, failed := ev.(error); failed || ev == nil { // the terminal has gone
				return err
			}
			a.handle(ev)
		case <-news:
		case <-time.After(a.sleep):
		case <-continued:
			a.continued()
		case <-ctx.Done():
			return nil
		}
		a.drain()
	}
	return nil
}

// Quit ends Run.
func (a *App) Quit() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.ended = true
}

// lend gives the terminal back while away runs, and quits if it cannot be had again.
func (a *App) lend(away func()) {
	if a.term.Lend(away) != nil {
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
func (a *App) WakeIn(d time.Duration) { a.sleep = min(a.sleep, max(d, time.Millisecond)) }

// Within reports whether less than d has passed since a moment, and asks for a frame when it has.
func (a *App) Within(d time.Duration, since time.Time) bool {
	left := d - time.Since(since)
	if left > 0 {
		a.WakeIn(left)
	}
	return left > 0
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

func (a *App) frame() {
	if a.Studying != nil {
		a.Studying(slices.ContainsFunc(a.views, func(v *View) bool { return v.Teaches }))
	}
	a.restyle()
	a.OnShown, a.sleep = func() {}, math.MaxInt64
	a.term.Clear()
	if c := paint.New(a.term, &a.Theme); a.tooSmall() {
		a.term.HideCursor()
		text := fmt.Sprintf("This terminal is %dx%d. lanset needs %dx%d: make the window larger, or its font smaller.",
			c.W, c.H, a.MinWidth, a.MinHeight)
		c.Middle(min(c.W, 40), 4).Say(text, c.Warn)
	} else {
		for _, v := range a.inSight() {
			v.draw(c)
		}
	}
	a.term.Show()
	a.OnShown()
}

// Size is the terminal's, in cells.
func (a *App) Size() (w, h int) { return a.term.Size() }

// FreeMouse gives the mouse back to the terminal, so that text can be selected.
func (a *App) FreeMouse() { a.term.DisableMouse() }

func (a *App) tooSmall() bool {
	w, h := a.Size()
	return w < a.MinWidth || h < a.MinHeight
}
