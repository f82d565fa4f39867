package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/engine/game"
)

const (
	// MaxSeats is how many can play at once, bots included.
	MaxSeats = 32
	// maxSeatsEver also counts those who left, whose seats are kept for them.
	maxSeatsEver = 256
)

type peer struct {
	name     string
	status   game.Status
	seated   bool
	expelled bool
}

type seat struct {
	name     string
	peer     int
	bot      Level
	hosted   bool // a bot that sits beside its peer's own seat
	removed  bool // a hosted bot that was sent away; the next bot takes its place
	note     string
	handicap time.Duration
	wins     int

	active     time.Duration // in play: its latest move
	waitUntil  time.Duration // in play
	chatDebt   time.Duration // when all that it has said is paid for
	mutedUntil time.Duration

	votes     [ballots]bool
	kickers   []int // the seats that want this one out
	kickUntil time.Duration

	tally tally // of this game
	hand  hand  // of this round
}

func (m *Match) hasSeat(i int) bool { return 0 <= i && i < len(m.seats) }

func (m *Match) status(s *seat) game.Status {
	if s.removed {
		return game.Left
	}
	return m.peers[s.peer].status
}

// sitting reports whether a seat is taken: its player is here, or only away.
func (m *Match) sitting(s *seat) bool { return m.status(s) <= game.Away }

func (m *Match) countSeats(match func(*seat) bool) int {
	n := 0
	for _, s := range m.seats {
		if match(s) {
			n++
		}
	}
	return n
}

// leftOf finds the next matching seat round the table, which may be from itself.
func (m *Match) leftOf(from int, match func(*seat) bool) int {
	for step := 1; step <= len(m.seats); step++ {
		if i := (from + step) % len(m.seats); match(m.seats[i]) {
			return i
		}
	}
	return NoSeat
}

// Seats lists the seats that a peer plays: its own first, then its bots.
func (m *Match) Seats(peer int) []int {
	var seats []int
	for i, s := range m.seats {
		switch {
		case s.peer != peer || s.removed:
		case s.hosted:
			seats = append(seats, i)
		default:
			seats = slices.Insert(seats, 0, i)
		}
	}
	return seats
}

// Roster says who is at the table, and seats the newcomers while there is room.
func (m *Match) Roster(peers []game.Peer, at time.Duration) {
	m.advanceTo(at)
	for i, p := range peers {
		status := min(p.Status, game.Out)
		if i == len(m.peers) {
			m.peers = append(m.peers, peer{name: Clean(p.Name, MaxName), status: status})
		}
		m.setStatus(i, status)
	}
	m.seatNewcomers()
	m.settle()
}

func (m *Match) setStatus(number int, status game.Status) {
	p := &m.peers[number]
	if p.status == status || p.status == game.Out {
		return
	}
	p.status = status
	for _, i := range m.Seats(number) {
		s := m.seats[i]
		s.active, s.votes = m.now, [ballots]bool{}
		if m.caller() == i {
			m.endCall() // a lost link is not the player's fault
		}
		if !s.hosted {
			m.notice(i, s.name+[...]string{" is back.", " is away.", " left.", " is out."}[status])
		}
	}
}

func (m *Match) seatNewcomers() {
	for i := range m.peers {
		if p := &m.peers[i]; !p.seated && p.status <= game.Away && m.Room() > 0 {
			p.seated = true
			m.seatPlayer(len(m.seats), &seat{name: p.name, peer: i})
		}
	}
	m.startIfFull()
}

func (m *Match) seatPlayer(i int, s *seat) {
	s.name, s.active = m.uniqueName(s.name), m.now
	s.tally.played = m.stage == running
	if i == len(m.seats) {
		m.seats = append(m.seats, nil)
	}
	m.seats[i] = s
	m.notice(i, s.name+" joined.")
}

func (m *Match) startIfFull() {
	need := m.rules.Players
	if m.rules.Solo {
		need = 1
	}
	if m.stage == gathering && need > 0 && m.countSeats(m.sitting) >= need {
		m.beginGame()
	}
}

// Room is how many more seats can be taken now.
func (m *Match) Room() int {
	if m.rules.Solo && len(m.seats) > 0 || m.rules.Mode == Tactical && m.stage == running {
		return 0
	}
	return max(0, min(m.rules.seatLimit()-m.countSeats(m.sitting), maxSeatsEver-len(m.seats)))
}

// Refusal says why Room is 0, in words for someone who wants to join.
func (m *Match) Refusal() error {
	switch {
	case m.Room() > 0:
		return nil
	case m.rules.Solo:
		return errors.New("the table is full: this is a game for one")
	case m.countSeats(m.sitting) >= m.rules.seatLimit():
		return fmt.Errorf("the table is full: all %d seats are taken", m.rules.seatLimit())
	case len(m.seats) >= maxSeatsEver:
		return fmt.Errorf("the table is full: %d players have sat here, so open a new one", maxSeatsEver)
	}
	return errors.New("a game of Tactical is under way: watch it, or join when it is over")
}

// Expelled lists the peers that were voted out.
func (m *Match) Expelled() []int {
	var out []int
	for i, p := range m.peers {
		if p.expelled {
			out = append(out, i)
		}
	}
	return out
}
