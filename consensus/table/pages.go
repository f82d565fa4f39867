package table

import (
	"slices"

	"lanset/consensus"
	"lanset/engine"
)

// A page is one browser that this peer serves. It plays a guest's seat, or watches.

// GuestIntent says that an Intent comes from a page. With no Step, the Intent's
// Action is that page's move.
type GuestIntent struct {
	Page int // the caller's number for it, never used twice
	Step GuestStep
	// At is the page's own reaction clock, for a move and for Passed. A move
	// with none is stamped as it arrives.
	At consensus.Time

	// For Sit. The seat that is locked by Secret's SHA-256 is taken back, or else a
	// new one is taken under Name. Commit then locks it.
	Name           string
	Secret, Commit [32]byte
	// Timed, for Sit and SitHere, says that the page has a reaction clock and
	// answers Snapshot.Ask.
	Timed bool
}

// GuestStep is something that a page does, other than a move.
type GuestStep uint8

// The steps. A page begins with one of the first three, and ends with Gone.
const (
	Watch   GuestStep = iota + 1
	Sit               // at a guest's seat
	SitHere           // at this peer's own seat, as a pupil's browser does
	Passed            // its clock has reached At, and it has sent every move before that
	Hidden
	Visible
	Leave // give up the seat
	Gone
)

// Standing is how far a page has come with its seat.
type Standing uint8

// The standings. Those after Seated are for good.
const (
	Watching Standing = iota
	Waiting           // for a seat
	Seated
	Spent   // its Commit already locks a seat, so it should show the next secret
	Unknown // its secret opens no seat, and it gave no name
	Moved   // another page has taken the seat
	Removed // it was voted out
)

// Guest is one page's part of a Snapshot.
type Guest struct {
	Page     int
	Standing Standing
	Why      string // what a Waiting page waits for, if it may take long
	Asked    bool   // it has yet to answer Snapshot.Ask
	// Version changes with all that the page shows, clocks aside.
	Version uint64

	own          bool
	view         engine.View
	pending      []engine.Action
	refusals     []string
	refusalCount int
}

// Serving says where this peer serves the page, or why it cannot.
type Serving struct {
	Addr    string // IP:PORT, or empty
	Problem string
}

// ForPage returns the snapshot as a page may see it. ok is false until the
// table has heard of that page.
func (s Snapshot) ForPage(page int) (_ Snapshot, _ Guest, ok bool) {
	i := slices.IndexFunc(s.Guests, func(g Guest) bool { return g.Page == page })
	if i < 0 {
		return Snapshot{}, Guest{}, false
	}
	g := s.Guests[i]
	s.Guests, s.Addr, s.Saved, s.Warning = nil, "", "", ""
	if !g.own {
		s.View, s.Pending, s.Refusals, s.RefusalCount = g.view, g.pending, g.refusals, g.refusalCount
		s.Watching, s.Queued = g.view.You == engine.NoSeat, g.Standing == Waiting && g.Why != ""
	}
	return s, g, true
}
