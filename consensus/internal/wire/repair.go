package wire

// The messages in this file are unsigned. They prompt a peer to send what is
// signed, and decide nothing themselves.

// Ask says what its sender holds, to be answered with whatever it lacks.
type Ask struct {
	_       struct{} `cbor:",toarray"`
	Sent    int64    // the sender's clock, to be echoed
	Genesis bool     // the sender holds nothing yet
	Epoch   uint64
	Counts  []int // events held of each present peer
	// Heads, when the sender suspects a fork, has the start of each head's hash.
	Heads    []Prefix
	Statuses []Held
	Values   []Hash // wanted
}

// Prefix is enough of a hash to tell two events apart.
type Prefix = [16]byte

// Held names the status held of one peer.
type Held struct {
	_       struct{} `cbor:",toarray"`
	Peer    int
	Version uint64
}

// Echo ends the answer to an Ask.
type Echo struct {
	_     struct{} `cbor:",toarray"`
	Sent  int64
	Epoch uint64
	More  bool // the answer was cut short
	// Playing is set by a peer that is present and not frozen.
	Playing bool
}

// Ping checks on a peer, directly or through a third.
type Ping struct {
	_        struct{} `cbor:",toarray"`
	From, To int
	Epoch    uint64 // tells a peer that slept through a change
	Sent     int64
	Reply    bool
}

// Goodbye is the last thing that a peer sends, so that nobody waits for it.
type Goodbye struct {
	_ struct{} `cbor:",toarray"`
}

// Bundle is a run of encoded items, deflated. The statuses of a table are much alike.
type Bundle struct {
	_    struct{} `cbor:",toarray"`
	Data []byte
}

// Fragment is one piece of an item that is too big for a packet.
type Fragment struct {
	_            struct{} `cbor:",toarray"`
	Of           Prefix   // of the encoded item's hash, so that resent pieces add up
	Index, Count int
	Data         []byte
}

func (*Ask) kind() Kind      { return KindAsk }
func (*Echo) kind() Kind     { return KindEcho }
func (*Ping) kind() Kind     { return KindPing }
func (*Goodbye) kind() Kind  { return KindGoodbye }
func (*Bundle) kind() Kind   { return KindBundle }
func (*Fragment) kind() Kind { return KindFragment }

func (a *Ask) valid() bool {
	return perPeer(a.Counts) && (len(a.Heads) == 0 || len(a.Heads) == len(a.Counts)) &&
		len(a.Statuses) <= MaxActive && len(a.Values) <= MaxActive
}
func (*Goodbye) valid() bool { return true }
func (*Bundle) valid() bool  { return true }
func (*Echo) valid() bool    { return true }
func (p *Ping) valid() bool  { return natural(p.From, p.To) }
func (f *Fragment) valid() bool {
	return f.Index >= 0 && f.Index < f.Count && f.Count <= MaxItem/fragmentSize+1 &&
		len(f.Data) > 0 && len(f.Data) <= fragmentSize
}
