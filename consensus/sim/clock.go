package sim

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"time"
)

// clock is simulated time: an agenda of things to happen, and the luck that they draw on.
// It stops at the first failure.
type clock struct {
	random  *rand.Rand
	now     time.Duration
	agenda  agenda
	queued  uint64
	failure error
}

// happening is one thing on the agenda. Those at one time run in the order in
// which they were put there.
type happening struct {
	at    time.Duration
	order uint64
	run   func()
}

type agenda []happening

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a agenda) Less(i, j int) bool {
	return a[i].at < a[j].at || a[i].at == a[j].at && a[i].order < a[j].order
}
func (a *agenda) Push(h any) { *a = append(*a, h.(happening)) }
func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

func (c *clock) after(wait time.Duration, run func()) {
	c.queued++
	heap.Push(&c.agenda, happening{at: c.now + wait, order: c.queued, run: run})
}

// runUntil stops at a deadline, at a failure, or when done says so.
func (c *clock) runUntil(deadline time.Duration, done func() bool) {
	for c.failure == nil && !done() {
		if len(c.agenda) == 0 || c.agenda[0].at > deadline {
			c.now = deadline
			return
		}
		next := heap.Pop(&c.agenda).(happening)
		c.now = next.at
		next.run()
	}
}

func (c *clock) chance(p float64) bool { return p > 0 && c.random.Float64() < p }

func (c *clock) between(low, high time.Duration) time.Duration {
	return low + time.Duration(c.random.Int64N(int64(high-low)+1))
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// fail keeps the first failure.
func (c *clock) fail(check, format string, args ...any) {
	if c.failure == nil {
		c.failure = failure{check, c.now, fmt.Errorf(format, args...)}
	}
}
