package classroom

import (
	"slices"
	"time"

	"lanset/consensus"
	"lanset/engine"
)

// roll is all that the room knows: who is in the class, who sits where, and the
// scores. It does no I/O. Its exported fields are the saved file.
type roll struct {
	Size      int      `json:"size"`
	Rules     []byte   `json:"rules"` // for tables opened from now on
	NoChat    bool     `json:"no_chat"`
	Dismissed bool     `json:"dismissed"`
	Serial    int      `json:"serial"` // the last one given to a table or a pupil
	Pupils    []*entry `json:"pupils"`
	Tables    []*group `json:"tables"`
	Retired   []*group `json:"retired"` // tables that everyone has left, kept for their games

	now time.Time
	// urgent marks a change that the pupils could not tell a restarted room again:
	// who sits where, and what the teacher has said.
	urgent bool
	// arrivals holds when each program that may be a pupil coming back was first heard.
	arrivals map[consensus.Key]time.Time
}

// entry is one pupil.
type entry struct {
	Serial  int           `json:"serial"`
	Key     consensus.Key `json:"key"`   // made for one run of the pupil's program
	Pass    consensus.Key `json:"pass"`  // kept in the pupil's data folder across runs
	Asked   string        `json:"asked"` // the name asked for
	Name    string        `json:"name"`
	Left    bool          `json:"left"`
	Removed bool          `json:"removed"` // by the teacher; such a pupil has also Left
	Past    tally         `json:"past"`    // version 1 kept only the sum of earlier tables
	Table   int           `json:"table"`   // a serial, or 0
	Seat    int           `json:"seat"`    // there, or engine.NoSeat until seated

	heard         time.Time
	seq           uint64
	addr          string // empty unless seated just now
	game          int    // the latest that the pupil has seen begin
	waitsOn       []int  // the seats for which the pupil's table is paused
	lacksPassword bool
	upload        *upload
}

// group is one table.
type group struct {
	Serial  int           `json:"serial"`
	Number  int           `json:"number"`
	Rules   []byte        `json:"rules"`
	Opener  consensus.Key `json:"opener"`
	ID      consensus.ID  `json:"id"`
	Go      bool          `json:"go"`       // the teacher has said start
	Ended   bool          `json:"ended"`    // the teacher has said stop
	CarryOn bool          `json:"carry_on"` // the teacher has said to stop waiting
	Closed  bool          `json:"closed"`   // a pupil could not play here, so send no more
	Seats   []holder      `json:"seats"`    // every seat that a pupil has had
	Games   []scoresheet  `json:"games"`    // those that have begun, by number
}

// holder says whose a seat is.
type holder struct {
	Seat  int           `json:"seat"`
	Pupil int           `json:"pupil"` // a serial
	Key   consensus.Key `json:"key"`   // that signs for the seat at the table
}

func (r *roll) present(e *entry) bool { return !e.Left && r.now.Sub(e.heard) < awayAfter }

// first returns the first item that passes, or nil.
func first[T entry | group](list []*T, pass func(*T) bool) *T {
	if i := slices.IndexFunc(list, pass); i >= 0 {
		return list[i]
	}
	return nil
}

func (r *roll) find(key consensus.Key) *entry {
	return first(r.Pupils, func(e *entry) bool { return e.Key == key })
}

func (r *roll) pupil(serial int) *entry {
	return first(r.Pupils, func(e *entry) bool { return e.Serial == serial })
}

func (r *roll) table(e *entry) *group {
	return first(r.Tables, func(g *group) bool { return g.Serial == e.Table })
}

func (r *roll) pupils(keep func(*entry) bool) []*entry {
	return slices.DeleteFunc(slices.Clone(r.Pupils), func(e *entry) bool { return !keep(e) })
}

// at lists the pupils of a table who can be heard.
func (r *roll) at(g *group) []*entry {
	return r.pupils(func(e *entry) bool { return e.Table == g.Serial && r.present(e) })
}

// members lists the pupils of a table, those who are away included.
func (r *roll) members(g *group) []*entry {
	return r.pupils(func(e *entry) bool { return e.Table == g.Serial && !e.Left })
}

