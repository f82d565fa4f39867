package play

import (
	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// keepsSets reports whether won sets may stay in view. In Tactical that would be
// looking through the piles.
func (s *Screen) keepsSets() bool {
	v := s.snap.View
	return v.Rules.Mode != engine.Tactical || v.Rules.Winnings == "open" || v.Phase == engine.Over || s.still
}

// drawFeed shows the end of the log, and beside it the last set taken.
func (s *Screen) drawFeed(c paint.Canvas) {
	if c.H < 2 {
		return
	}
	last := len(s.log) - 1
	for last >= 0 && s.log[last].Kind != engine.Won {
		last--
	}
	size := s.app.Look.Fit(min(20, c.W/6), c.H-1)
	if last >= 0 && size.H >= lowestPicture && s.onBoard() && s.keepsSets() && s.log[last].At >= s.snap.View.Began {
		won := s.log[last]
		side := c.Sub(c.W-len(won.Cards)*size.W+1, 0, c.W, c.H)
		side.Heading(0, "Last set: "+paint.Fit(won.Name, 24))
		s.drawCards(side.Sub(0, 1, side.W, size.H), size, won.Cards)
		c = c.Sub(0, 0, c.W-side.W-2, c.H)
	}
	c.Heading(0, "Log")
	var lines []shell.Line
	for _, news := range s.log[max(0, len(s.log)-c.H):] {
		lines = append(lines, s.logLines(c, news)...)
	}
	for y, line := range lines[max(0, len(lines)-c.H+1):] {
		line(c.Row(y + 1))
	}
}

func (s *Screen) logLines(c paint.Canvas, news engine.News) (lines []shell.Line) {
	// wide is room for nearly any set in one sentence, with its taker and time.
	const indent, wide = 7, 84
	add := func(draw shell.Line) {
		first := len(lines) == 0
		lines = append(lines, func(c paint.Canvas) {
			if first {
				c.Sub(0, 0, indent-1, 1).Right(0, minutes(news.At), c.Dim)
			}
			draw(c.Sub(indent, 0, c.W, 1))
		})
	}
	room := c.W - indent
	withCards := news.Kind == engine.Won && s.keepsSets() && s.snap.View.Phase != engine.Paused
	who, when, _ := s.taker(c.Theme, news)
	if withCards && room >= max(wide, paint.Width(who+when)+s.app.Look.NamesWidth(news.Cards)) {
		add(func(c paint.Canvas) { s.drawNews(c, news) })
		return lines
	}
	text, style := s.word(c.Theme, news)
	for _, part := range paint.Wrap(text, room) {
		add(func(c paint.Canvas) { c.Print(0, 0, part, style) })
	}
	if withCards {
		add(func(c paint.Canvas) { s.app.Look.Inline(c, 2, 0, news.Cards) })
	}
	return lines
}

func (s *Screen) openLog() {
	s.app.Push(&shell.Reader{App: s.app, Title: "Log", Toggle: keys.Log, Follow: true, Write: func(l *shell.Lines) {
		if len(s.log) == 0 {
			l.Say("Nothing has happened yet.", l.Dim)
		}
		for _, news := range s.log {
			for _, line := range s.logLines(l.Canvas, news) {
				l.Add(line)
			}
		}
		if result := s.snap.View.Result; s.snap.View.Phase == engine.Over && result != nil && len(result.Missed) > 0 {
			l.Section(missedTitle(result.Missed))
			for _, set := range result.Missed {
				l.Add(func(c paint.Canvas) { s.app.Look.Inline(c, 1, 0, set) })
			}
		}
	}})
}
