package eventlog

import (
	"time"

	"lanset/consensus/internal/wire"
)

// Clock is the Lamport clock. It reads as the race on this screen and how long
// it has been there, so an event's time is its player's reaction time.
type Clock struct {
	Race   int
	Zero   time.Duration // the local time of tick 0
	Jumped time.Duration // how far Merge has moved it in this race
	Last   wire.Time     // the latest time written or acknowledged
}

// At is what the clock reads at a local time.
func (c *Clock) At(now time.Duration) wire.Time {
	return wire.Time{Race: c.Race, Tick: (now - c.Zero).Microseconds()}
}

// Stamp returns a time at or after t that is later than all before it.
func (c *Clock) Stamp(t wire.Time) wire.Time {
	if !c.Last.Before(t) {
		t = wire.Time{Race: c.Last.Race, Tick: c.Last.Tick + 1}
	}
	c.Last = t
	return t
}

// Merge puts the clock past an event that is being acknowledged.
func (c *Clock) Merge(now time.Duration, t wire.Time) {
	if c.Last.Before(t) {
		c.Last = t
	}
	if c.At(now).Before(t) {
		c.Jumped += c.Reaches(t) - now
		c.Zero = now - t.Elapsed()
	}
}

// Reaches returns the local time at which the clock passes a time in its race.
func (c *Clock) Reaches(t wire.Time) time.Duration { return c.Zero + t.Elapsed() }
