package driver

import (
	"slices"

	"lanset/consensus"
	"lanset/engine/seats"
)

// A page is one browser that this peer serves. It plays a guest's seat, or watches.

// GuestIntent says that an Intent comes from a page. With no Step, the rest of the Intent
// is what that page asks for.
type GuestIntent struct {
	Page int // the caller's number for it, never used twice
	Step GuestStep
	// At is the page's own reaction clock, for a move and for Passed. A move
	// with none is stamped as it arrives.
	At consensus.Time

	// For Sit. The place that is locked by Secret's SHA-256 is taken back, or else a
	// new one is taken under Name. Commit then locks it.
	Name           string
	Secret, Commit [32]byte
	As             seats.Arrival
	// Timed says that the page has a reaction clock, and answers Snapshot.Ask.
	Timed bool
}

// GuestStep is something that a page does, other than a move.
type GuestStep uint8

// The steps. A page begins with one of the first three, and ends with one of the last two.
const (
	Watch GuestStep = iota + 1
	Sit
	SitKnown // the caller knows who this is, and always gives them the same Commit and no Secret
	Passed   // its clock has reached At, and it has sent every move before that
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
	Waiting           // for a seat, or for a vouch
	Seated
	Spent    // its Commit already locks a place, so it should show the next secret
	Unknown  // its secret opens no place, and it gave no name
	Moved    // another device has taken the seat
	Removed  // it was voted out
	Namesake // it is Unsure, and an absent player has its name
	Denied   // nobody vouched for it
	Closed   // the table lets no new guests in
)

// Guest is one page's part of a Snapshot.
type Guest struct {
	Page     int
	Standing Standing
	Why      string // what a Waiting page waits for, if it may take long
	Name     string // as the table has it
	Locked   bool   // its Commit locks a seat, or a place in the queue
	New      bool   // it came as a new player
	Asked    bool   // it has yet to answer Snapshot.Ask
	// Version changes with all that the page shows, clocks aside.
	Version uint64
}

// pageView is what one page may see.
type pageView[V, A any] struct {
	view     V
	pending  []A
	refusals recent[string]
}

// Serving says where this peer serves the page, or why it cannot.
type Serving struct {
	Addr    string // IP:PORT, or empty
	Problem string
}

// ForPage returns the snapshot as a page may see it. ok is false until the
// table has heard of that page.
func (s Snapshot[V, A, N]) ForPage(page int) (_ Snapshot[V, A, N], g Guest, ok bool) {
	i := slices.IndexFunc(s.Guests, func(g Guest) bool { return g.Page == page })
	if i < 0 {
		return Snapshot[V, A, N]{}, g, false
	}
	if v, ok := s.views[page]; ok {
		s.View, s.Pending = v.view, v.pending
		s.Refusals, s.RefusalCount = v.refusals.latest()
	}
	g, s.Guests, s.views, s.Outcome, s.Addr, s.Saved, s.Warning = s.Guests[i], nil, nil, nil, "", "", ""
	s.Name, s.Why, s.Watching, s.Queued = g.Name, g.Why, g.Standing != Seated, g.Why != ""
	return s, g, true
}
