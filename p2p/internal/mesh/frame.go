package mesh

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"slices"

	"lanset/p2p/internal/advert"
)

// A datagram starts with one of these bytes, or else is a handshake.
const (
	frameList = 'M' // memberlist's: membership, or a Message
	frameNote = 'N' // about addresses
)

const (
	// tagSize bytes of the table's salt follow, which keeps out a neighbouring
	// table that has taken over a port.
	tagSize    = 4
	headerSize = 1 + tagSize
	// maxDatagram fits an Ethernet frame.
	maxDatagram = 1452
)

// framing wraps and unwraps one table's datagrams.
type framing struct {
	tag  [tagSize]byte
	aead cipher.AEAD // nil at an open table
}

func newFraming(gate advert.Gate, secret advert.Secret) (framing, error) {
	f := framing{tag: [tagSize]byte(gate.Salt[:])}
	if len(secret) == 0 {
		return f, nil
	}
	block, err := aes.NewCipher(secret)
	if err == nil {
		f.aead, err = cipher.NewGCMWithRandomNonce(block)
	}
	return f, err
}

func (f framing) wrap(kind byte, body []byte) []byte {
	return slices.Concat([]byte{kind}, f.tag[:], body)
}

// unwrap finds no kind and no body in a frame that is not this table's.
func (f framing) unwrap(frame []byte) (kind byte, body []byte) {
	if len(frame) < headerSize || !bytes.Equal(frame[1:headerSize], f.tag[:]) {
		return 0, nil
	}
	return frame[0], frame[headerSize:]
}

// sealVersion leads memberlist's encrypted packets, before the nonce. Notes use
// the same layout, with their own additional data.
const sealVersion = 1

var noteLabel = []byte("lanset note v1")

func (f framing) seal(plain, label []byte) []byte {
	if f.aead == nil {
		return plain
	}
	return f.aead.Seal([]byte{sealVersion}, nil, plain, label)
}

// open returns nothing for a body that was not sealed with this table's key and that label.
func (f framing) open(body, label []byte) (plain []byte) {
	if f.aead == nil {
		return body
	}
	if len(body) > 0 && body[0] == sealVersion {
		plain, _ = f.aead.Open(nil, nil, body[1:], label)
	}
	return plain
}

// The first byte of memberlist's messages, which its wire protocol fixes.
const (
	listDead      = 5 // the last of ping, indirect ping, ack, suspect, alive and dead
	listPushPull  = 6
	listCompound  = 7
	listUser      = 8
	listEncrypted = 10
	listNack      = 11
	listChecksum  = 12
)

type content uint8

const (
	junk content = iota
	membership
	message
)

// inspect sorts a decrypted memberlist packet before memberlist sees it.
// memberlist does not say who sent a message, so each names its sender, and this
// is where that is held against the source address. It would also inflate a
// compressed packet to 40 MB, and we send none.
func inspect(plain []byte, sender shortKey) content {
	plain = unchecked(plain)
	if len(plain) > 0 && plain[0] == listCompound {
		return inspectCompound(plain[1:], sender)
	}
	return inspectPart(plain, sender)
}

// unchecked drops memberlist's checksum. UDP has its own.
func unchecked(plain []byte) []byte {
	if len(plain) > 5 && plain[0] == listChecksum {
		return plain[5:]
	}
	return plain
}

func inspectPart(part []byte, sender shortKey) content {
	switch {
	case len(part) == 0:
		return junk
	case part[0] == listUser && bytes.HasPrefix(part[1:], sender[:]) && len(part) <= 1+len(sender)+MaxMessage:
		return message
	case part[0] <= listDead || part[0] == listNack:
		return membership
	}
	return junk
}

// inspectCompound walks a count, that many lengths, then the parts. Gossip comes
// this way, and is charged with the membership packets that it rides on.
func inspectCompound(compound []byte, sender shortKey) content {
	if len(compound) == 0 || len(compound) < 1+2*int(compound[0]) {
		return junk
	}
	count := int(compound[0])
	parts := compound[1+2*count:]
	for i := range count {
		size := int(binary.BigEndian.Uint16(compound[1+2*i:]))
		if size > len(parts) || inspectPart(parts[:size], sender) == junk {
			return junk
		}
		parts = parts[size:]
	}
	return membership
}
