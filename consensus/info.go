package consensus

import (
	"crypto/ed25519"
	"time"

	"lanset/engine/game"
)

// Key is a peer's Ed25519 public key, made for one table.
type Key [ed25519.PublicKeySize]byte

// ID names a table.
type ID [32]byte

// Time is Lamport time within an epoch: the race on the author's screen, and
// how long it had been there.
type Time struct {
	Race int
	Tick time.Duration
}

// Info describes a replica at one moment.
type Info struct {
	ID    ID
	Name  string // the table's: untrusted text
	Self  int    // this peer's number, or -1
	Peers []PeerInfo
	// Protocol is the table's version of the protocol, or 0 until a joiner knows it.
	Protocol int

	Epoch uint64
	Step  int      // final events and epoch changes applied
	Hash  [32]byte // of the public state at Step
	Time  Time

	CaughtUp bool // has heard from the table, and is not behind it
	Frozen   bool // the epoch is closing
	// Waiting lists the missing voters while the table has no majority.
	Waiting []int
	// NeedsKey means that there is a majority, and that Waiting lists the peers
	// without whom the sealed deck cannot be opened. To carry on gives up the deck.
	NeedsKey bool
	// Trouble says why this peer is not playing, if it is for its own link.
	Trouble Trouble
	// Resending counts our moves that missed the table and wait to be sent again.
	Resending int
	// Unfinal lists the first few events that are held but not yet final.
	Unfinal []Unfinal
	// Sealed counts the finished games that a transcript can prove. It has nothing
	// to do with a sealed deck.
	Sealed int

	// DealStage names the work behind a slow deal, DealDone of DealTotal done.
	DealStage           string
	DealDone, DealTotal int

	// Stalled is why this peer has stopped acknowledging, such as a full disk.
	// It goes on by itself once that is mended.
	Stalled error
	// Halted is why this peer has stopped for good, such as a state-hash mismatch.
	Halted error
	// Gone is true once this peer has left and nobody needs it.
	Gone bool
}

// Trouble is a state of this peer's own link. It is empty while all is well.
type Trouble string

// In each of these the peer comes back by itself.
const (
	NoLink     Trouble = "no-link"     // no other machine can be heard
	Returning  Trouble = "returning"   // the table marked us away, and we are asking to come back
	SittingOut Trouble = "sitting-out" // we were sent away for an offence, and must wait
)

// PeerInfo is one member of the roster.
type PeerInfo struct {
	game.Peer
	Key       Key
	Voter     bool
	CarriesOn bool          // agrees to play on without the missing voters
	Silent    time.Duration // how long it has not been heard; 0 unless that is worrying
	RoundTrip time.Duration // 0 until measured
	Time      Time          // of its latest event in this epoch
}

// Unfinal is an event on its way to being final.
type Unfinal struct {
	Peer     int
	Time     Time
	Label    string // "move", "timer", or a step of a deal such as "reveal"
	WaitsFor []int
}

// Step is one final change, as a transcript tells it.
type Step struct {
	Table  ID
	Number int
	Hash   [32]byte
	Epoch  uint64
	Label  string // as in Unfinal, or "epoch" for the start of one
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
}

// Summary is what a sound transcript proves.
type Summary struct {
	ID        ID
	Name      string
	Saved     time.Time
	Keeper    int // the peer that saved it, or -1 for a spectator
	KeeperKey Key
	Steps     int
	Epochs    int
	Protocol  int // the table's version of the protocol
	Finished  int // games played to their end
}
