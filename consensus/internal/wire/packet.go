package wire

import (
	"bytes"
	"compress/flate"
	"io"
	"iter"
	"slices"
	"sync"
)

const (
	// MaxPacket is the largest packet in bytes. With its transport's headers and
	// encryption it fits one Ethernet frame.
	MaxPacket = 1200

	headerSize   = 1 + len(Tag{}) + len(Key{})
	fragmentSize = MaxPacket - headerSize - 40 // 40 covers a Fragment's own fields

	// A sender may have this many big items half received, and all senders
	// together this many; at MaxItem each, that is 12 MB at the worst.
	maxPartsEach = 4
	maxParts     = 128

	// perBundle statuses deflate to one packet. No bundle inflates more than maxGain times.
	perBundle = 11
	maxGain   = 8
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
	if len(packet) < headerSize || len(packet) > MaxPacket || packet[0] != Protocol {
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
		packets = append(packets, slices.Concat([]byte{Protocol}, h.Table[:], h.From[:], item))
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

var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.DefaultCompression) // the level is valid
	return w
}}

// Deflate returns encoded items in bundles, where they would take more than two packets
// and that makes them shorter.
func Deflate(items ...[]byte) (bundles [][]byte) {
	if len(slices.Concat(items...)) <= 2*MaxPacket {
		return items
	}
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	for run := range slices.Chunk(items, perBundle) {
		var deflated bytes.Buffer
		plain := slices.Concat(run...)
		w.Reset(&deflated)
		_, _ = w.Write(plain) // a Buffer takes everything
		_ = w.Close()
		bundle := Wrap(&Bundle{Data: deflated.Bytes()}).Encode()
		if len(bundle) < len(plain) && len(plain) <= maxGain*deflated.Len() {
			run = [][]byte{bundle}
		}
		bundles = append(bundles, run...)
	}
	return bundles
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

// Items yields the items of a packet from one sender, with fragments put together and
// bundles unpacked.
func (a *Assembler) Items(from Key, data []byte) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for item := range Items(data) {
			var piece Fragment
			var bundle Bundle
			whole := true
			if item.Open(&piece) == nil {
				item, whole = a.Add(from, &piece)
			}
			switch {
			case !whole:
			case item.Open(&bundle) == nil:
				// What is damaged or too long just ends early.
				data := bytes.NewReader(bundle.Data)
				inflated, _ := io.ReadAll(io.LimitReader(flate.NewReader(data), maxGain*data.Size()))
				for inner := range Items(inflated) {
					if !yield(inner) {
						return
					}
				}
			case !yield(item):
				return
			}
		}
	}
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
