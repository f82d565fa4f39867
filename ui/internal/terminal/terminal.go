// Package terminal is the screen that tview draws on: tcell's, with the habits
// that people expect of a terminal program.
package terminal

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/gdamore/tcell/v2/terminfo"

	"lanset/ui/internal/paint"
)

// Terminal is an initialised screen.
type Terminal struct {
	tcell.Screen
	// Theme supplies the default colours, and the choice of ASCII.
	Theme *paint.Theme
	// Dimmed makes tview's widgets faint, as behind a dialog.
	Dimmed bool
	// Events has the keys, clicks, pastes and resizes, and is closed with the terminal.
	Events chan tcell.Event

	w, h         int
	frame, shown []cell
}

// Open initialises screen, or the real terminal if screen is nil.
func Open(screen tcell.Screen) (*Terminal, error) {
	var err error
	if screen == nil {
		var tty tcell.Tty
		if tty, err = tcell.NewDevTty(); err == nil {
			screen, err = NewScreen(tty)
		}
	}
	if err == nil {
		err = screen.Init()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use this terminal (%w): try --plain", err)
	}
	// Motion reports would wake the program whenever the pointer crossed it.
	screen.EnableMouse(tcell.MouseButtonEvents)
	screen.EnablePaste()
	t := &Terminal{Screen: screen, Theme: new(paint.Theme), Events: make(chan tcell.Event, 1)}
	go t.listen()
	return t, nil
}

// NewScreen returns the screen of a terminal device, as the environment describes it.
func NewScreen(tty tcell.Tty) (tcell.Screen, error) {
	info, err := describe(os.Getenv("TERM"))
	if err != nil {
		return nil, err
	}
	registerCharset(Locale())
	return tcell.NewTerminfoScreenFromTtyTerminfo(&keyboard{Tty: tty}, info)
}

// describe makes up for two common faults in TERM. One with no entry here is
// nearly always a new terminal that acts like xterm, and the xterms and screens
// that own to 8 colours all have 16.
func describe(name string) (*terminfo.Terminfo, error) {
	if windows {
		return nil, nil // tcell knows its console
	}
	modest := name == "xterm" || name == "screen" || name == "tmux" || strings.HasSuffix(name, "-16color")
	own, err := tcell.LookupTerminfo(name)
	if name == "dumb" || err == nil && !modest {
		return own, err
	}
	xterm, err := tcell.LookupTerminfo("xterm-256color")
	if err != nil {
		return nil, err
	}
	info := *xterm
	if own != nil {
		info = *own
		info.SetFg, info.SetBg, info.SetFgBg = xterm.SetFg, xterm.SetBg, xterm.SetFgBg
	}
	if modest {
		info.Colors = 16
	}
	return &info, nil
}

// Close puts the terminal back as it was found.
func (t *Terminal) Close() {
	t.drain()
	t.Fini()
	for open := true; open; { // so that listen can end
		_, open = <-t.Events
	}
}

// Lend puts the terminal back as it was found while away runs. The next frame is sent whole.
func (t *Terminal) Lend(away func()) error {
	t.drain()
	if err := t.Suspend(); err != nil {
		return err
	}
	away()
	t.mute(false)
	clear(t.shown)
	return t.Resume()
}

// drain throws away keys that are still pouring in, so that they do not reach
// the shell. Fini and Suspend would wait for ever on a reader that is stuck on a full queue.
func (t *Terminal) drain() {
	const quiet, patience = 20 * time.Millisecond, time.Second
	events, done := make(chan tcell.Event), make(chan struct{})
	defer close(done)
	go t.ChannelEvents(events, done)
	discard := func() {
		for end, pouring := time.Now().Add(patience), true; pouring && time.Now().Before(end); {
			select {
			case _, pouring = <-events:
			case <-time.After(quiet):
				pouring = t.HasPendingEvent()
			}
		}
	}
	discard()
	t.mute(true) // they may never end
	discard()
}

func (t *Terminal) mute(on bool) {
	tty, _ := t.Tty()
	if k, ok := tty.(*keyboard); ok {
		k.muted.Store(on)
	}
}
