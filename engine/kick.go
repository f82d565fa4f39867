package engine

import (
	"errors"
	"fmt"
	"slices"

	"lanset/engine/game"
)

func (m *Match) kickable(s *seat) bool { return !s.hosted && m.status(s) != game.Out }

func (m *Match) planKick(mv move) (effect, error) {
	switch {
	case !m.hasSeat(mv.Target) || !m.kickable(m.seats[mv.Target]):
		return nil, errors.New("only a player at the table can be voted out; a bot is removed instead")
	case mv.Target == mv.Seat:
		return nil, errors.New("you cannot vote yourself out: leave instead")
	case slices.Contains(m.seats[mv.Target].kickers, mv.Seat):
		return nil, errVoted
	}
	return func() {
		target := m.seats[mv.Target]
		if len(target.kickers) == 0 {
			target.kickUntil = m.clock + motionStands
		}
		target.kickers = append(target.kickers, mv.Seat)
		m.notice(mv.Seat, fmt.Sprintf("%s votes to put %s out.", m.seats[mv.Seat].name, target.name))
	}, nil
}

func (m *Match) countKick(target int) Vote {
	present := m.countSeats(func(s *seat) bool { return !s.hosted && m.status(s) == game.Present })
	return Vote{Verb: DoKick, Target: target, For: len(m.seats[target].kickers), Voters: present, Need: present/2 + 1}
}

func (m *Match) countKicks() bool {
	for i, s := range m.seats {
		if s.kickUntil == 0 {
			continue
		}
		s.kickers = slices.DeleteFunc(s.kickers, func(i int) bool { return m.status(m.seats[i]) != game.Present })
		out := len(s.kickers) >= m.countKick(i).Need && m.kickable(s)
		if out || len(s.kickers) == 0 || m.clock >= s.kickUntil {
			s.kickers, s.kickUntil = nil, 0
		}
		if out {
			m.peers[s.peer].expelled = true
			m.setStatus(s.peer, game.Out)
			m.seatNewcomers()
			return true
		}
	}
	return false
}
