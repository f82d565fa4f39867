package terminal

import (
	"sync"
	"time"

	"github.com/gdamore/tcell/v2"
)

const (
	// maxPaste bounds the characters taken from one paste.
	maxPaste = 1024
	// pasteGap is the silence after which a paste is over, if its end never came.
	pasteGap = 500 * time.Millisecond
)

// Two keys that no keyboard has, since keys are what tview passes on in order.
var (
	// Nudged is the key that Nudge presses.
	Nudged = tcell.NewEventKey(tcell.KeyF64, 0, 0)
	// Pasted says that Paste has text.
	Pasted = tcell.NewEventKey(tcell.KeyF63, 0, 0)
)

// paste gathers pasted keys into text. tview's own way drops every key until
// the paste ends, Ctrl-C included.
type paste struct {
	on     bool
	lastAt time.Time
	taken  int
	gap    bool // a line break or a tab has come since the last character
	text   []rune

	mu    sync.Mutex
	ready []string // one for each Pasted that is on its way
}

// Nudge wakes the event loop, from any goroutine.
func (t *Terminal) Nudge() {
	if t.PostEvent(Nudged) != nil {
		t.nudgeOwed.Store(true) // the queue is full, so PollEvent is not waiting
		_ = t.PostEvent(Nudged) // unless it has emptied the queue since
	}
}

// Paste returns the text that a Pasted stands for, as one line.
func (t *Terminal) Paste() (text string) {
	p := &t.paste
	p.mu.Lock()
	defer p.mu.Unlock()
	text, p.ready = p.ready[0], p.ready[1:]
	return text
}

// PollEvent is tcell's, with Pasted in the place of pasted keys.
func (t *Terminal) PollEvent() tcell.Event {
	for p := &t.paste; ; {
		if len(p.text) > 0 && (!p.on || !t.HasPendingEvent()) {
			p.mu.Lock()
			p.ready, p.text = append(p.ready, string(p.text)), nil
			p.mu.Unlock()
			return Pasted
		}
		if t.nudgeOwed.Swap(false) {
			return Nudged
		}
		switch ev := t.Screen.PollEvent().(type) {
		case *tcell.EventPaste:
			p.on, p.lastAt, p.taken, p.gap = ev.Start(), ev.When(), 0, false
		case *tcell.EventKey:
			if ev == Nudged || !p.take(ev) {
				return ev
			}
		default:
			return ev
		}
	}
}

// take reports whether a key is part of a paste.
func (p *paste) take(ev *tcell.EventKey) bool {
	if p.on = p.on && ev.Key() != tcell.KeyCtrlC && ev.When().Sub(p.lastAt) < pasteGap; !p.on {
		return false
	}
	p.lastAt = ev.When()
	switch ev.Key() {
	case tcell.KeyEnter, tcell.KeyCtrlJ, tcell.KeyTab:
		p.gap = p.taken > 0
	case tcell.KeyRune:
		if p.taken++; p.taken <= maxPaste {
			if p.gap && ev.Rune() != ' ' {
				p.text = append(p.text, ' ')
			}
			p.text, p.gap = append(p.text, ev.Rune()), false
		}
	}
	return true
}
