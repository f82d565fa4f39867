package consensus

import (
	"time"

	"golang.org/x/time/rate"
)

// A replica has no timers. Each Flush asks of everything that waits whether it is
// due, and the earliest that is not sets the time of the next Flush.

// setTime takes the caller's clock. Time that we slept through is not held
// against the peers whom we did not hear in it.
func (r *Replica) setTime(now time.Duration) {
	if r.origin == never {
		r.origin = now
	}
	now = max(now-r.origin, r.now)
	asleep := now-max(r.wake, r.now) > overslept
	r.now = now
	if asleep && r.ep != nil {
		r.ep.watch.restart(now)
		r.follower.heard = now
	}
}

// due reports whether a time has come. If not, Flush asks to be called then.
func (r *Replica) due(at time.Duration) bool {
	if r.now < at {
		r.wake = min(r.wake, at)
	}
	return r.now >= at
}

// since starts a timer if it is not running, and reports whether it has run for
// long enough.
func (r *Replica) since(start *time.Duration, wait time.Duration) bool {
	if *start == never {
		*start = r.now
	}
	return r.due(*start + wait)
}

// allow takes n tokens from a bucket that runs on our clock.
func (r *Replica) allow(bucket *rate.Limiter, n int) bool {
	return bucket.AllowN(time.Time{}.Add(r.now), n)
}

// charge takes n tokens from a bucket, even if that puts it in debt.
func (r *Replica) charge(bucket *rate.Limiter, n int64) {
	for most := int64(bucket.Burst()); n > 0; n -= most {
		bucket.ReserveN(time.Time{}.Add(r.now), int(min(n, most)))
	}
}
