// Package wire is the one encoding of everything that peers send, journal and
// put in a transcript. It checks shapes and sizes; the meaning is checked by
// package consensus.
package wire

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"

	"github.com/fxamacker/cbor/v2"
)

// Limits on what is decoded.
const (
	// MaxItem is the largest item in bytes: a decision that holds two of the
	// largest events as proof of a fork, with room to spare.
	MaxItem = 96 << 10
	// MaxBody is the largest event body in bytes: a shuffle with its proof.
	MaxBody = 24 << 10
	// MaxName is the longest peer or table name in bytes.
	MaxName = 256
	// MaxActive is the most peers that may be present or away at once.
	MaxActive = 32
	// MaxPeers is the most peers that a table may see in its life.
	MaxPeers = 1024
)

// Hash is a SHA-256 digest.
type Hash = [sha256.Size]byte

// Key is an Ed25519 public key.
type Key [ed25519.PublicKeySize]byte

// Kind says what an Item holds. The numbers are stored.
type Kind uint8

// The kinds from KindIdentity to KindFinal stand only in a journal.
const (
	KindGenesis Kind = iota + 1
	KindEvent
	KindStatus
	KindValue
	KindDecision
	KindMemberRequest
	KindAsk
	KindEcho
	KindPing
	KindFragment
	KindSignature

	KindIdentity
	KindBoot
	KindVote
	KindFinal

	KindGoodbye
	KindBundle
)

func (k Kind) signed() bool {
	return k == KindGenesis || k == KindEvent || k == KindStatus || k == KindMemberRequest || k == KindSignature
}

// Item is an encoded message, with its signature if it has one.
type Item struct {
	_    struct{} `cbor:",toarray"`
	Kind Kind
	Body []byte
	Sig  []byte
}

// Message is the decoded body of an Item.
type Message interface {
	kind() Kind
	valid() bool
}

// ErrMalformed is returned for bytes that are not the one encoding of a value.
var ErrMalformed = errors.New("malformed message")

var encoding, decoding = modes()

func modes() (cbor.EncMode, cbor.DecMode) {
	options := cbor.CoreDetEncOptions()
	options.NilContainers = cbor.NilContainerAsEmpty
	enc, encErr := options.EncMode()
	dec, decErr := cbor.DecOptions{
		MaxNestedLevels: 8, MaxArrayElements: MaxPeers,
		IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden,
	}.DecMode()
	if err := errors.Join(encErr, decErr); err != nil {
		panic(err)
	}
	return enc, dec
}

func must(data []byte, err error) []byte {
	if err != nil {
		panic(fmt.Sprintf("wire: our own message does not encode: %v", err))
	}
	return data
}

// Wrap encodes a message that needs no signature.
func Wrap(m Message) Item {
	body := must(encoding.Marshal(m))
	if x, ok := m.(extended); ok {
		if more := must(encoding.Marshal(x.more())); len(more) > 1 { // an empty map is one byte
			body = append(body, more...)
		}
	}
	return Item{Kind: m.kind(), Body: body}
}

// Open decodes the body into m, which must be of the item's kind.
func (it Item) Open(m Message) error {
	// No hash covers Sig, so anyone could pad an item with one that nobody checks.
	if len(it.Sig) > 0 && !it.Kind.signed() {
		return ErrMalformed
	}
	if it.Kind != m.kind() {
		return ErrMalformed
	}
	rest, err := decoding.UnmarshalFirst(it.Body, m)
	if x, ok := m.(extended); ok && err == nil && len(rest) > 0 {
		err = decoding.Unmarshal(rest, x.more())
	}
	if err != nil || !m.valid() || !bytes.Equal(Wrap(m).Body, it.Body) {
		return ErrMalformed
	}
	return nil
}

// Encode returns the item as it is sent and stored.
func (it Item) Encode() []byte { return must(encoding.Marshal(it)) }

// Next decodes the first of a run of encoded items.
func Next(data []byte) (it Item, rest []byte, err error) {
	rest, err = decoding.UnmarshalFirst(data, &it)
	if err != nil || len(data)-len(rest) > MaxItem {
		return Item{}, nil, ErrMalformed
	}
	return it, rest, nil
}

// Sum hashes parts under a purpose label. Only the last part may vary in length.
func Sum(label string, parts ...[]byte) Hash {
	data := append(make([]byte, 0, 512), "lanset/1/"...)
	data = append(append(data, label...), 0)
	for _, part := range parts {
		data = append(data, part...)
	}
	return sha256.Sum256(data)
}

// Items yields a run of encoded items, up to the first that is malformed.
func Items(data []byte) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for len(data) > 0 {
			item, rest, err := Next(data)
			if err != nil || !yield(item) {
				return
			}
			data = rest
		}
	}
}
