package paint

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"
)

// Terminal is an initialised screen for a tview.Application, which clears and
// redraws everything at each key. tcell would then send every cell again, so
// Terminal keeps each frame to itself and passes on only what differs.
type Terminal struct {
	tcell.Screen
	// Theme supplies the default colours, and the choice of ASCII.
	Theme *Theme
	// Dimmed makes tview's widgets faint, as behind a dialog.
	Dimmed bool
	// AfterShow, if set, is called once a frame has been sent.
	AfterShow func()

	w, h         int
	frame, shown []cell
}

type cell struct {
	glyph string
	style tcell.Style
}

// Open initialises screen, or the real terminal if screen is nil.
func Open(screen tcell.Screen) (*Terminal, error) {
	var err error
	if screen == nil {
		screen, err = realScreen()
	}
	if err == nil {
		err = screen.Init()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use this terminal (%w): try --plain", err)
	}
	// Motion reports would wake the program whenever the pointer crossed it.
	screen.EnableMouse(tcell.MouseButtonEvents)
	return &Terminal{Screen: screen, Theme: new(Theme)}, nil
}

// realScreen makes up for two common faults in TERM. One with no entry here is
// nearly always a new terminal that acts like xterm, and the xterms and screens
// that own to 8 colours all have 16.
func realScreen() (tcell.Screen, error) {
	name := os.Getenv("TERM")
	modest := name == "xterm" || name == "screen" || name == "tmux" || strings.HasSuffix(name, "-16color")
	screen, err := tcell.NewScreen()
	if name == "dumb" || err == nil && !modest {
		return screen, err
	}
	xterm, err := tcell.LookupTerminfo("xterm-256color")
	if err != nil {
		return nil, err
	}
	info := *xterm
	if own, err := tcell.LookupTerminfo(name); err == nil {
		info = *own
		info.SetFg, info.SetBg, info.SetFgBg = xterm.SetFg, xterm.SetBg, xterm.SetFgBg
	}
	if modest {
		info.Colors = 16
	}
	return tcell.NewTerminfoScreenFromTtyTerminfo(nil, &info)
}

// Init does nothing: tview would drop its error, so Open has called it.
func (t *Terminal) Init() error { return nil }

// Drain throws away keys that are still pouring in. Call it just before Fini,
// which would wait for ever on a reader that is stuck on a full queue.
func (t *Terminal) Drain() {
	const quiet, patience = 20 * time.Millisecond, 5 * time.Second
	events, giveUp := make(chan tcell.Event), time.After(patience)
	go t.ChannelEvents(events, nil)
	for pouring := true; pouring; {
		select {
		case _, pouring = <-events:
		case <-time.After(quiet):
			pouring = t.HasPendingEvent()
		case <-giveUp:
			pouring = false
		}
	}
}

// Clear starts a frame.
func (t *Terminal) Clear() {
	if w, h := t.Size(); w != t.w || h != t.h {
		t.w, t.h, t.frame, t.shown = w, h, make([]cell, w*h), make([]cell, w*h)
	}
	for i := range t.frame {
		t.frame[i] = cell{glyph: " "}
	}
}

// Put sets one cell to glyph, which is a single character.
func (t *Terminal) Put(x, y int, glyph string, style tcell.Style) (string, int) {
	if x < 0 || x >= t.w || y < 0 || y >= t.h {
		return "", 0
	}
	if t.Theme.ASCII && len(glyph) > 1 {
		glyph = cmp.Or(plainGlyphs[glyph], glyph)
	}
	at := y*t.w + x
	// Covering half of a wide character must remove the rest of it.
	if x > 0 && wide(t.frame[at-1].glyph) {
		t.frame[at-1].glyph = " "
	}
	t.frame[at] = cell{glyph, style}
	if wide(glyph) && x+1 < t.w {
		t.frame[at+1] = cell{" ", style}
		return "", 2
	}
	return "", 1
}

func wide(glyph string) bool {
	isBlockOrLine := len(glyph) == 3 && glyph >= "─" && glyph <= "▟"
	return len(glyph) > 1 && !isBlockOrLine && Width(glyph) > 1
}

// SetContent is how tview draws.
func (t *Terminal) SetContent(x, y int, primary rune, combining []rune, style tcell.Style) {
	if t.Dimmed {
		style = t.Theme.Faint()
	}
	if primary != ' ' || len(combining) > 0 {
		t.Put(x, y, string(primary)+string(combining), style)
	} else if before := t.at(x-1, y); !wide(before.glyph) || before.style != style {
		t.Put(x, y, " ", style) // not when a table recolours a wide character's second half
	}
}

// GetContent reads the frame that is being drawn.
func (t *Terminal) GetContent(x, y int) (primary rune, combining []rune, style tcell.Style, width int) {
	c := t.at(x, y)
	runes := []rune(c.glyph)
	return runes[0], runes[1:], c.style, Width(c.glyph)
}

func (t *Terminal) at(x, y int) cell {
	if x < 0 || x >= t.w || y < 0 || y >= t.h {
		return cell{glyph: " "}
	}
	return t.frame[y*t.w+x]
}

// Show sends what has changed since the last frame. Default colours become the theme's.
func (t *Terminal) Show() {
	ink, paper, _ := t.Theme.Text.Decompose()
	for i, now := range t.frame {
		if now != t.shown[i] {
			fg, bg, _ := now.style.Decompose()
			t.Screen.Put(i%t.w, i/t.w, now.glyph, now.style.Foreground(cmp.Or(fg, ink)).Background(cmp.Or(bg, paper)))
			t.shown[i] = now
		}
	}
	t.Screen.Show()
	if t.AfterShow != nil {
		t.AfterShow()
	}
}
