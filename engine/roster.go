package engine

import (
	"errors"
	"fmt"
	"time"

	"lanset/engine/game"
	"lanset/engine/seats"
)

// ErrUnderWay is the Refusal of a table that will have room once its game is over.
var ErrUnderWay = errors.New("a game of Tactical is under way: watch it, or join when it is over")

// Players is who is at the table. It is to read: Roster and Apply change it.
func (m *Match) Players() *seats.Roster { return m.roster }

// Roster says which peers are at the table, and seats the newcomers while there is room.
func (m *Match) Roster(peers []game.Peer, at time.Duration) {
	if !m.rules.legacy() {
		// An epoch may have ended because a caller's link was lost.
		for _, s := range m.seats {
			m.round.excuse(s)
		}
	}
	m.catchUp(at)
	m.roster.SetPeers(peers)
	m.seatNewcomers()
	m.settle()
}

// followRoster follows up what has happened to the players.
func (m *Match) followRoster() {
	changes := m.roster.TakeChanges()
	for _, change := range changes {
		var s *seat
		if change.Player != nil {
			s = m.seats.at(change.Player.Seat)
		}
		switch change.Event {
		case seats.Joined:
			s = &seat{Player: change.Player, active: m.clock.play}
			s.tally.played = m.rules.legacy() && m.game.stage == running
			if s.Seat == len(m.seats) {
				m.seats = append(m.seats, nil)
			}
			m.seats[s.Seat] = s
		case seats.Presence:
			if !s.Removed() {
				m.round.followStatus(s)
			}
		case seats.Moved:
			m.round.excuse(s)
		}
		if change.Text != "" {
			m.notice(s, change.Text)
		}
		if change.Event == seats.Presence && m.live() && m.round.heldUntil() == m.clock.play+returnWait {
			m.notice(nil, fmt.Sprintf("One player is left, so the round ends in %v unless another comes back.", returnWait))
		}
	}
	if len(changes) > 0 {
		m.book.Update()
	}
}

// seatNewcomers seats the queue while there is room, and starts a table that has filled.
func (m *Match) seatNewcomers() {
	for m.followRoster(); m.roster.Admit(); {
		m.followRoster()
	}
	need := choose(m.rules.Solo, 1, m.rules.Players)
	if m.game.stage == gathering && need > 0 && m.seats.count((*seat).plays) >= need && !m.seats.anyBusy() {
		m.beginGame()
	}
}

// Refusal says why the leaver of a seat, or with NoSeat a newcomer, cannot sit now. It is the
// roster's question: others ask the roster, which knows who would give way.
func (m *Match) Refusal(index int) error {
	back := m.seats.at(index)
	mayWatch := back != nil && back.sittingOut && m.seats.count((*seat).taken) < MaxSeats
	switch {
	case back == nil && m.rules.Solo && len(m.seats) > 0:
		return errors.New("the table is full: this is a game for one")
	case m.freeSeats() <= 0 && !mayWatch:
		return fmt.Errorf("%w: all %d seats are taken", seats.ErrFull, m.next.seatLimit())
	case back == nil && m.rules.tactical() && m.game.stage == running:
		return ErrUnderWay
	}
	return when(back == nil && m.seatsEverLeft() <= 0, "the table is full: too many have sat here, so open a new one")
}

// Keeps tells the roster whether a seat has a part in the game on show.
func (m *Match) Keeps(seat int) bool {
	s := m.seats[seat]
	return len(s.hand.cards) > 0 || s.hand.in || s.played() && (m.game.stage == ended || s.tally.sets+s.tally.wrong > 0)
}

func (m *Match) freeSeats() int {
	return min(m.next.seatLimit()-m.seats.count((*seat).plays), MaxSeats-m.seats.count((*seat).taken))
}

// Room is how many more peers may come in now: to a free seat, or to ask for an absent player's.
func (m *Match) Room() int {
	free := choose(m.Refusal(NoSeat) == nil, min(m.freeSeats(), m.seatsEverLeft()), 0)
	return free + choose(m.rules.Solo, 0, m.roster.Absent())
}

// MayReturn reports whether a peer that left can have its seat back now. That is
// so even during a game of Tactical, which takes nobody new.
func (m *Match) MayReturn(peer int) bool { return !m.rules.first() && m.roster.MayReturn(peer) }

// Expelled lists the peers that were voted out.
func (m *Match) Expelled() []int { return m.roster.Expelled() }

// planSeats judges a move that is the roster's.
func (m *Match) planSeats(peer int, mv seats.Move) (effect, error) {
	do, err := m.roster.Plan(peer, mv)
	return func() {
		do()
		m.followRoster()
	}, err
}

func planRename(m *Match, mv move) (effect, error) {
	s, old := mv.by, mv.by.Name
	rename, err := m.roster.PlanRename(s.Player, mv.Text)
	return func() {
		rename()
		s.speak(m.clock.now) // or names would be a way round the limit on chat
		m.book.Update()
		called := " now called " + s.Name + "."
		m.tell(s, News{Event: Renamed, Why: old, Text: old + " is" + called, ToSeat: "You are" + called})
	}, err
}

func (m *Match) addBot(peer int, level Level) {
	p := m.roster.AddBot(peer, string(level)+" bot")
	m.followRoster()
	m.seats[p.Seat].bot = level
	m.seatNewcomers()
}

func (m *Match) removeBot(bot *seat) {
	m.round.retire(&bot.hand) // its cards stay accounted for when another takes the seat
	m.roster.Remove(bot.Player)
	m.seatNewcomers()
}
