package sim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"lanset/consensus/sim/internal/referee"
)

// clock is simulated time: an agenda of things to happen, and the luck that they draw on.
// It stops at the first failure.
type clock struct {
	random  *rand.Rand
	now     time.Duration
	agenda  []happening // the next is the last
	failure error
}

// happening is one thing on the agenda. Those at one time run in the order in
// which they were put there.
type happening struct {
	at  time.Duration
	run func()
}

func (c *clock) after(wait time.Duration, run func()) {
	next := happening{c.now + wait, run}
	i, _ := slices.BinarySearchFunc(c.agenda, next, func(a, b happening) int { return cmp.Compare(b.at, a.at) })
	c.agenda = slices.Insert(c.agenda, i, next)
}

// runUntil stops at a deadline, at a failure, or when done says so.
func (c *clock) runUntil(deadline time.Duration, done func() bool) {
	for c.failure == nil && !done() {
		last := len(c.agenda) - 1
		if last < 0 || c.agenda[last].at > deadline {
			c.now = deadline
			return
		}
		next := c.agenda[last]
		c.now, c.agenda = next.at, slices.Delete(c.agenda, last, last+1)
		next.run()
	}
}

func (c *clock) chance(p float64) bool { return p > 0 && c.random.Float64() < p }

func (c *clock) between(low, high time.Duration) time.Duration {
	return low + time.Duration(c.random.Int64N(int64(high-low)+1))
}

func pick[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }

// span begins now.
func (c *clock) span(lasting time.Duration) *referee.Span {
	return &referee.Span{From: c.now, To: c.now + lasting}
}

// fail keeps the first failure.
func (c *clock) fail(check, format string, args ...any) {
	if c.failure == nil {
		c.failure = failure{check, c.now, fmt.Errorf(format, args...)}
	}
}
