package engine

import (
	"cmp"
	"time"
)

const (
	// endOfTime caps the clock, so that adding a timer to it never overflows.
	endOfTime = time.Duration(1) << 61
	// never is when a timer that does not run comes.
	never = 2 * endOfTime
	// racesKept is how many races' opening times are remembered, to time a claim
	// that was made before the latest cards were shown.
	racesKept = 8
)

// clock keeps two times: the game clock, and the time of play, which a pause stops.
type clock struct {
	now   time.Duration // for votes, chat, and all that is exported
	play  time.Duration // for the timers of the cards
	stamp time.Duration // the latest input's own time, which may lie before now
	limit time.Duration // in play: when the time limit ends the game, or 0

	paused, byTeacher bool
}

// beyondLimit reports whether the time limit has come by a time of play.
func (c *clock) beyondLimit(t time.Duration) bool { return c.limit != 0 && t >= c.limit }

func (c *clock) tick(at time.Duration) {
	c.stamp = max(0, min(at, endOfTime))
	passed := max(0, c.stamp-c.now)
	c.now += passed
	if !c.paused {
		c.play += passed
	}
}

// fromPlay turns a time of play into a time on the game clock. Zero, which
// stands for no timer, stays zero.
func (c *clock) fromPlay(t time.Duration) time.Duration {
	return choose(t == 0, 0, t+c.now-c.play)
}

// alarm is told of a time at which the state may change with nobody moving.
type alarm func(time.Duration)

// sooner returns the lesser of two times, where zero stands for none.
func sooner(a, b time.Duration) time.Duration { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// races counts and times the changes that players race to react to.
type races struct {
	current int
	opened  [racesKept]time.Duration // by race, modulo racesKept
	due     bool                     // the board changed, so a race opens once its cards are dealt
}

func (r *races) open(at time.Duration) {
	r.current++
	r.opened[r.current%racesKept], r.due = at, false
}

// reaction is how long a move came after its race opened, or 0 if that is forgotten.
func (r *races) reaction(mv move) time.Duration {
	if mv.race == 0 || mv.race <= r.current-racesKept {
		return 0
	}
	return max(0, mv.at-mv.waited-r.opened[mv.race%racesKept])
}
