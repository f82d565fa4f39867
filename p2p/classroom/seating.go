package classroom

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"lanset/engine"
)

var (
	errNobody   = errors.New("no pupil is here yet")
	errUnderWay = errors.New("games are under way: wait for them, or end them first")
	errNoGame   = errors.New("no game is under way")
)

// place seats a pupil at the first table with a free seat, or at a new one.
func (r *roll) place(e *entry) *group {
	r.urgent = true
	for _, g := range r.Tables {
		if r.hasSeat(g) && len(r.at(g)) > 0 && g.admits() {
			e.Table = g.Serial
			return g
		}
	}
	return r.open(0, e)
}

// hasSeat reports whether one is free. A pupil who is away keeps theirs.
func (r *roll) hasSeat(g *group) bool {
	return len(r.members(g)) < r.Size
}

func (g *group) admits() bool {
	if g.Closed || g.Ended {
		return false
	}
	// In Tactical a latecomer would have no hand.
	rules, err := engine.DecodeRules(g.Rules)
	return err == nil && (rules.Mode != engine.Tactical || !g.begun() || g.finished())
}

// open makes a table for pupils who have none, under number if that is free.
func (r *roll) open(number int, pupils ...*entry) *group {
	taken := func(g *group) bool { return g.Number == number }
	if number == 0 || slices.ContainsFunc(r.Tables, taken) {
		for number = 1; slices.ContainsFunc(r.Tables, taken); number++ {
			continue
		}
	}
	r.Serial++
	g := &group{Serial: r.Serial, Number: number, Rules: r.Rules, Opener: pupils[0].Key}
	for _, e := range pupils {
		e.Table = g.Serial
	}
	r.Tables = append(r.Tables, g)
	slices.SortFunc(r.Tables, func(a, b *group) int { return a.Number - b.Number })
	return g
}

// unseat takes a pupil from their table, which retires with its last pupil.
func (r *roll) unseat(e *entry) {
	g := r.table(e)
	e.Table, e.Seat, e.addr, e.game, e.waitsOn = 0, engine.NoSeat, "", 0, nil
	if g == nil {
		return
	}
	if rest := r.members(g); g.Opener == e.Key && len(rest) > 0 {
		g.Opener = rest[0].Key // in case the table is not open yet
	}
	if !slices.ContainsFunc(r.Pupils, func(m *entry) bool { return m.Table == g.Serial }) {
		r.retire(g)
	}
}

func (r *roll) retire(g *group) {
	r.Tables = slices.DeleteFunc(r.Tables, func(other *group) bool { return other == g })
	if !g.begun() {
		return
	}
	if r.Retired = append(r.Retired, g); len(r.Retired) > maxRetired {
		for _, o := range (&roll{Retired: r.Retired[:1]}).outcomes() {
			if e := r.pupil(o.pupil); e != nil {
				e.Past = e.Past.plus(o.tally)
			}
		}
		r.Retired = r.Retired[1:]
	}
}

// move seats a pupil at another table, which is opened if there is none of that number.
func (r *roll) move(name string, number int) error {
	e, err := r.listed(name)
	if err != nil {
		return err
	}
	g := first(r.Tables, func(g *group) bool { return g.Number == number })
	switch {
	case number < 1 || number > maxPupils:
		return fmt.Errorf("tables are numbered from 1 to %d, not %d", maxPupils, number)
	case !r.present(e):
		return fmt.Errorf("%s is not here: move them once they are back", e.Name)
	case g != nil && g.Serial == e.Table:
		return fmt.Errorf("%s is at table %d already", e.Name, number)
	case g != nil && len(r.members(g)) >= MaxSize:
		return fmt.Errorf("table %d is full: it seats %d at most", number, MaxSize)
	case g != nil && len(r.members(g)) == 0:
		r.clear(g)
		g = nil
	case g != nil && (!g.admits() || len(r.at(g)) == 0):
		return fmt.Errorf("table %d cannot take a latecomer now: move them between games", number)
	}
	if r.unseat(e); g == nil {
		r.open(number, e)
	} else {
		e.Table = g.Serial
	}
	return nil
}

