package engine

import (
	"time"

	"lanset/engine/game"
	"lanset/engine/seats"
)

// Limits on a table. Those on text are in runes.
const (
	MaxSeats = 32  // bots included
	MaxChat  = 200 // at four bytes each, a move still fits one packet
	maxNote  = 60
)

// seat is a player's part in Set. Who they are is the roster's business.
type seat struct {
	*seats.Player
	bot       Level
	note      string
	inBrowser bool // its whole peer is played from a browser

	handicap           time.Duration
	team               int
	gentle, sittingOut bool

	active     time.Duration // in play: its latest move
	alertness  alertness
	waitUntil  time.Duration // in play
	delayed    *delayed      // or nil
	lapsed     bool          // its call ran out, and is not yet paid for
	hints      int           // a gentle seat's own
	busyUntil  time.Duration
	chatDebt   time.Duration // when all that it has said is paid for
	mutedUntil time.Duration

	votes     [ballots]bool
	kickers   []int // the seats that want this one out
	kickUntil time.Duration

	hand  hand  // of this round
	tally tally // of this game
}

// alertness is how far a player who does nothing in Tactical has come.
type alertness uint8

const (
	awake alertness = iota
	warned
	skipped // at once, at every turn
)

func (s *seat) present() bool { return s.Status() == game.Present }

// taken reports whether the seat's player is here, or only away.
func (s *seat) taken() bool { return s.Status() <= game.Away }

func (s *seat) plays() bool     { return s.taken() && !s.sittingOut }
func (s *seat) busy() bool      { return s.busyUntil != 0 && !s.sittingOut }
func (s *seat) hosted() bool    { return s.Kind == seats.Bot }
func (s *seat) guest() bool     { return s.Kind == seats.Guest }
func (s *seat) yetToDeal() bool { return s.plays() && !s.tally.dealt }
func (s *seat) removable() bool { return s.hosted() && !s.Removed() }
func (s *seat) kickable() bool  { return !s.hosted() && s.Status() != game.Out }

// seating is the seats, by index.
type seating []*seat

// at returns nil if there is no such seat.
func (all seating) at(i int) *seat {
	if i < 0 || i >= len(all) {
		return nil
	}
	return all[i]
}

func (all seating) count(match func(*seat) bool) (n int) {
	for _, s := range all {
		if match(s) {
			n++
		}
	}
	return n
}

// players lists those who have a part in the game.
func (all seating) players() seating { return filter(all, (*seat).played) }

func (all seating) anyBusy() bool { return all.count((*seat).busy) > 0 }

// leftOf finds the next matching seat round the table, which may be from itself.
func (all seating) leftOf(from int, match func(*seat) bool) int {
	for step := 1; step <= len(all); step++ {
		if i := (from + step) % len(all); match(all[i]) {
			return i
		}
	}
	return NoSeat
}

func (all seating) expireWaits(c *clock) {
	for _, s := range all {
		s.waitUntil = choose(s.waitUntil > c.play, s.waitUntil, 0)
		s.mutedUntil = choose(s.mutedUntil > c.now, s.mutedUntil, 0)
		s.busyUntil = choose(s.busyUntil > c.now, s.busyUntil, 0)
	}
}

// idle reports whether a player has done nothing in a running game for the idle time.
func (t *table) idle(s *seat) bool { return t.clock.play >= s.active+t.rules.IdleTime }
