package classroom

import (
	"cmp"
	"slices"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/class"
)

// maxRetired bounds the tables kept for their games. Older ones are summed.
const maxRetired = 1024

// seating says who sits where, and keeps each table's record. It does no I/O, and
// its exported fields are saved.
type seating struct {
	register
	Size    int      `json:"size"`
	Rules   []byte   `json:"rules"` // for tables opened from now on
	Tables  []*group `json:"tables"`
	Retired []*group `json:"retired"` // tables that everyone has left, kept for their games
}

// group is one table.
type group struct {
	record
	Opener  consensus.Key `json:"opener"`
	ID      consensus.ID  `json:"id"`
	Go      bool          `json:"go"`       // the teacher has said start
	Ended   bool          `json:"ended"`    // the teacher has said stop
	CarryOn bool          `json:"carry_on"` // the teacher has said to stop waiting
	Closed  bool          `json:"closed"`   // a pupil could not play here, so send no more
}

func (g *group) waiting() bool { return !g.begun() && !g.Go }
func (g *group) playing() bool { return !g.waiting() && !g.finished() && !g.Ended }

func (g *group) admits() bool {
	if g.Closed || g.Ended || len(g.Seats) >= maxPlayers-class.MaxSize {
		return false
	}
	// In Tactical a latecomer would have no hand.
	return decodeRules(g.Rules).Mode != engine.Tactical || !g.begun() || g.finished()
}

// decodeRules reads rules that were checked when they were set or loaded.
func decodeRules(data []byte) engine.Rules {
	rules, _ := engine.DecodeRules(data)
	return rules
}

func (s *seating) table(e *entry) *group {
	return first(s.Tables, func(g *group) bool { return g.Serial == e.Table })
}

func (s *seating) numbered(number int) *group {
	return first(s.Tables, func(g *group) bool { return g.Number == number })
}

// all lists every table, open or retired, in the order of opening.
func (s *seating) all() []*group {
	tables := slices.Concat(s.Retired, s.Tables)
	slices.SortFunc(tables, func(a, b *group) int { return a.Serial - b.Serial })
	return tables
}

// members lists the pupils of a table, those who are away included.
func (s *seating) members(g *group) []*entry {
	return those(s.Pupils, func(e *entry) bool { return e.Table == g.Serial && !e.Left })
}

// at lists the pupils of a table who can be heard.
func (s *seating) at(g *group) []*entry { return those(s.members(g), s.present) }

// seated lists those of them who have sat down.
func (s *seating) seated(g *group) []*entry {
	return those(s.at(g), func(e *entry) bool { return e.sees.Ready })
}

// heard lists the tables that pass, of the ones with a pupil who can be heard. A
// table that is out of reach may be playing on, so nothing is done to it.
func (s *seating) heard(pass func(*group) bool) []*group {
	return those(s.Tables, func(g *group) bool { return len(s.at(g)) > 0 && pass(g) })
}

// hasRoom reports whether a seat is free. A pupil who is away keeps theirs.
func (s *seating) hasRoom(g *group) bool { return len(s.members(g)) < s.Size }

// place seats a pupil at the first table with a free seat, or at a new one.
func (s *seating) place(e *entry) *group {
	s.urgent = true
	g := first(s.Tables, func(g *group) bool { return s.hasRoom(g) && len(s.at(g)) > 0 && g.admits() })
	if g == nil {
		return s.open(1, e)
	}
	e.Table = g.Serial
	return g
}

// open makes a table for pupils who have none, under the first free number from that one on.
func (s *seating) open(number int, pupils ...*entry) *group {
	for s.numbered(number) != nil {
		number++
	}
	// A table that a pupil's own machine opens can begin without the teacher's.
	opener := cmp.Or(first(pupils, func(e *entry) bool { return !e.Browser }), pupils[0])
	s.Serial++
	g := &group{record: record{Serial: s.Serial, Number: number, Rules: s.Rules}, Opener: opener.Key}
	for _, e := range pupils {
		e.Table = g.Serial
	}
	s.Tables = append(s.Tables, g)
	slices.SortFunc(s.Tables, func(a, b *group) int { return a.Number - b.Number })
	return g
}

// unseat takes a pupil from their table, which retires with its last pupil.
func (s *seating) unseat(e *entry) {
	g := s.table(e)
	e.Table, e.Seat, e.sees = 0, seats.NoSeat, tableReport{}
	if g == nil {
		return
	}
	if rest := s.members(g); g.Opener == e.Key && len(rest) > 0 {
		g.Opener = rest[0].Key // in case the table is not open yet
	}
	if !slices.ContainsFunc(s.Pupils, func(m *entry) bool { return m.Table == g.Serial }) {
		s.retire(g)
	}
}

