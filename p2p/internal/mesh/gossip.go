package mesh

import (
	"slices"
	"time"

	"github.com/hashicorp/memberlist"
)

const (
	// gossipEvery is how often memberlist passes on what is queued. It wakes that often
	// with nothing queued too, which is much of an idle peer's CPU.
	gossipEvery = 100 * time.Millisecond
	// maxGossip messages may be queued. Beyond that, the most often sent are dropped.
	maxGossip = 64
)

// Gossip queues a message for memberlist to send to one member picked at random,
// or to two at a table of ten or more. It arrives as one from Send does, and
// passing it on is the receiver's business.
func (m *Mesh) Gossip(data []byte) {
	if len(data) <= MaxMessage {
		m.gossip.QueueBroadcast(broadcast(slices.Concat(m.self[:], data)))
		m.gossip.Prune(maxGossip)
	}
}

func (d delegate) GetBroadcasts(overhead, limit int) [][]byte {
	return d.gossip.GetBroadcasts(overhead, limit)
}

// Listed counts the members that memberlist holds alive, this peer included.
func (m *Mesh) Listed() int { return m.list.NumMembers() }

// broadcast is a queued message, which no later one replaces.
type broadcast []byte

func (b broadcast) Message() []byte                     { return b }
func (broadcast) Invalidates(memberlist.Broadcast) bool { return false }
func (broadcast) UniqueBroadcast()                      {}
func (broadcast) Finished()                             {}
