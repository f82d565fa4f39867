package consensus

import (
	"slices"

	"lanset/consensus/internal/wire"
)

// Packet is to be sent once, as a datagram.
type Packet struct {
	To   Key
	Data []byte
}

// Sender returns the key that a packet claims to come from. Only the signatures
// inside it are proof of anything. The caller should drop a packet that its
// transport knows to be another's, or that peer is charged for it.
func Sender(packet []byte) (Key, bool) {
	header, _, ok := wire.Split(packet)
	return header.From, ok
}

// outbox gathers what one Flush sends, so that it takes few packets.
type outbox []*batch

// batch is the encoded items for one peer.
type batch struct {
	to    Key
	table wire.Tag
	items [][]byte
}

func (o *outbox) post(to Key, table ID, items ...[]byte) {
	tag := wire.Tag(table[:])
	for _, b := range *o {
		if b.to == to && b.table == tag {
			b.items = append(b.items, items...)
			return
		}
	}
	*o = append(*o, &batch{to: to, table: tag, items: slices.Clone(items)})
}

func (o *outbox) take(from Key) (packets []Packet) {
	for _, b := range *o {
		for _, data := range wire.Pack(wire.Header{Table: b.table, From: from}, b.items) {
			packets = append(packets, Packet{To: b.to, Data: data})
		}
	}
	*o = nil
	return packets
}
