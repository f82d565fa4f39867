package wire

// Some messages have more fields than their array: a CBOR map follows it, and is left
// out when it is empty. So a field can be added, and stored messages keep their bytes.

// Protocol is the version of the protocol, and the first byte of a packet.
const Protocol = 3

// extended is a message that has additions.
type extended interface{ more() any }

// GenesisMore is the map of a Genesis.
type GenesisMore struct {
	Protocol int `cbor:"1,keyasint,omitempty"` // 0 means 1
}

// EventMore is the map of an Event.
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

// StatusMore is the map of a Status.
type StatusMore struct {
	// Origin is the start of the state hash with which the epoch began.
	Origin []byte  `cbor:"1,keyasint,omitempty"`
	Blames []Blame `cbor:"2,keyasint,omitempty"` // only in stored files
	// Race and Tick are the latest time that the author has written or acknowledged: it will write
	// nothing at or before it. In a promise they are what the author's clock reads.
	Race int   `cbor:"3,keyasint,omitempty"`
	Tick int64 `cbor:"4,keyasint,omitempty"`

	// The rest stand only in a promise. The author's clock is Stopped if its table has
	// paused, and Lost if it has restarted in this epoch.
	Stopped bool `cbor:"5,keyasint,omitempty"`
	Lost    bool `cbor:"6,keyasint,omitempty"`
	// Racing means that its player may yet beat a move that it counts.
	Racing bool `cbor:"9,keyasint,omitempty"`
	// Without lists the peers that the author would have away in the next epoch, and
	// Retire those that it would take the vote from.
	Without []int `cbor:"7,keyasint,omitempty"`
	Retire  []int `cbor:"8,keyasint,omitempty"`
}

// Time returns Race and Tick.
func (m *StatusMore) Time() Time { return Time{Race: m.Race, Tick: m.Tick} }

// SetTime sets them.
func (m *StatusMore) SetTime(t Time) { m.Race, m.Tick = t.Race, t.Tick }

// ValueMore is the map of a Value.
type ValueMore struct {
	// The peer that composed the value, and its signature of all the rest.
	Proposer int    `cbor:"1,keyasint,omitempty"`
	Sig      []byte `cbor:"2,keyasint,omitempty"`
	// Promises are the statuses that it was composed from.
	Promises []Item `cbor:"3,keyasint,omitempty"`
	// Proof is one or two items that no honest peer would have signed.
	Proof []Item `cbor:"4,keyasint,omitempty"`
	// Protocol is that of the next epoch.
	Protocol int `cbor:"5,keyasint,omitempty"`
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

func (m *StatusMore) valid() bool {
	return len(m.Origin) <= OriginSize && validBlames(m.Blames) && m.Time().valid() &&
		perPeer(m.Without) && perPeer(m.Retire)
}

func (m *ValueMore) valid() bool {
	return natural(m.Proposer) && len(m.Promises) <= MaxActive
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
