package wire

// Protocol 2 adds to some messages. The additions are a CBOR map that follows the
// message's array, and is left out when it is empty. So a message of protocol 1
// has the bytes that it always had.

// Protocol is the newest version of the protocol. A table keeps the version that
// its genesis names.
const Protocol = 2

// extended is a message that has additions.
type extended interface{ more() any }

// GenesisMore is what protocol 2 adds to a Genesis.
type GenesisMore struct {
	Protocol int `cbor:"1,keyasint,omitempty"` // 0 means 1
}

// EventMore is what protocol 2 adds to an Event.
type EventMore struct {
	// Origin, in a chain's first event, is as in a status.
	Origin []byte `cbor:"1,keyasint,omitempty"`
	// Late makes the event a remark on another, and no move.
	Late *Late `cbor:"2,keyasint,omitempty"`
}

// Late says that a move arrived long after the time that it bears.
type Late struct {
	_                 struct{} `cbor:",toarray"`
	Peer, Seq, Millis int
}

// StatusMore is what protocol 2 adds to a Status.
type StatusMore struct {
	// Origin is the start of the state hash with which the epoch began.
	Origin []byte `cbor:"1,keyasint,omitempty"`
	// Blames, in a promise, lists those whom the author saw holding up the table.
	Blames []Blame `cbor:"2,keyasint,omitempty"`
}

// ValueMore is what protocol 2 adds to a Value.
type ValueMore struct {
	// The peer that composed the value, and its signature of all the rest.
	Proposer int    `cbor:"1,keyasint,omitempty"`
	Sig      []byte `cbor:"2,keyasint,omitempty"`
	// Promises are the statuses of the others that it was composed from.
	Promises []Item `cbor:"3,keyasint,omitempty"`
	// Lie is a status with a false state hash, or two whose votes contradict.
	Lie []Item `cbor:"4,keyasint,omitempty"`
}

func (g *Genesis) more() any { return &g.More }
func (e *Event) more() any   { return &e.More }
func (s *Status) more() any  { return &s.More }
func (v *Value) more() any   { return &v.More }

// OriginSize is the length of an Origin.
const OriginSize = 8

func (m *EventMore) valid() bool {
	return len(m.Origin) <= OriginSize && (m.Late == nil || natural(m.Late.Peer, m.Late.Seq, m.Late.Millis))
}

func (m *StatusMore) valid() bool { return len(m.Origin) <= OriginSize && validBlames(m.Blames) }

func (m *ValueMore) valid() bool {
	return natural(m.Proposer) && len(m.Promises) <= MaxActive && len(m.Lie) <= 2
}

func validBlames(blames []Blame) bool {
	for _, blame := range blames {
		if !natural(blame.Peer) || blame.Offence < BadClock || blame.Offence > Backdating {
			return false
		}
	}
	return len(blames) <= MaxActive
}

// Signed returns what a value's proposer signs.
func (v Value) Signed(table Hash) []byte {
	v.More.Sig = nil
	hash := Wrap(&v).Hash(table)
	return hash[:]
}

// SignedBy checks the proposer's signature.
func (v Value) SignedBy(key Key, table Hash) bool {
	return Item{Sig: v.More.Sig}.SignedBy(key, Hash(v.Signed(table)))
}
