// Package author is one peer's own side of the log. Its [Clock] times the race on this
// screen, its [Writer] stamps and signs our events and acknowledges the others', and its
// [Reporter] tells the table so, in statuses.
package author

import (
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/ledger"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// Clock runs the Lamport clock: it starts it with each race, carries it over epochs,
// and judges the others' stamps by it.
type Clock struct {
	ledger  *ledger.Ledger
	lamport eventlog.Clock

	began     time.Duration // when the epoch did
	frozen    timing.Timer  // runs once the epoch is closing
	stopped   bool          // the table has paused
	stoppedAt wire.Time
	lost      bool // we restarted in this epoch

	unshown timing.Timer // runs while a new race is not on the screen
	stuck   bool         // the last race never was, so nobody waits for the next
}

// NewClock returns a Clock that is ready for its first Begin.
func NewClock(l *ledger.Ledger) *Clock { return &Clock{ledger: l} }

// Begin starts an epoch. A race runs on through the change, so a peer that played keeps
// its own zero. The others, and everyone after a pause, take up the race where the value
// says that it stood.
func (c *Clock) Begin(now time.Duration, played, paused bool) {
	l, old := c.ledger, c.lamport
	c.lamport = eventlog.Clock{Race: old.Race, Zero: now - c.resumedAt(l.Race)}
	switch {
	case !played:
		c.lamport.Race, c.unshown = l.Race, timing.Timer{}
	case paused || c.lost:
	case old.Race != l.Race: // the cut has ended the race on our screen
		c.lamport.Zero = old.Zero
	case (c.lamport.Zero - old.Zero).Abs() < ledger.MaxAhead+liveness.Patience: // the decision may have been slow to come
		c.lamport.Zero, c.lamport.Jumped = old.Zero, old.Jumped
	}
	c.began, c.frozen, c.stopped, c.lost = now, timing.Timer{}, false, false
}

// resumedAt is how old a race was when this epoch began.
func (c *Clock) resumedAt(race int) time.Duration {
	if c.ledger.Resumed.Race != race {
		return 0
	}
	return c.ledger.Resumed.Elapsed()
}

// Began is when the epoch did.
func (c *Clock) Began() time.Duration { return c.began }

// Freeze ends our writing and acknowledging in this epoch. No event that we have not
// acknowledged can become final, so a cut that has all of ours misses none.
func (c *Clock) Freeze(now time.Duration) { c.frozen.Start(now) }

// Frozen runs from the first call to Freeze in this epoch.
func (c *Clock) Frozen() timing.Timer { return c.frozen }

// Playing reports whether we may write and acknowledge events.
func (c *Clock) Playing() bool { return c.ledger.Own() != nil && !c.frozen.Running }

// Restart is for a peer that has forgotten its clock, and might write an event before
// one that it had acknowledged. If present, it stays frozen until the next epoch.
func (c *Clock) Restart(now time.Duration) {
	c.lamport, c.lost = eventlog.Clock{Race: c.ledger.Race, Zero: now}, true
	c.Stop(now)
	if c.ledger.Own() != nil {
		c.Freeze(now)
	}
}

// Lost reports whether Restart was called in this epoch.
func (c *Clock) Lost() bool { return c.lost }

// Stop makes the clock stand, for the rest of the epoch, at what it read at some time.
func (c *Clock) Stop(at time.Duration) {
	c.stoppedAt, c.stopped = c.Read(max(at, c.lamport.Zero)), true
}

// Read returns the Lamport time.
func (c *Clock) Read(now time.Duration) wire.Time {
	if c.stopped {
		return c.stoppedAt
	}
	return c.lamport.At(now)
}

// Race is the one on the screen.
func (c *Clock) Race() int { return c.lamport.Race }

// Shown starts the reaction clock for a race.
func (c *Clock) Shown(now time.Duration, race int) {
	c.stuck = false
	c.start(race, now)
}

func (c *Clock) start(race int, zero time.Duration) {
	if race <= c.lamport.Race || race > c.ledger.Race {
		return
	}
	if c.ledger.Resumed.Race == race {
		// The others saw it while the last epoch was closing, which may have taken long.
		zero = min(zero, c.began-c.resumedAt(race)+liveness.LateScreen)
	}
	c.lamport.Race, c.lamport.Zero, c.lamport.Jumped, c.unshown = race, zero, 0, timing.Timer{}
}

// NextDeadline is when Run next has something to do.
func (c *Clock) NextDeadline() time.Duration { return c.unshown.After(liveness.LateScreen) }

// Run gives up on a screen that does not show a race.
func (c *Clock) Run(now time.Duration) {
	if c.lamport.Race == c.ledger.Race {
		return
	}
	if c.unshown.Start(now); c.stuck || now >= c.NextDeadline() {
		c.stuck = true
		c.start(c.ledger.Race, c.unshown.Since)
	}
}

// passesAt is when our clock passes an event of its race, or jumps to it.
func (c *Clock) passesAt(e *eventlog.Event) time.Duration {
	return min(c.lamport.Reaches(e.Time), c.asideLimit(e))
}

// asideLimit ends the wait for our own players. A delay spike may bring the cards after a rival's claim.
func (c *Clock) asideLimit(e *eventlog.Event) time.Duration {
	if e.Time.Race == c.lamport.Race {
		return max(e.Arrived, c.lamport.Zero) + liveness.LateScreen
	}
	return e.Arrived + liveness.LateScreen
}

// tooFarAhead reports whether a time is more than MaxAhead ahead of our clock. One in
// an earlier race is compared on the game clock, and a later race is hardly older than
// the epoch.
func (c *Clock) tooFarAhead(now time.Duration, t wire.Time) bool {
	switch {
	case t.Race == c.lamport.Race:
		return c.lamport.Reaches(t)-now > ledger.MaxAhead
	case t.Race < c.lamport.Race:
		return c.lead(t, c.lamport.At(now)) > ledger.MaxAhead
	}
	return t.Elapsed()-(now-c.began) > ledger.MaxAhead
}

// lead is how far a time in an earlier race lies ahead of ours, on the game clock.
func (c *Clock) lead(t, ours wire.Time) time.Duration {
	l := c.ledger
	return l.GameTime(t) - max(l.At, l.GameTime(ours))
}

// bound brings a time from another screen back to where the others will not refuse it.
func (c *Clock) bound(now time.Duration, t wire.Time) wire.Time {
	limit := c.Stamp(now + ledger.MaxAhead/2)
	switch {
	case t.Race == limit.Race && limit.Before(t):
		return limit
	case t.Race < limit.Race:
		t.Tick -= max(0, c.lead(t, limit)).Microseconds()
	}
	return t
}

// wild reports whether no honest clock could have stamped an event of a chain.
func (c *Clock) wild(now time.Duration, chain *eventlog.Chain, e *eventlog.Event) bool {
	backwards := e.Seq > 1 && !chain.Events[e.Seq-2].Time.Before(e.Time) || c.ledger.Log.Backdated(e)
	if backwards || c.lost { // with our clock lost, we can judge no more
		return backwards
	}
	// Many small jumps must not hurry the game either. Those of one race may add up to
	// MaxAhead, and to 2% more for clocks that drift.
	jump := c.lamport.Reaches(e.Time) - max(c.passesAt(e), now)
	hurries := e.Time.Race == c.lamport.Race && jump > 0 && c.lamport.Jumped+jump > ledger.MaxAhead+e.Time.Elapsed()/50
	return hurries || c.tooFarAhead(now, e.Time)
}

// lateAfter is later than an honest move arrives from the latest screen, but for a bad link.
const lateAfter = 1500 * time.Millisecond

// late returns a remark on a move that has overtaken another long after its stamp,
// or nil. A copy of a rival's claim looks like that, and so does a slow link.
func (c *Clock) late(e *eventlog.Event) *wire.Late {
	stamped := c.lamport.Zero // a stamp of an earlier race is no later than that race's end
	if e.Time.Race == c.lamport.Race {
		stamped = c.lamport.Reaches(e.Time)
	}
	// A move that waited for this epoch is not late, nor is one that our clock jumped past.
	by := e.Arrived - max(stamped+c.lamport.Jumped, c.began)
	overtaken := func(rival *eventlog.Event) bool {
		return rival.IsMove() && rival.Author != e.Author && rival.Arrived < e.Arrived && e.Time.Before(rival.Time)
	}
	if !e.IsMove() || by < lateAfter || !c.ledger.Log.AnyPending(overtaken) || c.keptBehind(e) {
		return nil
	}
	return &wire.Late{Peer: e.Author, Seq: e.Seq, Millis: int(min(by, time.Hour).Milliseconds())}
}

// stalledAfter is how long an event waits for a peer before that counts as a stall. It is under
// lateAfter, since the event may have been written well after the race began.
const stalledAfter = lateAfter / 2

// keptBehind reports whether an event is of an earlier race, and a third peer has been stalling
// the table. That peer may have kept our race from the author's screen.
func (c *Clock) keptBehind(e *eventlog.Event) bool {
	l := c.ledger
	third := func(peer int) bool { return peer != e.Author && peer != l.Self }
	return e.Time.Race < c.lamport.Race && l.Log.AnyPending(func(waiting *eventlog.Event) bool {
		return waiting.Arrived < e.Arrived-stalledAfter && slices.ContainsFunc(l.Log.WaitsFor(waiting), third)
	})
}

// Stamp is what the clock would read if it were not stopped.
func (c *Clock) Stamp(now time.Duration) wire.Time { return c.lamport.At(now) }
