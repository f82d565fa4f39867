package play

import (
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

func (s *Screen) chatKey(ev *tcell.EventKey) {
	if shell.Edit(s.draft, ev, engine.MaxChat) {
		return
	}
	text, send := strings.TrimSpace(*s.draft), keys.Choose.Matches(ev)
	if send && text != "" {
		// What was typed stays until it can be sent.
		if why := s.why(engine.DoChat); why != "" {
			s.refuse(why)
			return
		}
		s.do(engine.Action{Verb: engine.DoChat, Text: text})
	}
	if send || keys.Back.Matches(ev) {
		s.draft = nil
	}
}

// drawChat takes the footer's line, which leaves calls and votes in view.
func (s *Screen) drawChat(c paint.Canvas) {
	end := c.Right(0, keys.Choose.Label+" sends · "+keys.Back.Label+" cancels", c.Dim)
	x := c.Print(0, 0, " Say: ", c.Selected) + 1
	shell.DrawLine(c.Sub(x, 0, end-x-1, 1), *s.draft, c.Bold)
}
