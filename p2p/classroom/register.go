package classroom

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/seats"
	"lanset/internal/class"
)

const (
	// goneAfter is the silence after which a pupil's program counts as stopped, when
	// another turns up with the same pass.
	goneAfter = 5 * heartbeat / 2
	// reloadTime is how long a page may be gone before its pupil is away.
	reloadTime = 5 * time.Second / 4
)

// register says who is in the class. It does no I/O, and its exported fields are saved.
type register struct {
	Serial int      `json:"serial"` // the last one given to a pupil or a table
	Pupils []*entry `json:"pupils"`
	Locked bool     `json:"locked"`

	now    time.Time
	atDoor []*caller // the earliest first
	// urgent marks a change that the pupils could not tell a restarted room again:
	// who they are, who sits where, and what the teacher has said.
	urgent bool
}

// entry is one pupil.
type entry struct {
	Serial  int           `json:"serial"`
	Key     consensus.Key `json:"key"`  // made for one run of the pupil's program
	Pass    consensus.Key `json:"pass"` // kept by the pupil's device across runs
	Browser bool          `json:"browser"`
	Name    string        `json:"name"`
	Left    bool          `json:"left"`
	Removed bool          `json:"removed"` // by the teacher; such a pupil has also Left
	Past    class.Tally   `json:"past"`    // of games that have no scoresheet any more
	Table   int           `json:"table"`   // a serial, or 0
	Seat    int           `json:"seat"`    // the player's ID there, or seats.NoSeat until seated

	heard           time.Time
	seq             uint64
	sees            tableReport  // zero unless seated just now
	marks           driver.Class // as last told
	sent            []byte       // their last order, or nil if it is to be sent again
	wanted, settled offer
	checking        bool // a transcript of theirs
}

// hosted reports whether a pupil needs a peer of the room's.
func (e *entry) hosted() bool { return e.Browser && !e.Left }

// caller is a program that is not in the class yet.
type caller struct {
	key          consensus.Key
	since, heard time.Time
	asks         *entry // for this pupil's row
	answered, on bool   // by the teacher
}

// The verdicts.
var (
	admitted   = verdict{Standing: driver.Seated}
	undecided  = verdict{Standing: driver.Waiting}
	unvouched  = verdict{driver.Waiting, "waiting for the teacher to say that it is you"}
	denied     = verdict{driver.Denied, "the teacher did not give you that pupil's place"}
	namesake   = verdict{Standing: driver.Namesake}
	superseded = verdict{driver.Unknown, "this device has no place in the class any more: join again, with your name"}
	removed    = verdict{driver.Removed, "the teacher has taken you out of the class"}
	locked     = verdict{driver.Closed, "the teacher has locked the class"}
	full       = verdict{driver.Closed, fmt.Sprintf("the class is full: it holds %d pupils", class.MaxPupils)}
	dismissed  = verdict{driver.Closed, "the class has been dismissed"}
)

func (r *register) present(e *entry) bool {
	silence := r.now.Sub(e.heard)
	return !e.Left && (silence < reloadTime || silence < awayAfter && !e.Browser)
}

// first returns the first item that passes, or nil.
func first[T any](list []*T, pass func(*T) bool) *T {
	if i := slices.IndexFunc(list, pass); i >= 0 {
		return list[i]
	}
	return nil
}

// those returns the items that pass.
func those[T any](list []T, pass func(T) bool) (kept []T) {
	for _, item := range list {
		if pass(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (r *register) find(key consensus.Key) *entry {
	return first(r.Pupils, func(e *entry) bool { return e.Key == key })
}

func (r *register) named(name string) *entry {
	name = seats.Clean(name, seats.MaxName)
	if exact := first(r.Pupils, func(e *entry) bool { return e.Name == name }); exact != nil {
		return exact
	}
	return first(r.Pupils, func(e *entry) bool { return seats.Alike(e.Name, name) })
}

// identify says whose a program is that the room has not heard before. A name is
// never a key: a row is taken back with its pass, or on the teacher's word. For a
// newcomer who may come in, the verdict is admitted and there is no entry.
func (r *register) identify(key consensus.Key, a applicant) (*entry, verdict) {
	c, twin := r.knock(key), r.named(a.Name)
	holders := those(r.Pupils, func(e *entry) bool { return e.Pass == a.Pass })
	stopped := first(holders, func(e *entry) bool { return e.Left || e.Browser || r.now.Sub(e.heard) >= goneAfter })
	switch {
	case stopped != nil && stopped.Removed, stopped == nil && twin != nil && twin.Removed:
		return nil, removed
	case stopped != nil:
		return stopped, admitted
	case slices.ContainsFunc(holders, func(e *entry) bool { return !e.heard.After(c.since) }):
		return nil, undecided // it is a clone if the other is heard again
	case a.Back:
		return nil, superseded
	case c.on:
		return c.asks, admitted
	case c.answered:
		return nil, denied
	case twin != nil && a.As == seats.Reclaiming:
		c.asks = twin
		return nil, unvouched
	case twin != nil && a.As == seats.Unsure && !r.present(twin):
		return nil, namesake
	case r.Locked:
		return nil, locked
	}
	return nil, admitted
}

// knock notes that a program is at the door.
func (r *register) knock(key consensus.Key) *caller {
	r.atDoor = those(r.atDoor, func(c *caller) bool { return r.now.Sub(c.heard) <= awayAfter })
	c := first(r.atDoor, func(c *caller) bool { return c.key == key })
	if c == nil {
		c = &caller{key: key, since: r.now}
		if len(r.atDoor) < class.MaxPupils {
			r.atDoor = append(r.atDoor, c)
		}
	}
	c.heard = r.now
	return c
}

// askers lists the programs that wait for the teacher to give them a pupil's row.
func (r *register) askers(e *entry) []*caller {
	return those(r.atDoor, func(c *caller) bool {
		return c.asks == e && !c.answered && r.now.Sub(c.heard) < goneAfter
	})
}

func (r *register) add(name string) *entry {
	r.Serial++
	name = seats.Unique(name, func(name string) bool { return r.named(name) != nil })
	e := &entry{Serial: r.Serial, Name: name, Seat: seats.NoSeat}
	r.Pupils = append(r.Pupils, e)
	return e
}

func (r *register) drop(e *entry) {
	r.Pupils = those(r.Pupils, func(other *entry) bool { return other != e })
	r.atDoor = those(r.atDoor, func(c *caller) bool { return c.asks != e })
}

// vouch gives a row to the first who asks for it, or refuses all. It also undoes a removal.
func (r *register) vouch(e *entry, on bool) error {
	askers := r.askers(e)
	switch {
	case e.Removed && on:
		e.Removed = false
	case len(askers) == 0:
		return fmt.Errorf("nobody is asking to be %s", e.Name)
	case on && r.present(e):
		return fmt.Errorf("%s is still here on another device: close that one first", e.Name)
	}
	for i, c := range askers {
		c.answered, c.on = true, on && i == 0
	}
	return nil
}

func (r *register) rename(e *entry, text string) error {
	name, err := seats.Name(text)
	if err != nil {
		return errors.New("give the new name")
	}
	if other := r.named(name); other != nil && other != e {
		return fmt.Errorf("%q is taken: choose another name, or merge the two", other.Name)
	}
	e.Name = name
	return nil
}
