package mesh

import (
	"crypto/ed25519"
	"errors"
	"net/netip"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"lanset/consensus"
	"lanset/p2p/internal/lan"
)

const (
	// recordsPerNote full records fit a datagram, and so do wantsPerNote wants.
	recordsPerNote = 3
	wantsPerNote   = 24
	// These bound the name of an interface in an IPv6 address: in a record, and in
	// a beacon, where it may be one of Windows's.
	maxZone, maxViaZone = 16, 256
)

// note is what peers tell each other about addresses.
type note struct {
	Beacon  *beacon  `cbor:"1,keyasint,omitempty"`
	Records []record `cbor:"2,keyasint,omitempty"`
	Wants   []want   `cbor:"3,keyasint,omitempty"`
}

// record is a peer's own word on where it listens. Anyone may pass it on, and
// only a higher Counter replaces it.
type record struct {
	_       struct{} `cbor:",toarray"`
	Key     consensus.Key
	Counter uint64
	Addrs   []netip.AddrPort
	Sig     []byte
}

// want asks for a peer's record, if there is a newer one than Counter.
type want struct {
	_       struct{} `cbor:",toarray"`
	Key     consensus.Key
	Counter uint64
}

type beaconKind uint8

const (
	lost   beaconKind = iota // "I do not hear you"
	check                    // "does this address reach you?"
	answer                   // to either
)

// beacon proves that its source address belongs to its signer. It names its
// recipient and is numbered, so that a recipient cannot use it again, here or
// elsewhere, to draw the signer's packets to itself.
type beacon struct {
	_      struct{} `cbor:",toarray"`
	Kind   beaconKind
	Record record
	Seq    uint64
	To     shortKey
	// Via is the address that a question was sent to, which its answer repeats.
	Via netip.AddrPort
	Sig []byte
}

// signer signs and checks for one table.
type signer struct {
	salt     [16]byte
	identity ed25519.PrivateKey
}

func (s signer) key() consensus.Key { return consensus.Key(s.identity.Public().(ed25519.PublicKey)) }

func (s signer) recordText(r record) []byte {
	r.Sig = nil
	return slices.Concat([]byte("lanset address record v1\x00"), s.salt[:], encode(r))
}

func (s signer) beaconText(b beacon) []byte {
	b.Sig = nil
	return slices.Concat([]byte("lanset beacon v1\x00"), s.salt[:], encode(b))
}

func (s signer) newRecord(counter uint64, addrs []netip.AddrPort) record {
	r := record{Key: s.key(), Counter: counter, Addrs: addrs}
	r.Sig = ed25519.Sign(s.identity, s.recordText(r))
	return r
}

func (s signer) signBeacon(b beacon) *beacon {
	b.Sig = ed25519.Sign(s.identity, s.beaconText(b))
	return &b
}

func (s signer) validRecord(r record) bool {
	return r.Counter > 0 && len(r.Addrs) <= lan.MaxAddrs && !slices.ContainsFunc(r.Addrs, oversized) &&
		ed25519.Verify(r.Key[:], s.recordText(r), r.Sig)
}

func (s signer) validBeacon(b beacon) bool {
	return b.Kind <= answer && len(b.Via.Addr().Zone()) <= maxViaZone &&
		ed25519.Verify(b.Record.Key[:], s.beaconText(b), b.Sig)
}

// oversized catches the one part of an address that has no fixed size.
func oversized(a netip.AddrPort) bool { return len(a.Addr().Zone()) > maxZone }

func encode[T note | record | beacon](value T) []byte {
	data, err := cbor.Marshal(value)
	if err != nil {
		panic(err) // these types always encode
	}
	return data
}

// The options are constant and valid.
var decoder, _ = cbor.DecOptions{MaxNestedLevels: 6, MaxArrayElements: 32, MaxMapPairs: 16}.DecMode()

func decodeNote(data []byte) (note, error) {
	var n note
	if err := decoder.Unmarshal(data, &n); err != nil {
		return note{}, err
	}
	if len(n.Records) > recordsPerNote || len(n.Wants) > wantsPerNote {
		return note{}, errors.New("the note is too long")
	}
	return n, nil
}
