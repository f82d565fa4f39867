package wire

import "slices"

// Packet is to be sent once, as a datagram.
type Packet struct {
	To   Key
	Data []byte
}

// Outbox gathers the items that are to be sent, so that they take few packets.
type Outbox struct {
	Header
	batches []batch
}

type batch struct {
	to    Key
	items [][]byte
}

// Send posts encoded items to some peers, leaving the sender out.
func (o *Outbox) Send(to []Key, items ...[]byte) {
	for _, key := range to {
		i := slices.IndexFunc(o.batches, func(b batch) bool { return b.to == key })
		if i >= 0 {
			o.batches[i].items = append(o.batches[i].items, items...)
		} else if key != o.From && key != (Key{}) {
			o.batches = append(o.batches, batch{key, slices.Clone(items)})
		}
	}
}

// Take empties the outbox.
func (o *Outbox) Take() (packets []Packet) {
	for _, b := range o.batches {
		for _, data := range Pack(o.Header, b.items) {
			packets = append(packets, Packet{b.to, data})
		}
	}
	o.batches = nil
	return packets
}