// hear takes in a pupil's report. It returns false if the roll is full.
func (r *roll) hear(key consensus.Key, rep report) bool {
	e := r.find(key)
	if e == nil {
		if rep.Bye {
			return true
		}
		var full bool
		if e, full = r.admit(key, rep); e == nil {
			return !full
		}
	}
	if rep.Seq <= e.seq || e.Left {
		return true
	}
	e.seq, e.heard, e.addr, e.waitsOn, e.lacksPassword = rep.Seq, r.now, "", nil, rep.NoPassword

	if g := r.table(e); g != nil && g.Serial == rep.Serial {
		if rep.Ready {
			r.hearTable(g, e, rep)
		}
		if rep.Failed {
			g.Closed = true
			r.unseat(e)
			if g.Go && !g.begun() && !rep.Bye {
				r.place(e).Go = true // the teacher's word goes with the pupil
			}
		}
	}
	if rep.Bye {
		e.Left = true
	} else if e.Table == 0 && !r.Dismissed {
		r.place(e)
	}
	return true
}

// hearTable takes in what a seated pupil says of their table.
func (r *roll) hearTable(g *group, e *entry, rep report) {
	r.urgent = r.urgent || e.Seat != rep.Seat
	e.Seat, e.addr, e.waitsOn, g.ID = rep.Seat, rep.Addr, rep.Waiting, rep.ID
	// Nobody gets two seats from one key, or a seat that another has told of.
	if !slices.ContainsFunc(g.Seats, func(h holder) bool { return h.Seat == rep.Seat || h.Key == rep.Key }) {
		g.Seats = append(g.Seats, holder{Seat: rep.Seat, Pupil: e.Serial, Key: rep.Key})
	}
	here := r.at(g)
	if !slices.ContainsFunc(here, func(m *entry) bool { return len(m.waitsOn) > 0 }) {
		g.CarryOn = false
	}
	if rep.Game == nil {
		return
	}
	// No transcript could correct a rematch that was made up, so most must have seen it.
	e.game = rep.Game.Number
	witnesses := slices.DeleteFunc(slices.Clone(here), func(m *entry) bool { return m.game < e.game })
	if e.game == 1 || 2*len(witnesses) > len(here) {
		g.record(*rep.Game)
	}
}

// awaited lists the pupils for whom a table is paused.
func (r *roll) awaited(g *group) (pupils []*entry) {
	if g.finished() {
		return nil
	}
	seated := slices.DeleteFunc(r.at(g), func(e *entry) bool { return e.addr == "" })
	// One who is cut off waits too, while the rest play on.
	if len(seated) == 0 || slices.ContainsFunc(seated, func(e *entry) bool { return len(e.waitsOn) == 0 }) {
		return nil
	}
	for _, h := range g.Seats {
		missed := slices.ContainsFunc(seated, func(e *entry) bool { return slices.Contains(e.waitsOn, h.Seat) })
		if e := r.pupil(h.Pupil); missed && e != nil && !slices.Contains(pupils, e) {
			pupils = append(pupils, e)
		}
	}
	return pupils
}

// orderFor says where a pupil should be.
func (r *roll) orderFor(e *entry) order {
	o := order{Dismissed: r.Dismissed, NoChat: r.NoChat, Name: e.Name, Removed: e.Removed}
	if e.upload != nil {
		o.Fetch = &e.upload.fetch
	}
	g := r.table(e)
	if g == nil {
		return o
	}
	o.Serial, o.Number, o.Rules, o.ID = g.Serial, g.Number, g.Rules, g.ID
	o.Open, o.End, o.CarryOn = g.Opener == e.Key, g.Ended && !g.finished(), g.CarryOn
	o.HasSeat = e.Seat != engine.NoSeat

	members := r.at(g)
	seated := slices.DeleteFunc(slices.Clone(members), func(m *entry) bool { return m.addr == "" })
	if e.addr == "" {
		for _, m := range seated[:min(len(seated), maxAddrs)] {
			o.Addrs = append(o.Addrs, m.addr)
		}
	}
	// One pupil starts the table, once all have sat down.
	o.Start = g.Go && !g.Ended && !g.begun() && len(seated) == len(members) && len(seated) > 0 && seated[0] == e
	return o
}
