package classroom

import (
	"cmp"
	"slices"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p"
	"lanset/p2p/internal/latest"
)

// maxKept bounds the news and the refusals in a snapshot.
const maxKept = 256

// display is what a front end sees: one run of news across all of a pupil's tables.
type display struct {
	last   table.Snapshot // stands while the pupil is between tables
	source *p2p.Session   // the table that last was taken from
	shown  *p2p.Session   // the table whose snapshot the front end holds
	closed bool
	err    error // why the pupil cannot go on

	news                     []engine.News
	refusals                 []string
	newsCount, refusalCount  int
	newsTaken, refusalsTaken int // of the present table's
	// newsGiven is newsCount as the front end last saw it, and newsLeft as it was on
	// leaving the last table.
	newsGiven, newsLeft int
}

// keep appends to a copy, since earlier snapshots share the list.
func keep[T engine.News | string](list []T, item T) []T {
	return append(slices.Clip(list[max(0, len(list)+1-maxKept):]), item)
}

// unseen is the end of a list that holds the latest of count items.
func unseen[T engine.News | string](list []T, count, taken int) []T {
	return list[len(list)-min(len(list), max(0, count-taken)):]
}

func (f *display) addNews(news engine.News) { f.news, f.newsCount = keep(f.news, news), f.newsCount+1 }
func (f *display) refuse(why string) {
	f.refusals, f.refusalCount = keep(f.refusals, why), f.refusalCount+1
}

// announce puts a line into the pupil's log. The caller holds p.mu.
func (p *Pupil) announce(text string) {
	p.display.addNews(engine.News{Kind: engine.Notice, At: p.display.last.Clock, Seat: engine.NoSeat, Rival: engine.NoSeat, Text: text})
	p.notify()
}

func (p *Pupil) notify() {
	if !p.display.closed {
		latest.Signal(p.changed)
	}
}

// refresh takes the table's snapshot, once it has seated the pupil. The caller holds p.mu.
func (p *Pupil) refresh() {
	if p.placement.session == nil {
		return
	}
	s, f := p.placement.session.Snapshot(), &p.display
	if !s.Ready {
		return
	}
	if f.source != p.placement.session {
		// A new table gets a clean log, but nothing goes unseen.
		f.news = unseen(f.news, f.newsCount, min(f.newsGiven, f.newsLeft))
	}
	// While the class lasts, a table that fails is no end: the room finds another.
	if !p.order.Dismissed && !p.away {
		s.Err, s.Link.Halted, s.Link.Gone = nil, nil, false
	}
	for _, news := range unseen(s.News, s.NewsCount, max(f.newsTaken, s.Backlog)) {
		if news.Kind != engine.Chat || p.forbids(engine.DoChat) == "" {
			f.addNews(news)
		}
	}
	for _, why := range unseen(s.Refusals, s.RefusalCount, f.refusalsTaken) {
		f.refuse(why)
	}
	f.last, f.source, f.newsTaken, f.refusalsTaken = s, p.placement.session, s.NewsCount, s.RefusalCount
}

// forbids says why the pupil may not do something, or is empty. The caller holds p.mu.
func (p *Pupil) forbids(verb engine.Verb) string {
	switch {
	case p.order.Dismissed:
	case verb == engine.DoChat && p.order.NoChat:
		return "the teacher has turned chat off"
	case p.away: // the table runs itself until the teacher is back
	case verb == engine.DoStart || verb == engine.DoRematch:
		return "the teacher starts the games"
	case verb == engine.DoRules || verb == engine.DoRename:
		return "the teacher chooses the rules and the names"
	case verb == engine.DoGuests || verb == engine.DoAddBot || verb == engine.DoRemoveBot || verb == engine.DoKick:
		return "the teacher chooses who sits at this table"
	}
	return ""
}

// Snapshot returns the pupil's table, less what the teacher has taken in hand.
func (p *Pupil) Snapshot() table.Snapshot {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refresh()
	f := &p.display
	s := f.last
	s.Err = cmp.Or(f.err, s.Err)
	s.Backlog, s.Outcome, s.Stays = 0, nil, !p.order.Dismissed && time.Since(p.heard) < teacherTimeout
	f.shown, f.newsGiven = f.source, f.newsCount
	s.News, s.NewsCount, s.Refusals, s.RefusalCount = f.news, f.newsCount, f.refusals, f.refusalCount
	s.View.Rules.NoChat = p.forbids(engine.DoChat) != ""
	s.View.Can = slices.DeleteFunc(slices.Clone(s.View.Can), func(verb engine.Verb) bool { return p.forbids(verb) != "" })
	return s
}

// Changed signals, to one reader, that Snapshot may differ. It is closed by Close.
func (p *Pupil) Changed() <-chan struct{} { return p.changed }

// Do passes an intent to the table. It never blocks.
func (p *Pupil) Do(intent table.Intent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	why := ""
	if intent.Action != nil {
		why = p.forbids(intent.Action.Verb)
	}
	if why == "" && p.placement.session == nil {
		if intent.Guest != nil && intent.Action == nil {
			return // its page says so again at the next table
		}
		why = "you are on the way to your table"
	}
	if why != "" {
		p.display.refuse(why)
		p.notify()
		return
	}
	p.placement.session.Do(intent)
}

// Shown starts the reaction clock of the table whose snapshot was drawn.
func (p *Pupil) Shown(race int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s := p.display.shown; s != nil && s == p.placement.session {
		s.Shown(race)
	}
}
