package play

import (
	"slices"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/read"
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
	mine := s.myNews(news)
	name := paint.Fit(news.Name, fullName)
	switch {
	case news.Kind == engine.Chat:
		return name + ": " + news.Text, t.Accent.Bold(false)
	case news.Kind == engine.Won:
		who, when, style := s.taker(t, news)
		return who + "a set" + when, style
	case news.Kind == engine.Wrong && mine && news.Why != "":
		return "Not a set: " + news.Why + ".", t.Bad
	case news.Kind == engine.Wrong && news.Why != "": // with the name shortened, so that the reason fits
		return name + " was wrong: " + news.Why + ".", t.Text
	case news.Kind == engine.Late && mine && news.Rival != engine.NoSeat && news.Margin > 0:
		return "Too late: " + s.seat(news.Rival).Name + " was " + millis(news.Margin) + " faster. No penalty.", t.Warn
	case news.Kind == engine.Fined, mine && news.Kind != engine.Notice:
		return news.Text, t.Warn
	}
	return news.Text, t.Text
}

func (s *Screen) myNews(news engine.News) bool { return s.mine(news.Seat) && news.Name == s.me().Name }

// taker returns the words before and after a won set.
func (s *Screen) taker(t *paint.Theme, news engine.News) (who, when string, style tcell.Style) {
	if news.Reaction > 0 { // or the engine no longer knew when that race opened
		when = " in " + seconds(news.Reaction)
	}
	if s.myNews(news) {
		return "You took ", when, t.Accent // green would read as a card's colour
	}
	return paint.Fit(news.Name, fullName) + " took ", when, t.Bold
}

// drawNews draws one line. A won set's cards are named if they fit, even at the
// cost of its time, which the log keeps.
func (s *Screen) drawNews(c paint.Canvas, news engine.News) {
	look := s.app.Look
	text, style := s.word(c.Theme, news)
	who, when, _ := s.taker(c.Theme, news)
	switch {
	case news.Kind != engine.Won || len(news.Cards) == 0 || s.snap.View.Phase == engine.Paused:
		c.Print(0, 0, text, style)
	case paint.Width(who)+look.NamesWidth(news.Cards) <= c.W:
		if x := look.Inline(c, c.Print(0, 0, who, style), 0, news.Cards); x+len(when) <= c.W {
			c.Print(x, 0, when, style)
		}
	default:
		look.Inline(c, c.Print(0, 0, text, style)+2, 0, news.Cards)
	}
}
