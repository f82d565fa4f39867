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

// Pasted is the event for pasted text, as one line. A long paste may come in parts.
type Pasted struct {
	tcell.EventTime
	Text []rune
}

// paste gathers pasted keys into text. Its end may never come, so Ctrl-C or a silence ends it too.
type paste struct {
	on     bool
	lastAt time.Time
	taken  int
	gap    bool // a line break or a tab has come since the last character
	text   []rune
}

// listen passes on tcell's events until Fini, with Pasted in the place of pasted keys.
func (t *Terminal) listen() {
	defer close(t.Events)
	var p paste
	for ev := t.PollEvent(); ev != nil; ev = t.PollEvent() {
		pasted := false
		switch ev := ev.(type) {
		case *tcell.EventPaste:
			p.on, p.lastAt, p.taken, p.gap = ev.Start(), ev.When(), 0, false
		case *tcell.EventKey:
			pasted = p.take(ev)
		}
		if len(p.text) > 0 && (!pasted || !t.HasPendingEvent()) {
			t.Events <- &Pasted{Text: p.text}
			p.text = nil
		}
		if !pasted {
			t.Events <- ev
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
