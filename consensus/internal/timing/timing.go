// Package timing is time for code that reads no clock. A time is a Duration
// since its peer started, and the caller says what time it is.
package timing

import (
	"math"
	"time"

	"golang.org/x/time/rate"
)

// LongAgo is before every real time, and Never is after every one. Both are
// safe to add to and to subtract.
const (
	LongAgo time.Duration = math.MinInt64 / 4
	Never   time.Duration = math.MaxInt64 / 4
)

// Next returns the earliest of some times that is still to come, or Never.
func Next(now time.Duration, times ...time.Duration) time.Duration {
	next := Never
	for _, at := range times {
		if at > now {
			next = min(next, at)
		}
	}
	return next
}

// Timer remembers when a wait began. Its zero value is stopped.
type Timer struct {
	Running bool
	Since   time.Duration
}

// Start starts the timer, unless it is running already.
func (t *Timer) Start(now time.Duration) {
	if !t.Running {
		*t = Timer{true, now}
	}
}

// After is when the timer will have run for so long, or Never if it is stopped.
func (t Timer) After(wait time.Duration) time.Duration {
	if !t.Running {
		return Never
	}
	return t.Since + wait
}

// Allow takes n tokens from a bucket, if it has them.
func Allow(bucket *rate.Limiter, now time.Duration, n int) bool {
	return bucket.AllowN(time.Time{}.Add(now), n)
}

// Budgets is a token bucket for each peer.
type Budgets map[int]*rate.Limiter

// Of returns a peer's bucket, which starts full.
func (b Budgets) Of(peer int, limit rate.Limit, burst int) *rate.Limiter {
	if b[peer] == nil {
		b[peer] = rate.NewLimiter(limit, burst)
	}
	return b[peer]
}
