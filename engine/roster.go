package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/engine/game"
)

// Roster says who is at the table, and seats the newcomers while there is room.
func (m *Match) Roster(peers []game.Peer, at time.Duration) {
	m.advanceTo(at)
	for i, p := range peers {
		status := min(p.Status, game.Out)
		if i == len(m.seats.peers) {
			m.seats.peers = append(m.seats.peers, &peer{number: i, name: Clean(p.Name, MaxName), status: status})
		}
		if known := m.seats.peers[i]; known.status != status && known.status != game.Out {
			m.changeStatus(func() { known.status = status })
		}
	}
	m.seatNewcomers()
	m.settle()
}

// changeStatus makes a change, and follows it up for each seat whose status it moves.
func (m *Match) changeStatus(change func()) {
	was, held := each(m.seats.all, (*seat).status), m.round.heldUntil()
	change()
	for i, s := range m.seats.all {
		if s.status() == was[i] {
			continue
		}
		s.active, s.alertness, s.votes = m.clock.play, awake, [ballots]bool{}
		if m.round.caller() == i {
			m.round.endCall() // a lost link is not the player's fault
		}
		if !s.hosted {
			m.news.notice(s, s.name+[...]string{" is back.", " is away.", " left.", " is out."}[s.status()])
		}
	}
	if m.game.stage == running && m.round.heldUntil() > held {
		m.news.notice(nil, fmt.Sprintf("One player is left, so the round ends in %v unless another comes back.", returnWait))
	}
}

func (m *Match) seatNewcomers() {
	for _, p := range m.seats.peers {
		if !p.seated && p.status <= game.Away && m.Room() > 0 {
			p.seated = true
			m.seats.add(&seat{name: p.name, peer: p})
		}
	}
	m.startIfFull()
}

func (m *Match) startIfFull() {
	need := m.rules.Players
	if m.rules.Solo {
		need = 1
	}
	if m.game.stage == gathering && need > 0 && m.seats.count((*seat).taken) >= need {
		m.beginGame()
	}
}

// Seats lists the seats that a peer plays: its own first, then its bots and guests.
func (m *Match) Seats(peer int) (seats []int) {
	for i, s := range m.seats.all {
		switch {
		case s.peer.number != peer || s.removed:
		case s.hosted || s.guest != nil:
			seats = append(seats, i)
		default:
			seats = slices.Insert(seats, 0, i)
		}
	}
	return seats
}

// Room is how many more seats can be taken now.
func (m *Match) Room() int {
	if m.rules.Solo && len(m.seats.all) > 0 || m.rules.Mode == Tactical && m.game.stage == running {
		return 0
	}
	return max(0, min(m.next.seatLimit()-m.seats.count((*seat).taken), maxSeatsEver-len(m.seats.all)))
}

// Refusal says why Room is 0, in words for someone who wants to join.
func (m *Match) Refusal() error {
	switch {
	case m.Room() > 0:
		return nil
	case m.rules.Solo:
		return errors.New("the table is full: this is a game for one")
	case m.seats.count((*seat).taken) >= m.next.seatLimit():
		return fmt.Errorf("the table is full: all %d seats are taken", m.next.seatLimit())
	case len(m.seats.all) >= maxSeatsEver:
		return fmt.Errorf("the table is full: %d players have sat here, so open a new one", maxSeatsEver)
	}
	return ErrUnderWay
}

// ErrUnderWay is the Refusal of a table that will have room once its game is over.
var ErrUnderWay = errors.New("a game of Tactical is under way: watch it, or join when it is over")

// MayReturn reports whether a peer that left can have its seat back now. That is
// so even during a game of Tactical, which takes nobody new.
func (m *Match) MayReturn(peer int) bool {
	seats := m.Seats(peer)
	return m.rules.Version != 1 && len(seats) > 0 && m.refusesBack(m.seats.all[seats[0]]) == nil
}

func (m *Match) refusesBack(s *seat) error {
	full := !s.taken() && m.seats.count((*seat).taken) >= m.next.seatLimit()
	return cmp.Or(when(s.status() == game.Out, "you are out of this table"), when(full, "the table is full: every seat is taken"))
}

// Expelled lists the peers that were voted out.
func (m *Match) Expelled() (out []int) {
	for i, p := range m.seats.peers {
		if p.expelled {
			out = append(out, i)
		}
	}
	return out
}
