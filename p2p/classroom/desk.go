package classroom

import (
	"fmt"
	"slices"
	"sync"

	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p/internal/latest"
)

// maxKept bounds the news and the refusals in a snapshot.
const maxKept = 256

// desk is the class as a pupil's front end sees it: one session, under which the
// table changes, less what the teacher has taken in hand.
type desk struct {
	changed chan struct{}

	mu    sync.Mutex
	order order
	away  bool      // the teacher is
	table *delegate // nil before the first

	last     table.Snapshot // stands while the pupil is between tables
	source   *delegate      // which last was taken from
	news     feed[engine.News]
	refusals feed[string]
}

// feed is one run of news or of refusals, across all of a pupil's tables.
type feed[T any] struct {
	latest []T
	count  int
	taken  int // of the present table's
}

// add appends to a copy, since earlier snapshots share the list.
func (f *feed[T]) add(items ...T) {
	if len(items) > 0 {
		f.latest, f.count = lastOf(slices.Concat(f.latest, items), maxKept), f.count+len(items)
	}
}

// unread returns what is new in a table's list, which holds the latest of count items.
func (f *feed[T]) unread(list []T, count int) []T {
	list, f.taken = lastOf(list, max(0, count-f.taken)), count
	return list
}

func lastOf[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

func (d *desk) open(class string) {
	d.changed, d.last.Table = make(chan struct{}, 1), class
	d.last.View = engine.View{
		Phase: engine.Lobby, You: engine.NoSeat, Dealer: engine.NoSeat, Caller: engine.NoSeat, Turn: engine.NoSeat,
	}
}

// Changed signals, to one reader, that there may be something new to show.
func (d *desk) Changed() <-chan struct{} { return d.changed }

// The rest is called with d.mu held.

// announce puts a line into the pupil's log.
func (d *desk) announce(text string) {
	d.news.add(engine.News{Kind: engine.Notice, At: d.last.Clock, Seat: engine.NoSeat, Rival: engine.NoSeat, Text: text})
	latest.Signal(d.changed)
}

// obey takes an order, and tells the pupil what it changes.
func (d *desk) obey(o order) {
	switch old := d.order; {
	case o.Table.Dismissed && !old.Table.Dismissed:
		d.announce("The class is dismissed.")
	case d.away:
		d.announce("The teacher is back.")
	case o.NoChat && !old.NoChat:
		d.announce("The teacher has turned chat off.")
	case !o.NoChat && old.NoChat:
		d.announce("The teacher has turned chat on.")
	}
	d.order, d.away = o, false
	latest.Signal(d.changed)
}

// moveTo has the desk follow another table.
func (d *desk) moveTo(next *delegate) {
	d.table, d.last.Clock = next, 0
	if next != nil {
		d.announce(fmt.Sprintf("Your place is at table %d. The teacher starts the games.", d.order.Table.Number))
	}
}

// take keeps a snapshot of the pupil's table, once that has seated them.
func (d *desk) take(s table.Snapshot) {
	if !s.Ready || s.Watching {
		return
	}
	if d.source != d.table {
		// The last table's news may be unread yet, but its seats and its clock mean nothing here.
		d.news.latest = slices.Clone(d.news.latest)
		for i := range d.news.latest {
			n := &d.news.latest[i]
			n.At, n.Seat, n.Rival, n.Other = 0, engine.NoSeat, engine.NoSeat, engine.NoSeat
		}
		d.news.taken, d.refusals.taken = s.Backlog, 0
	}
	// While the class lasts, a table that fails is no end: the room finds another.
	if !d.order.Table.Dismissed && !d.away {
		s.Err, s.Link.Halted, s.Link.Gone, s.Ended, s.Reclaims = nil, nil, false, false, nil
	}
	for _, news := range d.news.unread(s.News, s.NewsCount) {
		if news.Kind != engine.Chat || d.forbids(engine.DoChat) == "" {
			d.news.add(news)
		}
	}
	d.refusals.add(d.refusals.unread(s.Refusals, s.RefusalCount)...)
	d.last, d.source = s, d.table
}

// show returns what the front end is to draw.
func (d *desk) show() table.Snapshot {
	s, o := d.last, d.order
	if o.Standing == driver.Waiting && o.Why != "" {
		s.Ready, s.Watching, s.Queued, s.Why = true, true, true, o.Why
	}
	s.Backlog, s.Outcome = 0, nil
	s.News, s.NewsCount, s.Refusals, s.RefusalCount = d.news.latest, d.news.count, d.refusals.latest, d.refusals.count
	if o.Table.Dismissed {
		return s
	}
	s.Class, o.Marks.TeacherAway = &o.Marks, d.away
	if next, err := engine.DecodeRules(o.Next); err == nil && !d.away {
		s.View.Next = next
	}
	s.View.Rules.NoChat, s.View.Next.NoChat = o.NoChat, o.NoChat
	s.View.Standings, s.View.Awards = nil, nil // one table's, which are not the class's
	s.View.Can = those(s.View.Can, func(verb engine.Verb) bool { return d.forbids(verb) == "" })
	if d.away && s.View.ByTeacher {
		s.View.Can = append(s.View.Can, engine.DoPause)
	}
	return s
}

// forbids says why the pupil may not do something, or is empty. The table itself
// refuses what is the teacher's even while they are away.
func (d *desk) forbids(verb engine.Verb) string {
	switch {
	case d.order.Table.Dismissed:
	case verb == engine.DoChat && d.order.NoChat:
		return "the teacher has turned chat off"
	case !d.away && (verb == engine.DoStart || verb == engine.DoRematch):
		return "the teacher starts the games"
	}
	return ""
}

// forward hands an intent to the table, or refuses it.
func (d *desk) forward(intent table.Intent) {
	var why string
	session, theirs := d.table.report().session, d.order.Table.Dismissed
	switch a := intent.Action; {
	case session == nil:
		why = "you are on the way to your table"
	case a != nil && a.Verb == engine.DoPause && d.away && d.last.View.ByTeacher:
		intent = teachers(engine.Action{Verb: engine.DoPause}) // or the table could wait for ever
	case a != nil:
		why = d.forbids(a.Verb)
	case intent.Seats != nil && !theirs:
		why = "the teacher chooses who sits at this table"
	case (intent.CarryOn || intent.EndHere) && !theirs && !d.away:
		why = "the teacher decides whether this table carries on"
	}
	if why != "" {
		d.refusals.add(why)
		latest.Signal(d.changed)
		return
	}
	session.Do(intent)
}
