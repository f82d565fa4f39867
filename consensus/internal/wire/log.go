package wire

import (
	"cmp"
	"crypto/sha256"
	"math"
	"time"
)

// Genesis opens a table, and its hash is the table's ID. The opener signs it.
type Genesis struct {
	_          struct{} `cbor:",toarray"`
	Name       string
	Opener     Key
	OpenerName string
	Setup      []byte

	More GenesisMore `cbor:"-"`
}

// Time is Lamport time within an epoch.
type Time struct {
	_    struct{} `cbor:",toarray"`
	Race int
	Tick int64 // microseconds
}

// Event is one entry of its author's chain in one epoch.
type Event struct {
	_      struct{} `cbor:",toarray"`
	Epoch  uint64
	Author int
	Seq    int // from 1
	Prev   Hash
	Time   Time
	// The latest event by another that the author had acknowledged.
	CausePeer, CauseSeq int
	Deal                bool   // Body is for the dealer, not the game
	Body                []byte // empty for a timer
	Proof               []byte // of the private cards that a move plays

	More EventMore `cbor:"-"`
}

// Status is all that one peer has to say of an epoch. A greater Version
// replaces a lesser one, so it can be lost, repeated and relayed freely.
type Status struct {
	_       struct{} `cbor:",toarray"`
	Epoch   uint64
	Author  int
	Version uint64

	// Counts acknowledges that many events of each present peer, and so gives
	// the author's own last seq too. Digest covers the heads at those counts. In a
	// promise they acknowledge nothing, and say what the author would have in the cut.
	Counts []int
	Digest Hash
	// The author's final state.
	Step  int
	State Hash

	// The author's side of the Paxos that closes the epoch.
	Promised, Accepted uint64
	Value              []byte // hash of the value accepted

	// Carry agrees to go on without a majority, and Split signs one way to.
	Carry bool
	Split []byte

	More StatusMore `cbor:"-"`
}

// Head is the end of one author's chain.
type Head struct {
	_     struct{} `cbor:",toarray"`
	Count int
	Hash  Hash
}

// Value is a way to close an epoch. Its Time, Present and Retire are sent only for
// a split: otherwise they follow from the promises in More.
type Value struct {
	_     struct{} `cbor:",toarray"`
	Epoch uint64
	Cut   []Head // for each present peer
	// The proposer's final state, which the cut must lead through, and its clock.
	Step  int
	State Hash
	Time  Time

	Present  []int   // peers that stay or become present
	Retire   []int   // away peers that stop being voters
	Requests []Item  // signed, to join or leave
	Fork     []Item  // only in stored files
	Blames   []Blame // only in stored files
	// Split means that Present carry on as a new table, with no majority.
	Split bool

	More ValueMore `cbor:"-"`
}

// Decision is a Value with the signed statuses that chose it.
type Decision struct {
	_     struct{} `cbor:",toarray"`
	Value Item
	Votes []Item
}

// MemberRequest asks to be present in the next epoch, or to leave.
type MemberRequest struct {
	_     struct{} `cbor:",toarray"`
	Epoch uint64
	Key   Key
	Name  string
	Leave bool
}

// Signature ends a transcript. Its keeper signs it.
type Signature struct {
	_      struct{} `cbor:",toarray"`
	Keeper Key
	Saved  int64 // Unix seconds
	Digest Hash  // of every byte before it
}

func (*Genesis) kind() Kind       { return KindGenesis }
func (*Event) kind() Kind         { return KindEvent }
func (*Status) kind() Kind        { return KindStatus }
func (*Value) kind() Kind         { return KindValue }
func (*Decision) kind() Kind      { return KindDecision }
func (*MemberRequest) kind() Kind { return KindMemberRequest }
func (*Signature) kind() Kind     { return KindSignature }

func (g *Genesis) valid() bool {
	return len(g.Name) <= MaxName && len(g.OpenerName) <= MaxName && len(g.Setup) <= MaxBody
}

func (e *Event) valid() bool {
	fits := len(e.Body)+len(e.Proof) <= MaxBody
	return fits && natural(e.Author, e.Seq-1, e.CausePeer, e.CauseSeq) && e.Time.valid() && e.More.valid()
}

func (s *Status) valid() bool {
	return natural(s.Author, s.Step) && perPeer(s.Counts) && hashOrNone(s.Value) && hashOrNone(s.Split) &&
		s.Accepted <= s.Promised && (s.Accepted == 0) == (len(s.Value) == 0) && s.More.valid()
}

func (v *Value) valid() bool {
	for _, head := range v.Cut {
		if !natural(head.Count) {
			return false
		}
	}
	return natural(v.Step) && v.Time.valid() && perPeer(v.Present) && perPeer(v.Retire) &&
		len(v.Requests) <= 2*MaxActive && validBlames(v.Blames) && v.More.valid()
}

func (d *Decision) valid() bool      { return len(d.Votes) <= MaxActive }
func (w *MemberRequest) valid() bool { return len(w.Name) <= MaxName }
func (*Signature) valid() bool       { return true }

func (t Time) valid() bool { return natural(t.Race) && t.Tick >= 0 }

// Compare orders times by race, and then by tick.
func (t Time) Compare(u Time) int {
	return cmp.Or(cmp.Compare(t.Race, u.Race), cmp.Compare(t.Tick, u.Tick))
}

// Before reports whether t is earlier than u.
func (t Time) Before(u Time) bool { return t.Compare(u) < 0 }

// MaxElapsed keeps a lying clock from overflowing a Duration.
const MaxElapsed = 30 * 24 * time.Hour

// Elapsed is the tick as a Duration.
func (t Time) Elapsed() time.Duration {
	return time.Duration(min(t.Tick, MaxElapsed.Microseconds())) * time.Microsecond
}

// natural keeps numbers where they can index, and be added to, on any machine.
func natural(numbers ...int) bool {
	for _, n := range numbers {
		if n < 0 || n > math.MaxInt32/2 {
			return false
		}
	}
	return true
}

func perPeer(numbers []int) bool { return len(numbers) <= MaxActive && natural(numbers...) }
func hashOrNone(b []byte) bool   { return len(b) == 0 || len(b) == sha256.Size }
