// Package clock is the clock that times players' reactions, and a wait that can be called off.
package clock

import (
	"context"
	"time"
)

// Clock counts from when it was started, to a microsecond or better, and never goes back.
type Clock struct{ origin time.Duration }

// Start returns a clock at zero.
func Start() Clock { return Clock{read()} }

// Now reads the clock.
func (c Clock) Now() time.Duration { return read() - c.origin }

// Sleep reports whether it slept its time before ctx ended.
func Sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}
