package consensus

import (
	"time"

	"lanset/consensus/internal/wire"
)

// clock is the Lamport clock. It reads as the race on this screen and how long
// it has been there, so an event's time is its player's reaction time.
type clock struct {
	race int
	zero time.Duration // the local time of tick 0
	last wire.Time     // the latest time written or acknowledged
}

func (c *clock) read(now time.Duration) wire.Time {
	return wire.Time{Race: c.race, Tick: (now - c.zero).Microseconds()}
}

// stamp returns a time at or after t that is later than all before it.
func (c *clock) stamp(t wire.Time) wire.Time {
	if !c.last.Before(t) {
		t = wire.Time{Race: c.last.Race, Tick: c.last.Tick + 1}
	}
	c.last = t
	return t
}

// merge puts the clock past an event that is being acknowledged.
func (c *clock) merge(t wire.Time, now time.Duration) {
	if c.last.Before(t) {
		c.last = t
	}
	if c.read(now).Before(t) {
		c.zero = now - tick(t)
	}
}

// reaches returns the local time at which the clock passes a time in its race.
func (c *clock) reaches(t wire.Time) time.Duration { return c.zero + tick(t) }

// reading is our Lamport time, which stands still once we are frozen.
func (r *Replica) reading() wire.Time {
	if r.ep.frozenAt != never {
		return r.ep.frozenClock
	}
	return r.clock.read(r.now)
}

// lead is how far, at least, a time is ahead of our clock. One in an earlier
// race is compared on the game clock, and no later race is older than the epoch.
func (r *Replica) lead(t wire.Time) time.Duration {
	switch l := r.ledger; {
	case t.Race == r.clock.race:
		return r.clock.reaches(t) - r.now
	case t.Race < r.clock.race:
		return l.when(t) - max(l.at, l.when(r.clock.read(r.now)))
	}
	return tick(t) - (r.now - r.ep.began)
}

// Shown says that the state with this race number is on the screen, which
// starts the player's reaction clock.
func (r *Replica) Shown(now time.Duration, race int) {
	r.setTime(now)
	r.show(race)
}

func (r *Replica) show(race int) {
	if r.ledger != nil && race > r.clock.race && race <= r.ledger.race {
		r.clock.race, r.clock.zero, r.unshownSince = race, r.now, never
	}
}
