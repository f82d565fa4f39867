package classroom

import (
	"fmt"
	"slices"

	"lanset/consensus"
	"lanset/engine/seats"
	"lanset/internal/class"
)

// lesson is all that the room knows. It does no I/O.
type lesson struct {
	seating
	// What the teacher has said to the whole class.
	NoChat    bool `json:"no_chat"`
	Paused    bool `json:"paused"`
	Dismissed bool `json:"dismissed"`
}

// admit returns the entry of the program with a key, or says why it has none.
func (l *lesson) admit(key consensus.Key, a applicant, browser bool) (*entry, verdict) {
	e, v := l.find(key), admitted
	switch {
	case e != nil && e.Removed:
		return nil, removed
	case e != nil && e.Left:
		return nil, superseded
	case e != nil:
		return e, v
	case l.Dismissed && !a.Back:
		return nil, dismissed
	}
	if e, v = l.identify(key, a); v != admitted {
		return nil, v
	}
	if e != nil {
		l.welcomeBack(e, key, a.Pass, browser)
	} else if l.makeRoom() {
		e = l.add(a.Name)
	} else {
		return nil, full
	}
	l.atDoor = those(l.atDoor, func(c *caller) bool { return c.key != key })
	e.Key, e.Pass, e.Browser, e.Left, e.seq, e.heard = key, a.Pass, browser, false, 0, l.now
	l.urgent = true
	return e, v
}

// welcomeBack lets a pupil who returns keep their seat, if it can still be had.
func (l *lesson) welcomeBack(e *entry, key, pass consensus.Key, browser bool) {
	g := l.table(e)
	if g == nil {
		return
	}
	gaveItUp := e.Left && (len(l.members(g)) == 0 || !l.hasRoom(g))
	hosted := e.Browser && browser // by the same peer as before
	if hosted && g.Opener == e.Key {
		g.Opener = key
	}
	// A seat moves to another peer only if somebody at the table vouches for that.
	moves := e.Pass != pass && !hosted
	if e.Seat == seats.NoSeat && (!hosted || !g.admits()) || gaveItUp || moves && len(l.seated(g)) == 0 {
		l.unseat(e)
	} else if moves && slices.Contains(l.awaited(g), e) {
		g.CarryOn = true // the old device will not be back
	}
}

// makeRoom reports whether the register has a free line. A full one first forgets
// the pupils who left with no result.
func (l *lesson) makeRoom() bool {
	if len(l.Pupils) >= class.MaxPupils {
		_, totals := l.marks()
		for _, e := range those(l.Pupils, func(e *entry) bool { return e.Left && totals[e] == class.Tally{} }) {
			l.unseat(e)
			l.drop(e)
		}
	}
	return len(l.Pupils) < class.MaxPupils
}

// hear takes in the report of a pupil's own program.
func (l *lesson) hear(key consensus.Key, rep report) (*entry, verdict) {
	if rep.Bye && l.find(key) == nil {
		return nil, undecided
	}
	e, v := l.admit(key, rep.applicant, false)
	if e != nil && rep.Seq > e.seq {
		e.seq, e.heard, e.Left = rep.Seq, l.now, rep.Bye
		l.hearTable(e, rep.Table, rep.Seat)
	}
	return e, v
}

// do obeys the teacher.
func (l *lesson) do(c class.Command) error {
	l.urgent = true
	switch c.Do {
	case class.Start:
		return l.start()
	case class.End:
		return l.end()
	case class.Reseat:
		return l.reseat()
	case class.SetRules:
		return l.setRules(c.Rules, c.Size)
	case class.CarryOn:
		return l.carryOn(c.Table)
	case class.Rename, class.Move, class.Merge, class.Remove, class.Vouch:
		return l.manage(c)
	case class.Lock:
		l.Locked = c.On
	case class.Pause:
		l.Paused = c.On
	case class.Dismiss:
		l.Dismissed, l.Paused = true, false
	default:
		return fmt.Errorf("unknown action %.40q: do start, end, reseat, rules, lock, pause, carry-on, vouch, "+
			"rename, remove, merge, move, export, dismiss or leave", c.Do)
	}
	return nil
}

// manage obeys a command that names a pupil.
func (l *lesson) manage(c class.Command) error {
	unknown := func(name string) error {
		return fmt.Errorf("no pupil is called %.40q: use a name as the leaderboard shows it", name)
	}
	e, into := l.named(c.Pupil), l.named(c.Into)
	switch {
	case e == nil || e.Removed && c.Do != class.Vouch && c.Do != class.Merge:
		return unknown(c.Pupil)
	case c.Do == class.Vouch:
		return l.vouch(e, c.On)
	case c.Do == class.Rename:
		return l.rename(e, c.Name)
	case c.Do == class.Move:
		return l.move(e, c.Table)
	case c.Do == class.Remove:
		l.unseat(e)
		e.Left, e.Removed = true, true
		return nil
	case into == nil || into.Removed:
		return unknown(c.Into)
	}
	return l.merge(e, into)
}
