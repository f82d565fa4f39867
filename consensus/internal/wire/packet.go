package wire

import (
	"bytes"
	"slices"
)

const (
	// Version is that of a packet's layout, and its first byte.
	Version = 1
	// MaxPacket is the largest packet in bytes. With its transport's headers and
	// encryption it fits one Ethernet frame.
	MaxPacket = 1200

	headerSize   = 1 + len(Tag{}) + len(Key{})
	fragmentSize = MaxPacket - headerSize - 40 // 40 covers a Fragment's own fields

	// A sender may have this many big items half received, and all senders
	// together this many; at MaxItem each, that is 12 MB at the worst.
	maxPartsEach = 4
	maxParts     = 128
)

// Tag is the start of a table's ID. It only sorts packets: signatures cover
// the whole ID.
type Tag = [8]byte

// Header starts every packet. Nothing in it is authenticated.
type Header struct {
	Table Tag
	From  Key
}

// Split parts a packet's header from its run of encoded items.
func Split(packet []byte) (h Header, items []byte, ok bool) {
	if len(packet) < headerSize || len(packet) > MaxPacket || packet[0] != Version {
		return Header{}, nil, false
	}
	return Header{Table: Tag(packet[1:]), From: Key(packet[1+len(Tag{}):])}, packet[headerSize:], true
}

// Pack puts encoded items into as few packets as keep their order.
func Pack(h Header, items [][]byte) [][]byte {
	var packets [][]byte
	add := func(item []byte) {
		if n := len(packets); n > 0 && len(packets[n-1])+len(item) <= MaxPacket {
			packets[n-1] = append(packets[n-1], item...)
			return
		}
		packets = append(packets, slices.Concat([]byte{Version}, h.Table[:], h.From[:], item))
	}
	for _, item := range items {
		if len(item) <= MaxPacket-headerSize {
			add(item)
			continue
		}
		piece := Fragment{Of: name(item), Count: (len(item) + fragmentSize - 1) / fragmentSize}
		for piece.Data = range slices.Chunk(item, fragmentSize) {
			add(Wrap(&piece).Encode())
			piece.Index++
		}
	}
	return packets
}

func name(item []byte) Prefix {
	sum := Sum("fragment", item)
	return Prefix(sum[:])
}

// Assembler puts fragments back together. Its zero value is ready.
type Assembler struct {
	parts []*part // oldest first
}

type part struct {
	from    Key
	of      Prefix
	pieces  [][]byte
	missing int
}

// Add returns the whole item once its last piece is in.
func (a *Assembler) Add(from Key, f *Fragment) (Item, bool) {
	p := a.find(from, f)
	if len(p.pieces) != f.Count || p.pieces[f.Index] != nil {
		return Item{}, false
	}
	p.pieces[f.Index] = f.Data
	if p.missing--; p.missing > 0 {
		return Item{}, false
	}
	a.parts = slices.DeleteFunc(a.parts, func(q *part) bool { return q == p })
	whole := bytes.Join(p.pieces, nil)
	item, rest, err := Next(whole)
	return item, err == nil && len(rest) == 0 && name(whole) == f.Of
}

func (a *Assembler) find(from Key, f *Fragment) *part {
	oldest, own := 0, 0
	for i, p := range slices.Backward(a.parts) {
		if p.from != from {
			continue
		}
		if p.of == f.Of {
			return p
		}
		oldest, own = i, own+1
	}
	if own >= maxPartsEach || len(a.parts) >= maxParts {
		a.parts = slices.Delete(a.parts, oldest, oldest+1)
	}
	p := &part{from: from, of: f.Of, pieces: make([][]byte, f.Count), missing: f.Count}
	a.parts = append(a.parts, p)
	return p
}
