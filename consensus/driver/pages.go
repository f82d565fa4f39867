package driver

import (
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	"lanset/consensus/internal/list"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// awayAfter is how long a guest's page may be hidden or gone before the table
// stops counting on its votes and turns. A reload takes less.
const awayAfter = 2 * time.Second

// pages seats the browsers that this peer serves, and tells the table which are there.
type pages struct {
	peer    *Peer
	serving Serving
	all     []*page
	missing map[*seats.Player]time.Duration // since when no page has shown a guest
	leaving []*seats.Player

	version uint64 // at which they were last looked over
	wake    time.Duration
}

type page struct {
	Guest
	begin    GuestIntent
	clock    pageClock
	player   *seats.Player // once it has a place
	hidden   bool
	sent     bool          // the move that takes its place
	sureAt   time.Duration // that a guest of its name is somebody else
	refusals recent[string]
}

func (p *page) seat() int {
	if p.Standing != Seated {
		return seats.NoSeat
	}
	return p.player.Seat
}

func (g *pages) find(number int) *page {
	return list.Find(g.all, func(p *page) bool { return p.Page == number })
}

// step acts on what a page does, other than a move.
func (g *pages) step(now time.Duration, intent GuestIntent) {
	switch p, step := g.find(intent.Page), intent.Step; {
	case p == nil && step <= SitKnown:
		g.arrive(intent)
	case p == nil || step <= SitKnown:
		return // it has gone, or says so again
	case step == Passed:
		g.peer.order.hear(now, &p.clock, intent.At)
		return // nothing to show
	case step == Leave || step == Gone:
		if step == Leave && p.player != nil {
			g.leaving = append(g.leaving, p.player)
		}
		g.all = slices.DeleteFunc(g.all, func(other *page) bool { return other == p })
	case p.hidden == (step == Hidden):
		return
	default:
		p.hidden, p.clock.silent = step == Hidden, false
	}
	g.peer.changes++
}

func (g *pages) arrive(intent GuestIntent) {
	for _, p := range g.all {
		if intent.Step == SitKnown && p.begin.Commit == intent.Commit {
			p.Standing, p.player = Moved, nil
		}
	}
	p := &page{Guest: Guest{Page: intent.Page, Standing: Watching}, begin: intent, sent: intent.Step == SitKnown}
	if roster := g.peer.roster; intent.Step != Watch {
		p.Standing = Waiting
	} else if roster != nil && !roster.Invites && !g.peer.hosting() {
		p.Standing = Closed
	}
	g.all = append(g.all, p)
}

// run keeps the table's guests in step with the pages, and returns when to do so again.
func (g *pages) run(now time.Duration) (wake time.Duration) {
	peer := g.peer
	if g.version == peer.shownVersion() && now < g.wake {
		return g.wake
	}
	g.wake, peer.order.clocks = Never, peer.order.clocks[:0]
	playing := peer.rules.Stage().Phase == Playing
	for _, p := range g.all {
		if before := p.Guest; p.Standing == Waiting || p.Standing == Seated {
			if g.place(now, p); p.Guest != before {
				peer.changes++
			}
		}
		p.clock.racing = p.begin.Timed && p.Standing == Seated && !p.hidden && playing
		peer.order.clocks = append(peer.order.clocks, &p.clock)
	}
	if peer.self() != nil {
		g.report(now)
	}
	g.version = peer.shownVersion()
	return g.wake
}

// place moves a page on towards its seat, or notices that it has lost it.
func (g *pages) place(now time.Duration, p *page) {
	peer, roster, begin := g.peer, g.peer.roster, p.begin
	locked, had := roster.Locked(begin.Commit), p.player
	p.Standing, p.Why, p.player = Waiting, "", nil
	switch {
	case locked != nil && locked.Presence() == game.Out:
		p.Standing = Removed
	case locked != nil && p.sent && locked.Peer == peer.self():
		p.player, p.Name, p.Locked = locked, locked.Name, true
		if locked.Queued {
			p.Why = peer.why(locked)
		} else if locked.Status() <= game.Away {
			p.Standing = Seated
		}
	case had != nil && had.Wants != nil:
		p.Standing = Denied
	case had != nil:
		p.Standing = Moved
	case locked != nil:
		p.Standing = Spent
	default:
		g.ask(now, p)
	}
}

// ask asks the table for a page's old place, or for a new one.
func (g *pages) ask(now time.Duration, p *page) {
	roster, begin := g.peer.roster, p.begin
	move := seats.Move{Verb: seats.Sit, Lock: begin.Commit[:], On: begin.As == seats.Reclaiming}
	move.Name = seats.Clean(begin.Name, 4*seats.MaxName)
	if begin.Secret != [32]byte{} && begin.Step == Sit {
		move.Secret = begin.Secret[:]
	}
	switch old := roster.Locked(sha256.Sum256(begin.Secret[:])); {
	case old == nil || begin.Step == SitKnown:
		if move.Name == "" {
			p.Standing = Unknown
		} else if begin.As == seats.Unsure && roster.HasAbsent(begin.Name) {
			p.Standing = Namesake
		} else if g.doubts(now, p) {
			return
		}
	case old.Presence() == game.Out:
		p.Standing = Removed
	default:
		move = seats.Move{Verb: seats.Take, By: old.ID, Secret: begin.Secret[:], Lock: move.Lock}
	}
	if p.Standing != Waiting {
		return
	}
	switch err := g.peer.ensure(now, seats.NoSeat, move); {
	case err == nil:
		p.sent, p.New = true, move.Verb == seats.Sit
	case errors.Is(err, seats.ErrClosed):
		p.Standing = Closed
	case errors.Is(err, seats.ErrLock):
		p.Standing = Spent
	case !errors.Is(err, errNotNow):
		p.Why = err.Error()
	}
}

// doubts reports whether a page should wait to see if a guest of its name is still there. It
// may be that guest, whose old page the table has not missed yet.
func (g *pages) doubts(now time.Duration, p *page) bool {
	namesake := g.peer.roster.Named(p.begin.Name)
	if p.begin.As != seats.Unsure || namesake == nil || namesake.Kind != seats.Guest {
		return false
	}
	if p.sureAt == 0 || !g.peer.MayMove() { // a table that stands still misses nobody
		p.sureAt = now + awayAfter + time.Second
	}
	if now < p.sureAt {
		g.wake = min(g.wake, p.sureAt)
	}
	return now < p.sureAt
}

// report tells the table where this peer serves, and which of its guests are here.
// What is refused is tried again after the next change.
func (g *pages) report(now time.Duration) {
	self, roster := g.peer.self(), g.peer.roster
	if self.Serves != g.serving.Addr {
		_ = g.peer.ensure(now, seats.NoSeat, seats.Move{Verb: seats.Serve, Name: g.serving.Addr})
	}
	elsewhere := func(p *seats.Player) bool { return p.Kind != seats.Guest || p.Peer != self || p.Said > game.Away }
	g.leaving = slices.DeleteFunc(g.leaving, elsewhere)
	guests := slices.DeleteFunc(slices.Concat(roster.Seats, roster.Queue), elsewhere)
	var shown []*seats.Player
	for _, p := range g.all {
		if p.player != nil && !p.hidden {
			shown = append(shown, p.player)
		}
	}
	missing := map[*seats.Player]time.Duration{}
	for _, guest := range slices.Concat(guests, shown) {
		status := guest.Said
		switch since, known := g.missing[guest]; {
		case slices.Contains(g.leaving, guest):
			status = game.Left
		case slices.Contains(shown, guest):
			status = game.Present
		case known && now >= since+awayAfter:
			status, missing[guest] = game.Away, since
		default:
			if !known {
				since = now
			}
			missing[guest], g.wake = since, min(g.wake, since+awayAfter)
		}
		if status != guest.Said {
			_ = g.peer.ensure(now, seats.NoSeat, seats.Move{Verb: seats.Report, By: guest.ID, Status: status})
		}
	}
	g.missing = missing
}
