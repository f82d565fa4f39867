// Package game is the contract between a game's rules and the consensus that
// runs them. It knows nothing of Set: any deterministic game with moves, a
// clock and a deck fits.
package game

import "time"

// Machine is one game's public state. Every peer holds one and feeds it the
// same calls in the same order, so it must be deterministic: no clock, no
// randomness, no map order. No input may make it panic.
//
// Times are on the game clock, which starts at zero with the table and stands
// still while the table is paused.
type Machine interface {
	// Roster opens each epoch. A peer's index is its number for life, so the
	// list only grows.
	Roster(peers []Peer, at time.Duration)
	// Apply plays one final move. An illegal move changes nothing.
	Apply(move Move)

	// Want reports the cards that are due. A request is never withdrawn: it
	// stays the same until Deal or Abandon answers it, while moves go on.
	Want() (Request, bool)
	// Deal answers Want with one face per draw, Hidden for a private one.
	Deal(faces []int, at time.Duration)
	// Abandon answers Want when a sealed deck's key is lost for good. No
	// further card of that deck can be dealt.
	Abandon(at time.Duration)

	// Race counts the changes that players race to react to, such as new
	// cards. Each one restarts every peer's reaction clock.
	Race() int
	// Deadline is when the state next changes with nobody moving. The peers
	// then apply an empty move, after which the deadline must be later or gone.
	Deadline() (at time.Duration, ok bool)

	// Room is how many more peers may join now.
	Room() int
	// Expelled lists the peers that the game has thrown out, such as by a vote.
	Expelled() []int
	// Finished counts the games played to their end at this table. Each one
	// closes an epoch, so that a transcript can prove it.
	Finished() int
	// Hash digests the public state. Transcripts store it, so it must not
	// change between releases.
	Hash() [32]byte
}

// Returner is a Machine that keeps a place for a peer that has left.
type Returner interface {
	// MayReturn reports whether that peer may come back now, even with no Room.
	MayReturn(peer int) bool
}

// Factory builds a table's Machine from the setup bytes that its opener chose.
type Factory func(setup []byte) (Machine, error)

// Status says whether a peer takes part.
type Status uint8

// A peer that is Away or has Left may come back. One that is Out may not.
const (
	Present Status = iota
	Away
	Left
	Out
)

// String returns "present", "away", "left" or "out".
func (s Status) String() string {
	return [...]string{"present", "away", "left", "out"}[min(s, Out)]
}

// Peer is one process at the table.
type Peer struct {
	Name   string // as its owner typed it: untrusted text, not unique
	Status Status
}

// Move is one final event.
type Move struct {
	Peer int
	Body []byte // untrusted; empty when only time passes
	// Race is the race that the author had on screen, and At is when that race
	// opened plus the author's reaction time. A move from an earlier race may
	// be stamped later than the move after it.
	Race   int
	At     time.Duration
	Opened []Opening // private cards that the author has proved to hold
}

// Opening is a privately dealt card, shown by its holder.
type Opening struct {
	Position int
	Face     int
}

// Request asks for cards. The game names places in a deck that it never sees.
type Request struct {
	Deck   int    // counts from 1; a new number is a freshly shuffled deck
	Size   int    // faces and positions run from 0 to Size-1
	Sealed bool   // the deck can deal in private; the same for all of a deck
	Seed   string // if set, a public seed orders the deck, as for a daily puzzle
	Draws  []Draw
	// Shuffle lists places in a sealed deck whose cards are shuffled among themselves,
	// and are undealt again, before the draws. All other cards stay as they are.
	Shuffle []int
	// Aside marks a throw of dice. One that is not Sealed leaves the deck in play alone.
	Aside bool
}

// Draw is one card of a Request. Drawing a private position again exposes it to
// Everyone, or passes it to another holder, without the help of its last holder.
type Draw struct {
	Position int
	Holder   int // the peer that alone may see it, or Everyone
}

const (
	// Everyone is the Holder of a card dealt face up.
	Everyone = -1
	// Hidden is the face, in public, of a card dealt in private.
	Hidden = -1
)

// Peek returns the face at a position of the current deck, if that card was
// dealt in private to this peer and has been opened for it.
type Peek func(position int) (face int, ok bool)
