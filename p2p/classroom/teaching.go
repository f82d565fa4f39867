package classroom

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"lanset/engine"
	"lanset/internal/class"
)

var (
	errNobody   = errors.New("no pupil is here yet")
	errUnderWay = errors.New("games are under way: wait for them, or end them first")
	errNoGame   = errors.New("no game is under way")
)

// start starts every table. While some still play it starts only latecomers', so
// that a fast table does not get more games than the rest.
func (s *seating) start() error {
	busy := len(s.heard((*group).playing)) > 0
	// Whoever is away is left behind, and so gets no mark for a game that they miss.
	stale := func(g *group) bool {
		changed := !bytes.Equal(g.Rules, s.Rules) || len(s.at(g)) < len(s.members(g))
		return g.waiting() && changed || !g.waiting() && !busy
	}
	for _, g := range s.heard(stale) {
		s.renew(g, s.at(g))
	}
	waiting := s.heard((*group).waiting)
	switch {
	case len(waiting) == 0 && busy:
		return errUnderWay
	case len(waiting) == 0:
		return errNobody
	}
	for _, g := range waiting {
		s.findPartner(g, waiting)
		g.Go = true
	}
	return nil
}

// findPartner brings a pupil who would sit alone one from a table that can spare
// one. Failing that, the pupil's peer adds a bot.
func (s *seating) findPartner(g *group, waiting []*group) {
	if len(s.at(g)) > 1 || g.Closed {
		return
	}
	for _, other := range slices.Backward(waiting) {
		if pupils := those(s.at(other), func(e *entry) bool { return e.Key != other.Opener }); len(pupils) > 1 {
			mover := pupils[len(pupils)-1]
			s.unseat(mover)
			mover.Table = g.Serial
			return
		}
	}
}

// end stops every game as it stands.
func (s *seating) end() error {
	playing := s.heard((*group).playing)
	if len(playing) == 0 {
		return errNoGame
	}
	for _, g := range playing {
		g.Ended = true
	}
	return nil
}

// reseat puts the highest scores at table 1, the next at table 2 and so on, at
// tables that differ in size by one at most.
func (s *seating) reseat(totals map[int]class.Tally) error {
	pupils := those(s.Pupils, s.present)
	switch {
	case len(pupils) == 0:
		return errNobody
	case len(s.heard((*group).playing)) > 0:
		return errUnderWay
	}
	for _, g := range s.heard(func(*group) bool { return true }) {
		s.clear(g)
	}
	slices.SortStableFunc(pupils, func(a, b *entry) int { return totals[b.Serial].Score - totals[a.Serial].Score })
	for count := (len(pupils) + s.Size - 1) / s.Size; count > 0; count-- {
		size := (len(pupils) + count - 1) / count
		s.open(0, pupils[:size]...)
		pupils = pupils[size:]
	}
	return nil
}

// setRules applies to the tables that wait, and to every later game.
func (s *seating) setRules(rules engine.Rules, size int) error {
	if size < 2 || size > class.MaxSize {
		return fmt.Errorf("a table seats 2 to %d pupils, not %d", class.MaxSize, size)
	}
	rules.Players, rules.Class = size, true
	if err := rules.Check(); err != nil {
		return err
	}
	// The teacher starts the tables, and turns chat on and off in mid-game.
	rules.NoChat, rules.Players = false, 0
	s.Size, s.Rules = size, rules.Encode()
	for _, g := range s.heard(func(g *group) bool { return g.waiting() && !bytes.Equal(g.Rules, s.Rules) }) {
		s.renew(g, s.at(g))
	}
	return nil
}

// move seats a pupil at another table, which is opened if there is none of that number.
func (s *seating) move(e *entry, number int) error {
	g := first(s.Tables, func(g *group) bool { return g.Number == number })
	switch {
	case number < 1 || number > class.MaxPupils:
		return fmt.Errorf("tables are numbered from 1 to %d, not %d", class.MaxPupils, number)
	case !s.present(e):
		return fmt.Errorf("%s is not here: move them once they are back", e.Name)
	case g == nil:
	case g.Serial == e.Table:
		return fmt.Errorf("%s is at table %d already", e.Name, number)
	case len(s.members(g)) >= class.MaxSize:
		return fmt.Errorf("table %d is full: it seats %d at most", number, class.MaxSize)
	case len(s.members(g)) == 0:
		s.clear(g)
		g = nil
	case !g.admits() || len(s.at(g)) == 0:
		return fmt.Errorf("table %d cannot take a latecomer now: move them between games", number)
	}
	if s.unseat(e); g == nil {
		s.open(number, e)
	} else {
		e.Table = g.Serial
	}
	return nil
}

// carryOn has a paused table play on without those whom it waits for. Number 0 means every such table.
func (s *seating) carryOn(number int) error {
	paused := s.heard(func(g *group) bool { return (number == 0 || g.Number == number) && len(s.awaited(g)) > 0 })
	if len(paused) == 0 && number != 0 {
		return fmt.Errorf("table %d is not waiting for anyone", number)
	} else if len(paused) == 0 {
		return errors.New("no table is waiting for anyone")
	}
	for _, g := range paused {
		g.CarryOn = true
	}
	return nil
}

// merge makes two entries one pupil, under the second's name, with the games of both.
func (s *seating) merge(from, to *entry) error {
	kept, dropped := to, from
	switch present := s.present; {
	case from == to:
		return errors.New("name two different pupils")
	case present(from) && present(to):
		return fmt.Errorf("%s and %s are both playing, so they are two people: remove one, or wait until it is away",
			from.Name, to.Name)
	case present(from):
		kept, dropped = from, to
	}
	s.unseat(dropped)
	kept.Name, kept.Past = to.Name, kept.Past.Plus(dropped.Past)
	for _, g := range s.all() {
		for i := range g.Seats {
			if g.Seats[i].Pupil == dropped.Serial {
				g.Seats[i].Pupil = kept.Serial
			}
		}
	}
	s.drop(dropped)
	return nil
}
