package driver

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/internal/liveness"
)

const (
	// guestWait is how long a move waits for the pages' clocks. A page that is known to
	// lag gets up to twice that.
	guestWait = 250 * time.Millisecond
	// maxGuestLag is how long before its arrival a page's move may be stamped.
	maxGuestLag = time.Second
	// maxHeld moves of one seat may wait for the pages at once.
	maxHeld = 8
)

// A sequencer keeps races fair for guests. A page's move is stamped with its reaction
// time, but reaches this peer a round trip later, and a peer can write nothing earlier
// than what it has written or acknowledged. So before the peer does either at time T,
// the sequencer asks the pages whether their clocks have passed T, and lets through
// first whatever they sent before that.
//
// Its times are the table's. A page's clock runs on through a pause, so it is ahead.
type sequencer struct {
	clocks []*pageClock
	held   []heldMove // earliest first
	waits  []wait
	ask    consensus.Time // the latest time that the pages have been asked about
	asks   uint64
	wake   time.Duration

	race   int           // the latest
	opened time.Duration // when the pages could first be shown it
	ahead  time.Duration // how far their clocks are ahead in it
	zero   time.Duration // of the peer's own clock in it, or Never
}

// pageClock is what is known of one page's reaction clock.
type pageClock struct {
	racing bool // the page is visible, and could make a move
	silent bool // it let a wait run out, and has not answered since
	passed consensus.Time
	lag    time.Duration // from its clock reading a time to this peer hearing so
}

type heldMove struct {
	Actor
	since time.Duration
	body  []byte
	open  []int
}

type wait struct {
	at    consensus.Time
	until time.Duration
}

func before(a, b consensus.Time) bool { return a.Race < b.Race || a.Race == b.Race && a.Tick < b.Tick }

func later(a, b consensus.Time) consensus.Time {
	if before(a, b) {
		return b
	}
	return a
}

// follow notes each new race, and each pause, which sets the peer's own clock back.
func (s *sequencer) follow(now time.Duration, race int, own consensus.Time) {
	if race != s.race || s.opened == 0 {
		s.race, s.opened, s.ahead, s.zero = race, now, 0, Never
	}
	if own.Race != race {
		return
	}
	zero := now - own.Tick
	if s.zero != Never && zero > s.zero+time.Millisecond { // less is rounding
		// Every peer now reads the same, however late its screen was, and so must its pages.
		for _, c := range s.clocks {
			c.passed.Tick -= zero - s.opened - s.ahead
		}
		s.ahead, s.waits = zero-s.opened, nil
	}
	// A peer that comes in during a race takes it up where it stands, and so do its pages.
	s.zero, s.ahead = zero, min(s.ahead, zero-s.opened+time.Microsecond)
}

// pageTime is what a page's clock reads at a time of the table's.
func (s *sequencer) pageTime(at consensus.Time) consensus.Time {
	if at.Race == s.race {
		at.Tick = max(at.Tick+s.ahead, 0)
	}
	return at
}

// read returns a page's time as the table's, and the time of a page with no lag. That is not
// the peer's own clock, whose screen may show a race later than a page does.
func (s *sequencer) read(now time.Duration, at consensus.Time) (said, arrival consensus.Time) {
	if at.Race == s.race {
		at.Tick -= s.ahead
	}
	return at, consensus.Time{Race: s.race, Tick: now - s.opened - s.ahead}
}

// believe bounds a page's stamp by the time at which its move arrived.
func (s *sequencer) believe(now time.Duration, c *pageClock, stamp consensus.Time) Actor {
	stamp = cmp.Or(stamp, consensus.Time{Race: s.race, Tick: now - s.opened})
	at, arrival := s.read(now, stamp)
	if at = later(at, c.passed); before(arrival, at) {
		at = arrival
	}
	if arrival.Tick > maxGuestLag {
		at = later(at, consensus.Time{Race: s.race, Tick: arrival.Tick - maxGuestLag})
	}
	c.passed = at
	return Actor{At: at, Race: min(stamp.Race, s.race)}
}

// hear notes a page's word that its clock has passed a time.
func (s *sequencer) hear(now time.Duration, c *pageClock, stamp consensus.Time) {
	at, arrival := s.read(now, stamp)
	if c.passed, c.silent = later(c.passed, at), false; at.Race == s.race {
		c.lag = arrival.Tick - at.Tick
	}
}

// behind reports whether the page may yet send a move from before a time.
func (c *pageClock) behind(at consensus.Time) bool { return c.racing && before(c.passed, at) }

// needed reports whether a move must be held at all.
func (s *sequencer) needed() bool {
	return len(s.held) > 0 || slices.ContainsFunc(s.clocks, func(c *pageClock) bool { return c.racing })
}

// await asks the pages whether they have passed a time. It reports whether all have, or
// have been waited for long enough.
func (s *sequencer) await(now time.Duration, at consensus.Time) bool {
	if !slices.ContainsFunc(s.clocks, func(c *pageClock) bool { return c.behind(at) && !c.silent }) {
		return true
	}
	// The oldest wait for this time or a later one, so that no move outwaits its successor.
	i := slices.IndexFunc(s.waits, func(w wait) bool { return !before(w.at, at) })
	if i < 0 {
		var lag time.Duration
		for _, c := range s.clocks {
			if c.racing && !c.silent {
				lag = max(lag, c.lag)
			}
		}
		i, s.waits = len(s.waits), append(s.waits, wait{at, now + guestWait + min(lag, guestWait)})
		s.ask, s.asks = at, s.asks+1
	}
	if now < s.waits[i].until {
		s.wake = min(s.wake, s.waits[i].until)
		return false
	}
	for _, c := range s.clocks {
		c.silent = c.silent || c.behind(at)
	}
	return true
}

// mayPass is the replica's question before it acknowledges an event or writes a timer.
func (s *sequencer) mayPass(now time.Duration, at consensus.Time) bool {
	return s.await(now, at) && (len(s.held) == 0 || !before(s.held[0].At, at))
}

func (s *sequencer) hold(move heldMove) error {
	count, place := 0, 0
	for i, other := range s.held {
		if other.Seat == move.Seat && move.Seat >= 0 {
			count++
		}
		if !before(move.At, other.At) {
			place = i + 1
		}
	}
	if count >= maxHeld {
		return errors.New("too many moves at once; wait a moment")
	}
	s.held = slices.Insert(s.held, place, move)
	return nil
}

// release returns the held moves that the pages and this peer's own clock have passed.
func (s *sequencer) release(now time.Duration, own consensus.Time) (free []heldMove) {
	s.wake = Never
	s.waits = slices.DeleteFunc(s.waits, func(w wait) bool { return now > w.until+maxGuestLag })
	for len(s.held) > 0 {
		move := s.held[0]
		// The peer's own screen may be late, and its player yet be quicker.
		if limit := move.since + liveness.LateScreen; before(own, move.At) && now < limit {
			if s.wake = limit; own.Race == move.At.Race {
				s.wake = min(limit, now+move.At.Tick-own.Tick+time.Microsecond)
			}
			break
		}
		if !s.await(now, move.At) {
			break
		}
		free, s.held = append(free, move), s.held[1:]
	}
	// The later moves start their waits now, not one after another.
	for _, move := range s.held {
		s.await(now, move.At)
	}
	return free
}
