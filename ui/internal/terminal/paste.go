package terminal

import (
	"time"

	"github.com/gdamore/tcell/v2"
)

const (
	// maxPaste bounds the characters taken from one paste.
	maxPaste = 1024
	// pasteGap is the silence after which a paste is over, if its end never came.
	pasteGap = 500 * time.Millisecond
)

// Pasted is the event of some pasted text, as one line.
type Pasted struct {
	tcell.EventTime
	Text string
}

// paste gathers pasted keys into text. Ctrl-C ends it, so that a paste cannot deaden the keyboard.
type paste struct {
	on     bool
	lastAt time.Time
	taken  int
	gap    bool // a line break or a tab has come since the last character
	text   string
}

// PollEvent is tcell's, with Pasted in the place of pasted keys.
func (t *Terminal) PollEvent() tcell.Event {
	p := &t.paste
	for p.text == "" || p.on && t.HasPendingEvent() {
		switch ev := t.Screen.PollEvent().(type) {
		case *tcell.EventPaste:
			p.on, p.lastAt, p.taken, p.gap = ev.Start(), ev.When(), 0, false
		case *tcell.EventKey:
			if !p.take(ev) {
				return ev
			}
		default:
			return ev
		}
	}
	pasted := &Pasted{Text: p.text}
	p.text = ""
	return pasted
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
				p.text += " "
			}
			p.text, p.gap = p.text+string(ev.Rune()), false
		}
	}
	return true
}
