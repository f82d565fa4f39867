package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/engine/game"
)

const (
	// MaxSeats is how many can play at once, bots included.
	MaxSeats = 32
	// maxSeatsEver also counts those who left, whose seats are kept for them.
	maxSeatsEver = 256
)

// peer is one machine at the table.
type peer struct {
	number           int
	name             string
	status           game.Status
	seated, expelled bool
}

// seat is one player.
type seat struct {
	index     int
	name      string
	peer      *peer
	bot       Level
	hosted    bool // a bot that sits beside its peer's own seat
	removed   bool // a hosted bot that was sent away; the next bot takes its place
	note      string
	handicap  time.Duration
	wins      int
	guest     *guest // or nil
	inBrowser bool   // its whole peer is played from a browser
	serves    string // where its peer serves the page for guests

	active     time.Duration // in play: its latest move
	alertness  alertness
	waitUntil  time.Duration // in play
	chatDebt   time.Duration // when all that it has said is paid for
	mutedUntil time.Duration

	votes     [ballots]bool
	kickers   []int // the seats that want this one out
	kickUntil time.Duration

	tally    tally // of this game
	hand     hand  // of this round
	standing standing
}

// alertness is how far a player who does nothing in Tactical has come.
type alertness uint8

const (
	awake alertness = iota
	warned
	skipped // at once, at every turn
)

func (s *seat) status() game.Status {
	switch {
	case s.removed:
		return game.Left
	case s.guest != nil:
		return max(s.guest.status, min(s.peer.status, game.Away)) // it may yet move to another peer
	}
	return s.peer.status
}

// putOut expels a guest alone, and anyone else with their peer.
func (s *seat) putOut() {
	if s.guest != nil {
		s.guest.status = game.Out
	} else {
		s.peer.status, s.peer.expelled = game.Out, true
	}
}

func (s *seat) present() bool { return s.status() == game.Present }

// taken reports whether the seat's player is here, or only away.
func (s *seat) taken() bool { return s.status() <= game.Away }

func (s *seat) yetToDeal() bool { return s.taken() && !s.tally.dealt }
func (s *seat) removable() bool { return s.hosted && !s.removed }
func (s *seat) kickable() bool  { return !s.hosted && s.status() != game.Out }

// seating is who is at the table.
type seating struct {
	clock *clock
	news  *newsLog
	game  *gameState
	rules *Rules
	peers []*peer
	all   []*seat
}

// at returns nil if there is no such seat.
func (t *seating) at(i int) *seat {
	if i < 0 || i >= len(t.all) {
		return nil
	}
	return t.all[i]
}

func (t *seating) count(match func(*seat) bool) (n int) {
	for _, s := range t.all {
		if match(s) {
			n++
		}
	}
	return n
}

// leftOf finds the next matching seat round the table, which may be from itself.
func (t *seating) leftOf(from int, match func(*seat) bool) int {
	for step := 1; step <= len(t.all); step++ {
		if i := (from + step) % len(t.all); match(t.all[i]) {
			return i
		}
	}
	return NoSeat
}

func (t *seating) idle(s *seat) bool {
	return t.game.stage == running && t.clock.play >= s.active+t.rules.IdleTime
}

// add seats a player. A bot takes the place of one that was removed.
func (t *seating) add(s *seat) {
	s.name, s.active, s.tally.played = t.uniqueName(s.name, s), t.clock.play, t.game.stage == running
	s.index = slices.IndexFunc(t.all, func(old *seat) bool { return old.removed && s.hosted })
	if s.index < 0 {
		s.index, t.all = len(t.all), append(t.all, nil)
	}
	t.all[s.index] = s
	t.news.notice(s, s.name+" joined.")
}

// uniqueName numbers a clean name if another seat has it, in any letter case.
func (t *seating) uniqueName(name string, own *seat) string {
	if looks(name) == "" {
		name = "player"
	}
	unique := name
	hasIt := func(s *seat) bool { return s != own && !s.removed && strings.EqualFold(looks(s.name), looks(unique)) }
	for n := 2; slices.ContainsFunc(t.all, hasIt); n++ {
		suffix := fmt.Sprintf(" (%d)", n)
		unique = Clean(name, MaxName-len(suffix)) + suffix
	}
	return unique
}

func (t *seating) expireWaits() {
	for _, s := range t.all {
		if s.waitUntil <= t.clock.play {
			s.waitUntil = 0
		}
		if s.mutedUntil <= t.clock.now {
			s.mutedUntil = 0
		}
	}
}
