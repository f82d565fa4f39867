package table

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/game"
)

// awayAfter is how long a guest's page may be hidden or gone before the table
// stops counting on its votes and turns. A reload takes less.
const awayAfter = 2 * time.Second

// guests seats the pages that this peer serves, and plays their moves.
type guests struct {
	table *Table
	marshal
	involved bool // this peer has served, or has had a page
	serving  Serving
	pages    []*page
	seen     map[int]time.Duration // by seat: since when no page has shown it
	leaving  []int                 // seats

	race       int // the latest, and when the pages could first be shown it
	raceOpened time.Duration

	tended  uint64 // the version at which the seats were last looked over
	tendAt  time.Duration
	version uint64 // of shown
	shown   []Guest
}

type page struct {
	GuestIntent // the one that it began with
	pageClock
	standing Standing
	why      string
	seat     int
	hidden   bool
	sent     bool // the move that takes its seat
	refusals recent[string]
}

func (g *guests) serve(serving Serving) {
	g.serving, g.involved = serving, true
	g.table.changes++
}

// do acts on an intent from a page.
func (g *guests) do(now time.Duration, intent GuestIntent, action *engine.Action) {
	i := slices.IndexFunc(g.pages, func(p *page) bool { return p.Page == intent.Page })
	if i < 0 {
		g.arrive(intent)
		return
	}
	p := g.pages[i]
	switch intent.Step {
	case Passed:
		p.heard(intent.At, g.arrival(now))
		return // nothing to show
	case Watch, Sit, SitHere:
		return // said again
	case Hidden, Visible:
		if p.hidden == (intent.Step == Hidden) {
			return
		}
		p.hidden, p.silent = intent.Step == Hidden, false
	case Leave:
		if p.standing == Seated && p.Step == Sit {
			g.leaving = append(g.leaving, p.seat)
		}
		fallthrough
	case Gone:
		g.pages = slices.Delete(g.pages, i, i+1)
	default:
		if action != nil {
			g.play(now, p, intent.At, *action)
		}
	}
	g.table.changes++
}

func (g *guests) arrive(intent GuestIntent) {
	p := &page{GuestIntent: intent, seat: engine.NoSeat, standing: Waiting}
	switch intent.Step {
	case Watch:
		p.standing = Watching
	case Sit, SitHere:
	default:
		return
	}
	g.pages, g.involved = append(g.pages, p), true
	g.table.changes++
}

func (g *guests) play(now time.Duration, p *page, at consensus.Time, action engine.Action) {
	t := g.table
	if p.standing != Seated {
		p.refusals.add("you are watching, and have no seat")
		return
	}
	at = p.believe(cmp.Or(at, g.arrival(now)), g.arrival(now))
	if err := t.playFor(now, at, p.seat, action); err != nil {
		t.refuseSeat(p.seat, err.Error())
	}
}

// arrival is what a page with no lag would read now. It is not the peer's own clock,
// whose screen may show a race later than a page does.
func (g *guests) arrival(now time.Duration) consensus.Time {
	return consensus.Time{Race: g.race, Tick: now - g.raceOpened}
}

// refuse tells a guest why a move came to nothing.
func (g *guests) refuse(seat int, reason string) {
	for _, p := range g.pages {
		if p.seat == seat {
			p.refusals.add(reason)
			g.table.changes++
		}
	}
}

// submit writes a move, at once unless a page may have been quicker.
func (g *guests) submit(now time.Duration, move heldMove) error {
	if g.idle() {
		return g.table.replica.SubmitAt(now, move.body, move.open, move.at)
	}
	move.since = now
	g.table.changes++
	return g.hold(move)
}

// flush writes the moves that have waited long enough.
func (g *guests) flush(now time.Duration) {
	t := g.table
	for _, move := range g.release(now, t.replica.Stamp(now)) {
		if err := t.replica.SubmitAt(now, move.body, move.open, move.at); err != nil {
			t.refuseSeat(move.seat, err.Error())
		}
	}
}

// tend keeps the table's guest seats in step with the pages, and returns when to
// do so again.
func (g *guests) tend(now time.Duration) (wake time.Duration) {
	t := g.table
	if t.reader.match == nil {
		return idle
	} else if g.tended == t.shownVersion() && now < g.tendAt {
		return g.tendAt
	}
	if race := t.reader.match.Race(); race != g.race {
		g.race, g.raceOpened = race, now
	}
	g.tendAt, g.clocks = idle, g.clocks[:0]
	// A resumed peer may have had guests before it stopped.
	if g.involved || t.resumed {
		v := t.view(engine.NoSeat)
		for _, p := range g.pages {
			g.seatPage(now, p, v)
			p.racing = p.Timed && p.standing == Seated && !p.hidden && (v.Phase == engine.Playing || v.Phase == engine.Dealing)
			g.clocks = append(g.clocks, &p.pageClock)
		}
		g.report(now, v)
	}
	g.tended = t.shownVersion()
	return g.tendAt
}

