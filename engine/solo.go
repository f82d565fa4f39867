package engine

// solo is Classic for one, where mistakes are penalties to be worked off at the
// end instead of lost points.
type solo struct{ classic }

func (s *solo) plan(mv move) (effect, error) {
	return s.judge(mv, Why(mv.Cards), func() {
		m := s.m
		// Cards that are due count as dealt, so a slow deal changes no score.
		lastCards := m.round.board.count()+m.undealt() <= boardSize
		s.take(mv)
		if t := &m.seats[mv.Seat].tally; lastCards && t.penalties > 0 {
			t.penalties--
			m.notice(mv.Seat, "That set removes a penalty.")
		}
	}), nil
}

func (s *solo) punish(seat int) { s.m.seats[seat].tally.penalties++ }

func (s *solo) agreeNone() {
	if s.m.undealt() > 0 && (!s.m.rules.Forgiving || len(s.lying()) > 0) {
		s.punish(0)
		s.m.notice(0, "Asking for more cards costs a penalty.")
	}
	s.classic.agreeNone()
}
