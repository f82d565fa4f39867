package play

import (
	"slices"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/read"
	"lanset/ui/internal/shell"
)

// maxLog bounds the entries that the log keeps: some ten games' worth.
const maxLog = 1000

// A rank orders what competes for the status line. Each has its own time there.
type rank int

const (
	aside rank = iota
	said
	taken
	forYou
	ranks
)

var lasts = [ranks]time.Duration{aside: 3 * time.Second, said: 7 * time.Second, taken: 3 * time.Second, forYou: 4 * time.Second}

type flash struct {
	engine.News
	until time.Time
}

// feed is what has happened: the log, and the latest of each rank.
type feed struct {
	log                     []engine.News
	flashes                 [ranks]flash
	heardNews, heardRefusal int
}

// catchUp logs what happened before the screen opened, without announcing it.
func (s *Screen) catchUp(snap table.Snapshot) {
	s.log, s.heardNews = slices.Clone(snap.News), snap.NewsCount
}

// hear takes in the news of the current snapshot.
func (s *Screen) hear(old table.Snapshot) {
	snap := s.snap
	// The counts may start again when the session moves to another table.
	if snap.NewsCount < s.heardNews {
		s.heardNews = 0
	}
	if snap.RefusalCount < s.heardRefusal {
		s.heardRefusal = 0
	}
	for _, news := range read.Newest(snap.News, snap.NewsCount-s.heardNews) {
		s.log = append(s.log, news)
		if old.Ready {
			s.announce(news)
		}
	}
	for _, why := range read.Newest(snap.Refusals, snap.RefusalCount-s.heardRefusal) {
		s.sent = nil
		s.refuse(paint.Capital(why))
	}
	s.heardNews, s.heardRefusal = snap.NewsCount, snap.RefusalCount
	if snap.Warning != old.Warning && snap.Warning != "" {
		s.log = append(s.log, engine.News{Kind: engine.Fined, At: snap.Clock, Seat: engine.NoSeat, Text: paint.Capital(snap.Warning)})
	}
	s.log = s.log[max(0, len(s.log)-maxLog):]
}

func (s *Screen) announce(news engine.News) {
	mine, r := s.mine(news.Seat), aside
	switch news.Kind {
	case engine.Won, engine.Wrong, engine.Late, engine.Timeout:
		if r = taken; mine {
			s.sent = nil
			s.forget(forYou)
		}
		if mine && news.Kind != engine.Won {
			r = forYou
		} else if news.Kind == engine.Late {
			return // it would hide the set that beat it
		}
	case engine.Chat, engine.Fined:
		r = said
	}
	s.flashes[r] = flash{news, time.Now().Add(lasts[r])}
}

// refuse tells the player why something came to nothing.
func (s *Screen) refuse(why string) {
	news := engine.News{Kind: engine.Fined, Seat: engine.NoSeat, Text: why}
	s.flashes[forYou] = flash{news, time.Now().Add(lasts[forYou])}
}

func (s *Screen) forget(r rank) { s.flashes[r] = flash{} }

// flashing returns the most pressing news, of at least a rank, that is still fresh.
func (s *Screen) flashing(least rank) (engine.News, bool) {
	for r := ranks - 1; r >= least; r-- {
		if left := time.Until(s.flashes[r].until); left > 0 {
			s.app.WakeIn(left)
			return s.flashes[r].News, true
		}
	}
	return engine.News{}, false
}

// word puts news as this player should read it.
func (s *Screen) word(t *paint.Theme, news engine.News) (string, tcell.Style) {
	mine := s.mine(news.Seat) && news.Name == s.me().Name
	name, took := paint.Fit(news.Name, 16), " took a set"
	if news.Reaction > 0 { // or the engine no longer knew when that race opened
		took += " in " + seconds(news.Reaction)
	}
	switch {
	case news.Kind == engine.Chat:
		return name + ": " + news.Text, t.Accent.Bold(false)
	case news.Kind == engine.Won && mine:
		return "You" + took, t.Good
	case news.Kind == engine.Won:
		return name + took, t.Bold
	case news.Kind == engine.Wrong && mine && news.Why != "":
		return "Not a set: " + news.Why + ".", t.Bad
	case news.Kind == engine.Late && mine && news.Rival != engine.NoSeat && news.Margin > 0:
		return "Too late: " + s.seat(news.Rival).Name + " was " + millis(news.Margin) + " faster. No penalty.", t.Warn
	case news.Kind == engine.Fined, mine && news.Kind != engine.Notice:
		return news.Text, t.Warn
	}
	return news.Text, t.Text
}

// drawNews draws one line: the words, and the cards of a set.
func (s *Screen) drawNews(c paint.Canvas, news engine.News) {
	text, style := s.word(c.Theme, news)
	x := max(c.Print(0, 0, text, style)+2, min(34, c.W-len(news.Cards)*art.InlineWidth))
	if news.Kind == engine.Won && s.snap.View.Phase != engine.Paused {
		s.app.Look.Inline(c, x, 0, news.Cards)
	}
}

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
	if last >= 0 && size.H >= 4 && s.onBoard() && s.keepsSets() && s.log[last].At >= s.snap.View.Began {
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
	const indent = 7
	text, style := s.word(c.Theme, news)
	for i, part := range paint.Wrap(text, c.W-indent) {
		lines = append(lines, func(c paint.Canvas) {
			if i == 0 {
				c.Sub(0, 0, indent-1, 1).Right(0, minutes(news.At), c.Dim)
			}
			if c = c.Sub(indent, 0, c.W, 1); news.Kind == engine.Won && s.keepsSets() {
				s.drawNews(c, news)
			} else {
				c.Print(0, 0, part, style)
			}
		})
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
	}})
}
