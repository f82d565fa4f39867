package table

import (
	"errors"
	"slices"
	"time"

	"lanset/consensus"
)

const (
	// guestWait is how long a move waits for the pages' clocks, as an event is set
	// aside for this peer's own player. A page that is known to lag gets up to twice that.
	guestWait = 250 * time.Millisecond
	// maxGuestLag is how long before its arrival a page's move may be stamped.
	maxGuestLag = time.Second
	// maxHeld moves of one seat may wait for the pages at once.
	maxHeld = 8
)

// A marshal keeps races fair for guests. A page's claim is stamped with its
// reaction time, but reaches this peer a round trip later, and a peer can write
// nothing earlier than what it has written or acknowledged. So before the peer
// does either at time T, the marshal asks the pages whether their clocks have
// passed T, and lets through first whatever they sent before that.
type marshal struct {
	clocks []*pageClock
	held   []heldMove // earliest first
	waits  []wait
	ask    consensus.Time // the latest time that the pages have been asked about
	asks   uint64
	wake   time.Duration
}

// pageClock is what the marshal knows of one page's reaction clock.
type pageClock struct {
	racing bool // the page is visible, and could make a claim
	silent bool // it let a wait run out, and has not answered since
	passed consensus.Time
	lag    time.Duration // from its clock reading a time to this peer hearing so
}

type heldMove struct {
	at    consensus.Time
	since time.Duration
	seat  int
	body  []byte
	open  []int
}

type wait struct {
	at    consensus.Time
	until time.Duration
}

func before(a, b consensus.Time) bool {
	return a.Race < b.Race || a.Race == b.Race && a.Tick < b.Tick
}

func later(a, b consensus.Time) consensus.Time {
	if before(a, b) {
		return b
	}
	return a
}

// believe bounds a page's stamp by the time at which its move arrived.
func (c *pageClock) believe(at, arrival consensus.Time) consensus.Time {
	if at = later(at, c.passed); before(arrival, at) {
		at = arrival
	}
	if arrival.Tick > maxGuestLag {
		at = later(at, consensus.Time{Race: arrival.Race, Tick: arrival.Tick - maxGuestLag})
	}
	c.passed = at
	return at
}

// heard notes a page's word that its clock has passed a time.
func (c *pageClock) heard(at, arrival consensus.Time) {
	if c.passed, c.silent = later(c.passed, at), false; at.Race == arrival.Race {
		c.lag = arrival.Tick - at.Tick
	}
}

// behind reports whether the page may yet send a move from before a time.
func (c *pageClock) behind(at consensus.Time) bool { return c.racing && before(c.passed, at) }

// idle reports whether a move need not be held at all.
func (m *marshal) idle() bool {
	return len(m.held) == 0 && !slices.ContainsFunc(m.clocks, func(c *pageClock) bool { return c.racing })
}

// passed reports whether every page has passed a time, or has been waited for
// long enough. If not, it asks them.
func (m *marshal) passed(now time.Duration, at consensus.Time) bool {
	if !slices.ContainsFunc(m.clocks, func(c *pageClock) bool { return c.behind(at) && !c.silent }) {
		return true
	}
	// The oldest wait for this time or a later one, so that no move outwaits its successor.
	i := slices.IndexFunc(m.waits, func(w wait) bool { return !before(w.at, at) })
	if i < 0 {
		i, m.waits = len(m.waits), append(m.waits, wait{at, now + guestWait + m.lag()})
		m.ask, m.asks = at, m.asks+1
	}
	if now < m.waits[i].until {
		m.wake = min(m.wake, m.waits[i].until)
		return false
	}
	for _, c := range m.clocks {
		c.silent = c.silent || c.behind(at)
	}
	return true
}

func (m *marshal) lag() (longest time.Duration) {
	for _, c := range m.clocks {
		if c.racing && !c.silent {
			longest = max(longest, c.lag)
		}
	}
	return min(longest, guestWait)
}

// mayPass is the replica's question before it acknowledges an event or writes a timer.
func (m *marshal) mayPass(now time.Duration, at consensus.Time) bool {
	return m.passed(now, at) && (len(m.held) == 0 || !before(m.held[0].at, at))
}

func (m *marshal) hold(move heldMove) error {
	count, place := 0, 0
	for i, other := range m.held {
		if other.seat == move.seat {
			count++
		}
		if !before(move.at, other.at) {
			place = i + 1
		}
	}
	if count >= maxHeld {
		return errors.New("too many moves at once; wait a moment")
	}
	m.held = slices.Insert(m.held, place, move)
	return nil
}

// release returns the held moves that the pages and this peer's own clock have passed.
func (m *marshal) release(now time.Duration, own consensus.Time) (free []heldMove) {
	m.wake = idle
	m.waits = slices.DeleteFunc(m.waits, func(w wait) bool { return now > w.until+maxGuestLag })
	for len(m.held) > 0 {
		move := m.held[0]
		// A clock stands still while an epoch closes, so this wait is bounded too.
		if early := before(own, move.at) && now < move.since+guestWait; early {
			m.wake = min(m.wake, now+time.Millisecond)
			break
		}
		if !m.passed(now, move.at) {
			break
		}
		free, m.held = append(free, move), m.held[1:]
	}
	// The later moves start their waits now, not one after another.
	for _, move := range m.held {
		m.passed(now, move.at)
	}
	return free
}