// carryOn has a paused table play on without those whom it waits for. Number 0 means every such table.
func (r *roll) carryOn(number int) error {
	paused := r.tables(func(g *group) bool { return (number == 0 || g.Number == number) && len(r.awaited(g)) > 0 })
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

// clear empties a table. Pupils who are away get another once they are heard.
func (r *roll) clear(g *group) {
	for _, e := range r.pupils(func(e *entry) bool { return e.Table == g.Serial }) {
		r.unseat(e)
	}
}

// renew moves a table's pupils to a fresh one, which has the present rules.
func (r *roll) renew(g *group) *group {
	pupils := r.at(g)
	r.clear(g)
	return r.open(g.Number, pupils...)
}

// tables lists those that pass, of the ones with a pupil who can be heard. A table
// that is out of reach may be playing on, so nothing is done to it.
func (r *roll) tables(keep func(*group) bool) []*group {
	return slices.DeleteFunc(slices.Clone(r.Tables), func(g *group) bool { return len(r.at(g)) == 0 || !keep(g) })
}

func (g *group) waiting() bool { return !g.begun() && !g.Go }
func (g *group) playing() bool { return !g.waiting() && !g.finished() && !g.Ended }

// start starts every table. While some still play it starts only latecomers', so
// that a fast table does not get more games than the rest.
func (r *roll) start() error {
	busy := len(r.tables((*group).playing)) > 0
	if !busy {
		for _, g := range r.tables(func(g *group) bool { return !g.waiting() || !bytes.Equal(g.Rules, r.Rules) }) {
			r.renew(g)
		}
	}
	waiting := r.tables((*group).waiting)
	switch {
	case len(waiting) == 0 && busy:
		return errUnderWay
	case len(waiting) == 0:
		return errNobody
	}
	for _, g := range waiting {
		r.findPartner(g, waiting)
		g.Go = true
	}
	return nil
}

// findPartner brings a pupil who would sit alone one from a table that can spare
// one. Failing that, the pupil's own program adds a bot.
func (r *roll) findPartner(g *group, waiting []*group) {
	if len(r.at(g)) > 1 || g.Closed || !r.hasSeat(g) {
		return
	}
	for _, other := range slices.Backward(waiting) {
		if pupils := r.at(other); len(pupils) > 2 && pupils[len(pupils)-1].Key != other.Opener {
			mover := pupils[len(pupils)-1]
			r.unseat(mover)
			mover.Table = g.Serial
			return
		}
	}
}

// end stops every game as it stands.
func (r *roll) end() error {
	playing := r.tables((*group).playing)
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
func (r *roll) reseat() error {
	pupils := r.pupils(r.present)
	switch {
	case len(pupils) == 0:
		return errNobody
	case len(r.tables((*group).playing)) > 0:
		return errUnderWay
	}
	for _, g := range r.tables(func(*group) bool { return true }) {
		r.clear(g)
	}
	totals := r.totals()
	slices.SortStableFunc(pupils, func(a, b *entry) int { return totals[b.Serial].Score - totals[a.Serial].Score })
	for count := (len(pupils) + r.Size - 1) / r.Size; count > 0; count-- {
		size := (len(pupils) + count - 1) / count
		r.open(0, pupils[:size]...)
		pupils = pupils[size:]
	}
	return nil
}

// setRules applies to the tables that wait, and to every later game.
func (r *roll) setRules(rules engine.Rules, size int) error {
	if size < 2 || size > MaxSize {
		return fmt.Errorf("a table seats 2 to %d pupils, not %d", MaxSize, size)
	}
	rules.Players = size
	if err := rules.Check(); err != nil {
		return err
	}
	// The teacher starts the tables, and turns chat on and off in mid-game.
	r.NoChat, rules.NoChat, rules.Players = rules.NoChat, false, 0
	r.Size, r.Rules = size, rules.Encode()
	for _, g := range r.tables(func(g *group) bool { return g.waiting() && !bytes.Equal(g.Rules, r.Rules) }) {
		r.renew(g)
	}
	return nil
}

// rules are those that setRules was given.
func (r *roll) rules() engine.Rules {
	rules, _ := engine.DecodeRules(r.Rules) // checked when set or loaded
	rules.NoChat = r.NoChat
	return rules
}
