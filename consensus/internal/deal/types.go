// Package deal turns final events into cards that nobody could foresee or
// pick: by commit-reveal for face-up decks, and by a sealed deck for hidden
// hands.
package deal

import "lanset/engine/game"

// Epoch is a fixed roster.
type Epoch struct {
	Protocol int `json:",omitempty"`
	// Trimmed means that the last epoch's cut may have left out reveals.
	Trimmed bool `json:",omitempty"`

	Table  [32]byte // changes when a minority carries on alone; the deck in play stays
	Number uint64
	Peers  []Peer // by peer number
	Self   int    // this peer's number, or -1 for a spectator or a verifier
}

// Peer is one member of an Epoch.
type Peer struct {
	Key    [32]byte
	Status game.Status
	Voter  bool // an Away peer that is no voter is gone for good, as far as a key goes
}

// Outcome answers a request.
type Outcome struct {
	Faces []int // one for each draw, game.Hidden for a private one
	Lost  bool  // too few key holders remain; Faces is empty
}

// Fault names a peer whose own signed event proves that it cheats.
type Fault struct {
	Peer   int
	Reason string // follows the name, such as "revealed a false link"
}

// Progress describes a slow deal, for the screen.
type Progress struct {
	Stage       string // such as "shuffling"; empty if there is nothing to tell
	Done, Total int
}
