package ledger

import (
	"time"

	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// ID names a table.
type ID [32]byte

// Time is Lamport time within an epoch: the race on the author's screen, and
// how long it had been there.
type Time struct {
	Race int
	Tick time.Duration
}

// TimeOf converts a time as it is sent.
func TimeOf(t wire.Time) Time { return Time{Race: t.Race, Tick: t.Elapsed()} }

// PeerInfo is one member of the roster. The ledger fills in its first three fields.
type PeerInfo struct {
	game.Peer
	Key       wire.Key
	Voter     bool
	CarriesOn bool          // agrees to play on without the missing voters
	Silent    time.Duration // how long it has not been heard; 0 unless that is worrying
	RoundTrip time.Duration // 0 until measured
	Time      Time          // of its latest event in this epoch
}

// Step is one final change, as a transcript tells it.
type Step struct {
	Table  ID
	Number int
	Hash   [32]byte
	Epoch  uint64
	Label  string // "move", "timer", "remark", a step of a deal such as "reveal", or "epoch"
	At     time.Duration

	// These describe an event.
	Peer int // -1 for the start of an epoch
	Seq  int
	Time Time
	Body []byte // a move's
	// Link is the secret that a reveal shows. Commitment is the hash of its author's
	// next one, in a commit or a reveal.
	Link, Commitment []byte
	// CausePeer and CauseSeq name the latest event by another peer that the
	// author had acknowledged in this epoch. CauseSeq is 0 if there was none.
	CausePeer, CauseSeq int

	// Peers is the roster of this epoch.
	Peers []PeerInfo
	// Notes tell of cheats, re-rolls and tables that split.
	Notes []Note
}

// Note is something that the protocol has to say of a peer.
type Note struct {
	Peer int
	Text string // follows the peer's name
	// Quiet marks a plain fact that a bad link explains. It belongs in the record of the
	// game, and not on the players' screens.
	Quiet bool
}
