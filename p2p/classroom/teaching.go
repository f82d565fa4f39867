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
func (l *lesson) start() error {
	busy := len(l.heard((*group).playing)) > 0
	// Whoever is away is left behind, and so gets no mark for a game that they miss.
	stale := func(g *group) bool {
		changed := !bytes.Equal(g.Rules, l.Rules) || len(l.at(g)) < len(l.members(g))
		return g.waiting() && changed || !g.waiting() && !busy
	}
	for _, g := range l.heard(stale) {
		l.renew(g, l.at(g))
	}
	waiting := l.heard((*group).waiting)
	switch {
	case len(waiting) == 0 && busy:
		return errUnderWay
	case len(waiting) == 0:
		return errNobody
	}
	for _, g := range waiting {
		l.findPartner(g, waiting)
		g.Go = true
	}
	l.Paused = false
	return nil
}

// findPartner brings a pupil who would sit alone one from a table that can spare
// one. Failing that, the pupil's peer adds a bot.
func (l *lesson) findPartner(g *group, waiting []*group) {
	if len(l.at(g)) > 1 || g.Closed {
		return
	}
	for _, other := range slices.Backward(waiting) {
		if pupils := those(l.at(other), func(e *entry) bool { return e.Key != other.Opener }); len(pupils) > 1 {
			mover := pupils[len(pupils)-1]
			l.unseat(mover)
			mover.Table = g.Serial
			return
		}
	}
}

// end stops every game as it stands.
func (l *lesson) end() error {
	playing := l.heard((*group).playing)
	if len(playing) == 0 {
		return errNoGame
	}
	for _, g := range playing {
		g.Ended = true
	}
	l.Paused = false
	return nil
}

// reseat puts the highest scores at table 1, the next at table 2 and so on, at
// tables that differ in size by one at most.
func (l *lesson) reseat() error {
	pupils := those(l.Pupils, l.present)
	switch {
	case len(pupils) == 0:
		return errNobody
	case len(l.heard((*group).playing)) > 0:
		return errUnderWay
	}
	for _, g := range l.heard(func(*group) bool { return true }) {
		l.clear(g)
	}
	_, totals := l.marks()
	slices.SortStableFunc(pupils, func(a, b *entry) int { return totals[b].Score - totals[a].Score })
	for count := (len(pupils) + l.Size - 1) / l.Size; count > 0; count-- {
		size := (len(pupils) + count - 1) / count
		l.open(1, pupils[:size]...)
		pupils = pupils[size:]
	}
	return nil
}

// setRules applies to the tables that wait, and to every later game.
func (l *lesson) setRules(rules engine.Rules, size int) error {
	if size < 2 || size > class.MaxSize {
		return fmt.Errorf("a table seats 2 to %d pupils, not %d", class.MaxSize, size)
	}
	rules.Players, rules.Class = size, true
	if err := rules.Check(); err != nil {
		return err
	}
	// The teacher starts the tables, and turns chat on and off in mid-game.
	l.NoChat, rules.NoChat, rules.Players = rules.NoChat, false, 0
	l.Size, l.Rules = size, rules.Encode()
	for _, g := range l.heard(func(g *group) bool { return g.waiting() && !bytes.Equal(g.Rules, l.Rules) }) {
		l.renew(g, l.at(g))
	}
	return nil
}

// move seats a pupil at another table, which is opened if there is none of that number.
func (l *lesson) move(e *entry, number int) error {
	g := l.numbered(number)
	switch {
	case number < 1 || number > class.MaxPupils:
		return fmt.Errorf("tables are numbered from 1 to %d, not %d", class.MaxPupils, number)
	case !l.present(e):
		return fmt.Errorf("%s is not here: move them once they are back", e.Name)
	case g == nil:
	case g.Serial == e.Table:
		return fmt.Errorf("%s is at table %d already", e.Name, number)
	case len(l.members(g)) >= class.MaxSize:
		return fmt.Errorf("table %d is full: it seats %d at most", number, class.MaxSize)
	case len(l.members(g)) == 0:
		l.clear(g)
		g = nil
	case !g.admits() || len(l.at(g)) == 0:
		return fmt.Errorf("table %d cannot take a latecomer now: move them between games", number)
	}
	if l.unseat(e); g == nil {
		l.open(number, e)
	} else {
		e.Table = g.Serial
	}
	return nil
}

// carryOn has a paused table play on without those whom it waits for. Number 0 means every such table.
func (l *lesson) carryOn(number int) error {
	paused := l.heard(func(g *group) bool { return (number == 0 || g.Number == number) && len(l.awaited(g)) > 0 })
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
func (l *lesson) merge(from, to *entry) error {
	kept, dropped := to, from
	switch {
	case from == to:
		return errors.New("name two different pupils")
	case l.present(from) && l.present(to):
		return fmt.Errorf("%s and %s are both playing, so they are two people: remove one, or wait until it is away",
			from.Name, to.Name)
	case l.present(from):
		kept, dropped = from, to
	}
	l.unseat(dropped)
	kept.Name, kept.Past = to.Name, kept.Past.Plus(dropped.Past)
	for _, g := range l.all() {
		for i := range g.Seats {
			if g.Seats[i].Pupil == dropped.Serial {
				g.Seats[i].Pupil = kept.Serial
			}
		}
	}
	l.drop(dropped)
	return nil
}