func (s *seating) retire(g *group) {
	s.Tables = those(s.Tables, func(other *group) bool { return other != g })
	if !g.begun() {
		return
	}
	if s.Retired = append(s.Retired, g); len(s.Retired) > maxRetired {
		for _, m := range s.Retired[0].marks() {
			if e := first(s.Pupils, func(e *entry) bool { return e.Serial == m.Pupil }); e != nil {
				e.Past = e.Past.Plus(m.Tally)
			}
		}
		s.Retired = s.Retired[1:]
	}
}

// clear empties a table. Pupils who are away get another once they are heard.
func (s *seating) clear(g *group) {
	for _, e := range those(s.Pupils, func(e *entry) bool { return e.Table == g.Serial }) {
		s.unseat(e)
	}
}

// renew moves some of a table's pupils to a fresh one, which has the present rules.
func (s *seating) renew(g *group, pupils []*entry) *group {
	s.clear(g)
	return s.open(g.Number, pupils...)
}

// hearTable takes in how a pupil's peer sees their table, and seats one who has none.
func (s *seating) hearTable(e *entry, seen tableReport, seat int) {
	e.sees = tableReport{}
	switch g := s.table(e); {
	case g == nil || g.Serial != seen.Serial:
	case seen.Failed:
		g.Closed = true
		if s.unseat(e); g.Go && !g.begun() && s.present(e) {
			s.place(e).Go = true // the teacher's word goes with the pupil
		}
	case seen.Ready:
		if seat != seats.NoSeat {
			s.urgent = s.urgent || e.Seat != seat
			e.Seat, e.sees = seat, seen
			g.hold(holder{Seat: seat, Pupil: e.Serial, Key: seen.Key}, e.Browser)
		}
		s.hearGame(g, seen, e.Browser)
	}
	if e.Table == 0 && s.present(e) {
		s.place(e)
	}
}

// hold gives a pupil a seat, unless another has told of it. Only the room's own peer serves several.
func (g *group) hold(h holder, trusted bool) {
	if !slices.ContainsFunc(g.Seats, func(old holder) bool { return old.Seat == h.Seat || old.Key == h.Key && !trusted }) {
		g.Seats = append(g.Seats, h)
	}
}

func (s *seating) hearGame(g *group, seen tableReport, trusted bool) {
	here := s.at(g)
	if !slices.ContainsFunc(here, func(e *entry) bool { return e.sees.Paused }) {
		g.CarryOn = false
	}
	// One who is cut off still has the ID from before the others carried on.
	if !seen.Paused || g.ID == (consensus.ID{}) {
		g.ID = seen.ID
	}
	if seen.Game == nil {
		return
	}
	// No transcript could correct a rematch that was made up, so most must have seen it.
	witnesses := those(here, func(e *entry) bool { return e.sees.Game != nil && e.sees.Game.Number >= seen.Game.Number })
	if trusted || seen.Game.Number == 1 || 2*len(witnesses) > len(here) {
		g.note(*seen.Game)
	}
}

// awaited lists the pupils for whom a table is paused.
func (s *seating) awaited(g *group) []*entry {
	seated := s.seated(g)
	// One who is cut off waits too, while the rest play on.
	if g.finished() || slices.ContainsFunc(seated, func(e *entry) bool { return !e.sees.Paused }) {
		return nil
	}
	return those(s.Pupils, func(missing *entry) bool {
		return slices.ContainsFunc(g.Seats, func(h holder) bool {
			lacks := func(e *entry) bool { return slices.Contains(e.sees.Waiting, h.Seat) }
			return h.Pupil == missing.Serial && slices.ContainsFunc(seated, lacks)
		})
	})
}

// orders says what is to be done at a table, by any of its peers.
func (s *seating) orders(g *group) tableOrder {
	here, awaited := s.at(g), s.awaited(g)
	o := tableOrder{
		Serial: g.Serial, Number: g.Number, Rules: g.Rules, ID: g.ID,
		Start: g.Go && !g.Ended, Expect: len(here), End: g.Ended && !g.finished(),
	}
	// The pupils in browsers have one vote between them, so most of a table may be here and yet be paused.
	mostAreHere := 2*len(here) > len(s.members(g)) && !slices.ContainsFunc(awaited, s.present)
	o.CarryOn = g.CarryOn || len(awaited) > 0 && mostAreHere
	for _, e := range here {
		switch {
		case !e.sees.Ready && e.Seat != seats.NoSeat:
			o.Returning = e.Name
		case e.sees.Ready && len(o.Addrs) < maxAddrs && !slices.Contains(o.Addrs, e.sees.Addr):
			o.Addrs = append(o.Addrs, e.sees.Addr)
		}
	}
	return o
}
