package classroom

import (
	"fmt"
	"slices"
	"strings"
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
	Serial    int      `json:"serial"` // the last one given out
	Pupils    []*entry `json:"pupils"`
	Tables    []*group `json:"tables"`

	now time.Time
	// urgent marks a change that the pupils could not tell a restarted room again:
	// who sits where, and what the teacher has said.
	urgent bool
}

// entry is one pupil.
type entry struct {
	Key   consensus.Key `json:"key"`   // made for one run of the pupil's program
	Asked string        `json:"asked"` // the name asked for
	Name  string        `json:"name"`
	Left  bool          `json:"left"`
	Past  tally         `json:"past"`  // from earlier tables
	Table int           `json:"table"` // a serial, or 0
	Seat  int           `json:"seat"`  // there, or engine.NoSeat until seated

	heard time.Time
	seq   uint64
	addr  string // empty unless seated just now
}

// group is one table.
type group struct {
	Serial int           `json:"serial"`
	Number int           `json:"number"`
	Rules  []byte        `json:"rules"`
	Opener consensus.Key `json:"opener"`
	ID     consensus.ID  `json:"id"`
	Go     bool          `json:"go"`     // the teacher has said start
	Ended  bool          `json:"ended"`  // the teacher has said stop
	Closed bool          `json:"closed"` // a pupil could not play here, so send no more
	Games  []scoresheet  `json:"games"`  // those that have begun, by number
}

// tally sums a pupil's games.
type tally struct {
	Score     int    `json:"score"`
	Games     int    `json:"games"`
	Wins      int    `json:"wins"`
	FastestMS uint32 `json:"fastest_ms"`
}

func (r *roll) present(e *entry) bool { return !e.Left && r.now.Sub(e.heard) < awayAfter }

func (r *roll) find(key consensus.Key) *entry {
	if i := slices.IndexFunc(r.Pupils, func(e *entry) bool { return e.Key == key }); i >= 0 {
		return r.Pupils[i]
	}
	return nil
}

func (r *roll) table(e *entry) *group {
	if i := slices.IndexFunc(r.Tables, func(g *group) bool { return g.Serial == e.Table }); i >= 0 {
		return r.Tables[i]
	}
	return nil
}

// hear takes in a pupil's report. It returns false if the roll is full.
func (r *roll) hear(key consensus.Key, rep report) bool {
	e := r.find(key)
	if e == nil {
		if rep.Bye {
			return true
		}
		if e = r.enrol(key, rep.Name); e == nil {
			return false
		}
	}
	if rep.Seq <= e.seq || e.Left {
		return true
	}
	e.seq, e.heard, e.addr = rep.Seq, r.now, ""

	if g := r.table(e); g != nil && g.Serial == rep.Serial {
		if rep.Ready {
			r.urgent = r.urgent || e.Seat != rep.Seat
			e.Seat, e.addr, g.ID = rep.Seat, rep.Addr, rep.ID
			for _, standing := range rep.Games {
				g.record(standing)
			}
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

// enrol adds a pupil, or gives one who has restarted the program their line back.
func (r *roll) enrol(key consensus.Key, name string) *entry {
	namesakes := r.pupils(func(e *entry) bool { return strings.EqualFold(e.Asked, name) })
	// Among cloned machines many share a name, and then it says nothing of who is back.
	if len(namesakes) == 1 && !r.present(namesakes[0]) {
		e := namesakes[0]
		r.unseat(e)
		e.Key, e.Left, e.seq = key, false, 0
		return e
	}
	if len(r.Pupils) == maxPupils {
		r.Pupils = slices.DeleteFunc(r.Pupils, r.leftUnplayed)
	}
	if len(r.Pupils) >= maxPupils {
		return nil
	}
	e := &entry{Key: key, Asked: name, Name: name, Seat: engine.NoSeat}
	for n := 2; slices.ContainsFunc(r.Pupils, func(o *entry) bool { return strings.EqualFold(o.Name, e.Name) }); n++ {
		suffix := fmt.Sprint(" ", n)
		e.Name = engine.Clean(name, engine.MaxName-len(suffix)) + suffix
	}
	r.Pupils = append(r.Pupils, e)
	return e
}

// leftUnplayed is a pupil who left without having played.
func (r *roll) leftUnplayed(e *entry) bool { return e.Left && r.total(e) == tally{} }

func (r *roll) pupils(keep func(*entry) bool) []*entry {
	var kept []*entry
	for _, e := range r.Pupils {
		if keep(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

// at lists the pupils of a table who can be heard.
func (r *roll) at(g *group) []*entry {
	return r.pupils(func(e *entry) bool { return e.Table == g.Serial && r.present(e) })
}

func (g *group) record(standing scoresheet) {
	i, known := slices.BinarySearchFunc(g.Games, standing.Number, func(g scoresheet, n int) int { return g.Number - n })
	if !known {
		g.Games = slices.Insert(g.Games, i, standing)
	} else if old := g.Games[i]; !old.Over && (standing.Over || standing.Step > old.Step) {
		g.Games[i] = standing
	}
}

func (g *group) begun() bool    { return len(g.Games) > 0 }
func (g *group) finished() bool { return g.begun() && g.Games[len(g.Games)-1].Over }

// lacks is the first game whose result is not known.
func (g *group) lacks() int {
	for i, standing := range g.Games {
		if standing.Number != i+1 || !standing.Over {
			return i + 1
		}
	}
	return len(g.Games) + 1
}

// total counts a game under way too, which keeps the leaderboard live.
func (r *roll) total(e *entry) tally {
	sum, g := e.Past, r.table(e)
	if g == nil || e.Seat < 0 {
		return sum
	}
	for _, standing := range g.Games {
		if e.Seat >= len(standing.Seats) {
			continue
		}
		own := standing.Seats[e.Seat]
		sum.Score += own.Score
		if standing.Over {
			sum.Games++
		}
		if own.Won {
			sum.Wins++
		}
		if own.FastestMS > 0 && (sum.FastestMS == 0 || own.FastestMS < sum.FastestMS) {
			sum.FastestMS = own.FastestMS
		}
	}
	return sum
}

// orderFor says where a pupil should be.
func (r *roll) orderFor(e *entry) order {
	o := order{Dismissed: r.Dismissed, NoChat: r.NoChat, Name: e.Name}
	g := r.table(e)
	if g == nil {
		return o
	}
	o.Serial, o.Number, o.Rules, o.ID = g.Serial, g.Number, g.Rules, g.ID
	o.Open, o.End, o.Lacks = g.Opener == e.Key, g.Ended && !g.finished(), g.lacks()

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