// seatPage moves a page on towards its seat, or notices that it has lost it.
func (g *guests) seatPage(now time.Duration, p *page, v engine.View) {
	t, standing, why := g.table, p.standing, ""
	lockedBy := func(commit [32]byte) int {
		return slices.IndexFunc(v.Seats, func(s engine.Seat) bool { return s.Guest && s.Commit == commit })
	}
	seat, opened := lockedBy(p.Commit), lockedBy(sha256.Sum256(p.Secret[:]))
	var err error
	switch {
	case standing != Waiting && standing != Seated:
		return
	case p.Step == SitHere:
		if seat = t.seat(); seat != engine.NoSeat {
			standing = Seated
		}
	case seat >= 0 && v.Seats[seat].Status == game.Out, opened >= 0 && v.Seats[opened].Status == game.Out:
		standing = Removed
	case seat >= 0 && p.sent && v.Seats[seat].Peer == t.link.Self:
		standing = Seated
	case standing == Seated:
		standing = Moved
	case seat >= 0:
		standing = Spent
	case opened >= 0:
		err = g.ensure(now, engine.Action{Verb: engine.DoMoveGuest, Target: opened, Secret: p.Secret[:], Commit: p.Commit[:]})
		p.sent = p.sent || err == nil
	case p.Name == "":
		standing = Unknown
	default:
		err = g.ensure(now, engine.Action{Verb: engine.DoAddGuest, Text: p.Name, Commit: p.Commit[:]})
		p.sent = p.sent || err == nil
	}
	if err != nil && !errors.Is(err, errNotNow) {
		why = err.Error()
	}
	if standing != Seated {
		seat = engine.NoSeat
	}
	if standing != p.standing || why != p.why {
		p.standing, p.why, p.seat = standing, why, seat
		t.changes++
	}
}

// report tells the table where this peer serves, and which of its guests are here.
// What is refused is tried again after the next change.
func (g *guests) report(now time.Duration, v engine.View) {
	t := g.table
	if t.seat() == engine.NoSeat {
		return
	}
	own := v.Seats[t.seat()]
	if own.Serves != g.serving.Addr {
		_ = g.ensure(now, engine.Action{Verb: engine.DoServe, Text: g.serving.Addr})
	}
	if !own.Guest && slices.ContainsFunc(g.pages, func(p *page) bool { return p.Step == SitHere }) {
		_ = g.ensure(now, engine.Action{Verb: engine.DoGuestStatus, Target: t.seat(), Status: game.Present})
	}
	g.leaving = slices.DeleteFunc(g.leaving, func(seat int) bool { return v.Seats[seat].Status > game.Away || v.Seats[seat].Peer != own.Peer })
	for _, seat := range t.seats[1:] {
		if s := v.Seats[seat]; s.Guest && s.Status <= game.Away {
			if status := g.statusOf(now, seat, s.Status); status != s.Status {
				_ = g.ensure(now, engine.Action{Verb: engine.DoGuestStatus, Target: seat, Status: status})
			}
		}
	}
}

func (g *guests) statusOf(now time.Duration, seat int, current game.Status) game.Status {
	since, missing := g.seen[seat]
	switch {
	case slices.Contains(g.leaving, seat):
		return game.Left
	case slices.ContainsFunc(g.pages, func(p *page) bool { return p.seat == seat && !p.hidden }):
		delete(g.seen, seat)
		return game.Present
	case !missing:
		since, g.seen[seat] = now, now
	case now >= since+awayAfter:
		return game.Away
	}
	g.tendAt = min(g.tendAt, since+awayAfter)
	return current
}

var errNotNow = errors.New("the table is busy")

// ensure makes a move from this peer's own seat, unless it is on its way already.
func (g *guests) ensure(now time.Duration, action engine.Action) error {
	t := g.table
	same := func(a engine.Action) bool {
		return a.Verb == action.Verb && a.Target == action.Target && bytes.Equal(a.Commit, action.Commit)
	}
	switch {
	case !t.mayMove():
		return errNotNow
	case slices.ContainsFunc(t.pending(t.seat()), same):
		return nil
	}
	return t.play(now, t.seat(), action)
}

// snapshot returns each page's part. The views are made once for each version.
func (g *guests) snapshot() []Guest {
	t := g.table
	if g.version != t.shownVersion() {
		g.version, g.shown = t.shownVersion(), nil
		for _, p := range g.pages {
			shown := Guest{Page: p.Page, Standing: p.standing, Why: p.why, Version: g.version, own: p.Step == SitHere}
			if !shown.own {
				shown.view, shown.pending = t.present(p.seat), t.pending(p.seat)
				shown.refusals, shown.refusalCount = p.refusals.latest()
			}
			g.shown = append(g.shown, shown)
		}
	}
	list := slices.Clone(g.shown)
	for i, p := range g.pages {
		list[i].Asked = p.behind(g.ask)
	}
	return list
}
