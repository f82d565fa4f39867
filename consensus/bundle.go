package consensus

import (
	"time"

	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// hub is the peer through which statuses and the parts of deals travel in this epoch,
// or -1. Sent by everyone to everyone, they would fill a Wi-Fi channel at a big table.
// The hub decides nothing: all is signed, and what it drops is asked for elsewhere.
func (l *ledger) hub() int {
	if l.protocol < 2 || len(l.present) <= maxDirect {
		return -1
	}
	return l.present[l.epoch%uint64(len(l.present))]
}

// bundler is the hub's work: it passes on what has come, many items to a packet.
type bundler struct {
	*local
	// By slot: how many events have been passed on, and which status.
	events   [wire.MaxActive]int
	versions [wire.MaxActive]uint64
	finals   int
	held     timing.Timer // since something has waited to be passed on
	deadline time.Duration
}

func (b *bundler) NextDeadline() time.Duration { return b.deadline }

// run waits until a wave of messages is complete, or has died down.
func (b *bundler) run() {
	l := b.ledger
	if !b.playing() || !b.running() || l.hub() != l.self {
		return
	}
	type item struct {
		author  int
		encoded []byte
	}
	var parts, statuses []item
	events, versions := b.events, b.versions
	for slot, c := range l.log.Chains {
		for _, e := range c.Events[events[slot]:] {
			if events[slot]++; e.Deal {
				parts = append(parts, item{c.Peer, e.Encoded})
			}
		}
		if s := l.log.Status(c.Peer); s != nil && s.Version > versions[slot] {
			statuses, versions[slot] = append(statuses, item{c.Peer, s.Encoded}), s.Version
		}
	}
	if len(parts)+len(statuses) == 0 {
		return
	}
	b.held.Start(b.now)
	b.deadline = min(b.newsAt+b.live.AnswerTime(), b.held.After(b.live.AskGap()+b.live.Crowd()/4))
	if complete := l.log.Finals > b.finals || len(parts) > 0 && !l.midDeal(); !complete && b.now < b.deadline {
		return
	}
	for _, it := range append(parts, statuses...) {
		b.send(filter(l.present, func(peer int) bool { return peer != it.author }), it.encoded)
	}
	b.events, b.versions, b.finals, b.held = events, versions, l.log.Finals, timing.Timer{}
}
