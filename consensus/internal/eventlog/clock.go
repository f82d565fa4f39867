package eventlog

import (
	"time"

	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// Clock is the Lamport clock. It reads as the race on this screen and how long
// it has been there, so an event's time is its player's reaction time.
type Clock struct {
	Race   int
	Zero   time.Duration // the local time of tick 0
	Jumped time.Duration // how far Merge has moved it in this race
	// Frozen runs once the epoch is closing, and Stopped once the table has paused.
	Frozen, Stopped timing.Timer

	last, stoppedAt wire.Time // the latest time written or acknowledged; the time when stopped
}

// At is what the clock would read if it were not stopped.
func (c *Clock) At(now time.Duration) wire.Time {
	return wire.Time{Race: c.Race, Tick: (now - c.Zero).Microseconds()}
}

// Read returns the Lamport time.
func (c *Clock) Read(now time.Duration) wire.Time {
	if c.Stopped.Running {
		return c.stoppedAt
	}
	return c.At(now)
}

// Stop makes the clock stand still for the rest of the epoch.
func (c *Clock) Stop(now time.Duration) {
	c.stoppedAt = c.Read(now)
	c.Stopped.Start(now)
}

// Stamp returns a time at or after t that is later than all before it.
func (c *Clock) Stamp(t wire.Time) wire.Time {
	if !c.last.Before(t) {
		t = wire.Time{Race: c.last.Race, Tick: c.last.Tick + 1}
	}
	c.last = t
	return t
}

// Merge puts the clock past an event that is being acknowledged.
func (c *Clock) Merge(now time.Duration, t wire.Time) {
	if c.last.Before(t) {
		c.last = t
	}
	if c.Read(now).Before(t) {
		c.Jumped += c.Reaches(t) - now
		c.Zero = now - t.Elapsed()
	}
}

// Reaches returns the local time at which the clock passes a time in its race.
func (c *Clock) Reaches(t wire.Time) time.Duration { return c.Zero + t.Elapsed() }
