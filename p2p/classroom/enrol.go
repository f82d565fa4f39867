package classroom

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/engine"
)

// goneAfter is the silence after which a pupil's program counts as stopped, when
// another turns up with the same pass or name.
const goneAfter = 5 * heartbeat / 2

// admit gives a program that is new to the room its entry. It returns nil while it
// cannot yet tell a pupil who is back from a clone or a namesake.
func (r *roll) admit(key consensus.Key, rep report) (e *entry, full bool) {
	candidates := r.pupils(func(e *entry) bool { return e.Pass == rep.Pass })
	// Among cloned machines many share a name, and then it says nothing of who is back.
	namesakes := r.pupils(func(e *entry) bool { return strings.EqualFold(e.Asked, rep.Name) })
	if len(candidates) == 0 && len(namesakes) == 1 {
		candidates = namesakes
	}
	if e := first(candidates, func(e *entry) bool { return e.Left || r.now.Sub(e.heard) >= goneAfter }); e != nil {
		r.welcomeBack(e, key, rep.Pass)
		return e, false
	}
	if since := r.arrived(key); slices.ContainsFunc(candidates, func(e *entry) bool { return !e.heard.After(since) }) {
		return nil, false
	}
	if len(r.Pupils) == maxPupils {
		r.forgetLeavers()
	}
	if len(r.Pupils) >= maxPupils {
		return nil, true
	}
	r.Serial++
	e = &entry{Serial: r.Serial, Key: key, Pass: rep.Pass, Asked: rep.Name, Name: rep.Name, Seat: engine.NoSeat}
	for n := 2; r.named(e.Name) != nil; n++ {
		suffix := fmt.Sprint(" ", n)
		e.Name = engine.Clean(rep.Name, engine.MaxName-len(suffix)) + suffix
	}
	r.Pupils = append(r.Pupils, e)
	return e, false
}

// forgetLeavers drops the pupils who left with no result, and so any table that was only theirs.
func (r *roll) forgetLeavers() {
	totals := r.totals()
	forgotten := func(e *entry) bool { return e.Left && totals[e.Serial] == tally{} }
	for _, e := range r.pupils(forgotten) {
		r.unseat(e)
	}
	r.Pupils = slices.DeleteFunc(r.Pupils, forgotten)
}

// arrived is when a key was first heard, of late.
func (r *roll) arrived(key consensus.Key) time.Time {
	maps.DeleteFunc(r.arrivals, func(_ consensus.Key, at time.Time) bool { return r.now.Sub(at) > awayAfter })
	if at, ok := r.arrivals[key]; ok {
		return at
	}
	if r.arrivals == nil {
		r.arrivals = map[consensus.Key]time.Time{}
	}
	if len(r.arrivals) < maxPupils {
		r.arrivals[key] = r.now
	}
	return r.now
}

// welcomeBack hands an entry to a new run of the pupil's program. The seat comes
// with it if the program has the same data folder, and the table is still there.
func (r *roll) welcomeBack(e *entry, key, pass consensus.Key) {
	if g := r.table(e); g != nil {
		gaveItUp := e.Left && (len(r.members(g)) == 0 || !r.hasSeat(g))
		if e.Pass != pass || e.Seat == engine.NoSeat || gaveItUp {
			r.unseat(e)
		}
	}
	e.Key, e.Pass, e.Left, e.Removed, e.seq, e.upload = key, pass, false, false, 0, nil
	r.urgent = true
}

func (r *roll) named(name string) *entry {
	return first(r.Pupils, func(e *entry) bool { return strings.EqualFold(e.Name, name) })
}

// listed finds a pupil whom the teacher has named.
func (r *roll) listed(name string) (*entry, error) {
	if e := r.named(engine.Clean(name, engine.MaxName)); e != nil && !e.Removed {
		return e, nil
	}
	return nil, fmt.Errorf("no pupil is called %.40q: use a name as the leaderboard shows it", name)
}

func (r *roll) rename(name, to string) error {
	e, err := r.listed(name)
	if err != nil {
		return err
	}
	if to = engine.Clean(to, engine.MaxName); to == "" {
		return errors.New("give the new name")
	}
	if other := r.named(to); other != nil && other != e {
		return fmt.Errorf("%q is taken: choose another name, or merge the two", other.Name)
	}
	e.Name = to
	return nil
}

// remove sends a pupil away. Their games are kept, so joining again undoes it.
func (r *roll) remove(name string) error {
	e, err := r.listed(name)
	if err == nil {
		r.unseat(e)
		e.Left, e.Removed = true, true
	}
	return err
}

// merge makes two entries one pupil, under the second's name, with the games of both.
func (r *roll) merge(name, into string) error {
	from, err := r.listed(name)
	if err != nil {
		return err
	}
	to, err := r.listed(into)
	switch {
	case err != nil:
		return err
	case from == to:
		return errors.New("name two different pupils")
	case r.present(from) && r.present(to):
		return fmt.Errorf("%s and %s are both playing, so they are two people: remove one, or wait until it is away", from.Name, to.Name)
	}
	kept, dropped := to, from
	if r.present(from) {
		kept, dropped = from, to
	}
	r.unseat(dropped)
	kept.Name, kept.Past = to.Name, kept.Past.plus(dropped.Past)
	for _, g := range slices.Concat(r.Tables, r.Retired) {
		for i := range g.Seats {
			if g.Seats[i].Pupil == dropped.Serial {
				g.Seats[i].Pupil = kept.Serial
			}
		}
	}
	r.Pupils = slices.DeleteFunc(r.Pupils, func(e *entry) bool { return e == dropped })
	return nil
}
