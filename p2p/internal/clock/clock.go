// Package clock is the clock that times players' reactions.
package clock

import "time"

// Clock counts from when it was started, to a microsecond or better, and never goes back.
type Clock struct{ origin time.Duration }

// Start returns a clock at zero.
func Start() Clock { return Clock{read()} }

// Now reads the clock.
func (c Clock) Now() time.Duration { return read() - c.origin }
