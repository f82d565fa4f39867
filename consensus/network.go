package consensus

import (
	"slices"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/wire"
)

// network is the packets on their way in and out.
type network struct {
	assembler wire.Assembler
	outbox    []*letter
	gossip    [][]byte
	outsiders map[Key]time.Duration // when each last asked
	purse     *rate.Limiter         // of all outsiders together
}

// letter is all that goes to one peer in one Flush.
type letter struct {
	to    Key
	table wire.Tag
	items [][]byte
}

func newNetwork() network {
	return network{outsiders: map[Key]time.Duration{}, purse: rate.NewLimiter(outsiderRate, outsiderBurst)}
}

func (n *network) post(to Key, table ID, items ...[]byte) {
	tag := wire.Tag(table[:])
	for _, l := range n.outbox {
		if l.to == to && l.table == tag {
			l.items = append(l.items, items...)
			return
		}
	}
	n.outbox = append(n.outbox, &letter{to: to, table: tag, items: slices.Clone(items)})
}

func (n *network) take(from Key) []Packet {
	var packets []Packet
	for _, l := range n.outbox {
		for _, data := range wire.Pack(wire.Header{Table: l.table, From: from}, l.items) {
			packets = append(packets, Packet{To: l.to, Data: data})
		}
	}
	n.outbox = nil
	return packets
}

func (r *Replica) send(to Key, items ...[]byte) {
	if to != r.key {
		r.net.post(to, r.table, items...)
	}
}

func (r *Replica) sendAll(peers []int, items ...[]byte) {
	for _, peer := range peers {
		r.send(r.ledger.roster[peer].key, items...)
	}
}

func (r *Replica) others(peers []int) []int {
	return slices.DeleteFunc(slices.Clone(peers), func(peer int) bool { return peer == r.ledger.self })
}

// relayFor picks a third peer through which to try another, or -1.
func (r *Replica) relayFor(peers ...int) int {
	relays := slices.DeleteFunc(r.others(r.ledger.present), func(peer int) bool { return slices.Contains(peers, peer) })
	if len(relays) == 0 {
		return -1
	}
	return relays[r.random.IntN(len(relays))]
}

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
