package repair

import (
	"time"

	"lanset/consensus/internal/author"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

const (
	gossipEvery = 200 * time.Millisecond
	// maxGossip packets may wait to be taken.
	maxGossip = 64
)

// Spreader passes on what others have written, unasked: moves by gossip and, if we are
// the hub, statuses and the parts of deals in bundles. It serves one epoch.
type Spreader struct {
	peer     author.Peer
	reporter *author.Reporter
	gossip   [][]byte
	dueAt    map[*eventlog.Event]time.Duration // when each move is next to be gossiped
	deadline time.Duration

	// What has been bundled: by slot, how many events and which status; and how many finals.
	events   [wire.MaxActive]int
	versions [wire.MaxActive]uint64
	finals   int
}

// NewSpreader starts on the open epoch.
func NewSpreader(peer author.Peer, reporter *author.Reporter) *Spreader {
	return &Spreader{peer: peer, reporter: reporter, dueAt: map[*eventlog.Event]time.Duration{}}
}

// TakeGossip returns, once, the packets to gossip.
func (s *Spreader) TakeGossip() (packets [][]byte) {
	packets, s.gossip = s.gossip, nil
	return packets
}

// NextDeadline is when Run next has something to do.
func (s *Spreader) NextDeadline() time.Duration { return s.deadline }

// Run is called once our own events are on the disk.
func (s *Spreader) Run(now time.Duration) {
	l, hub := s.peer.Ledger, s.reporter.Hub()
	s.deadline = timing.Never
	// At a table of two there is nobody to pass anything on.
	if !s.peer.Clock.Playing() || len(l.Present) < 3 {
		return
	}
	if hub == l.Self {
		s.bundle(now)
	}
	every := gossipEvery
	if hub >= 0 {
		every += s.peer.Live.Crowd()
	}
	for e := range l.Log.Pending {
		if !e.IsMove() {
			continue
		}
		// At a big table, a move that came straight from its author has most likely reached all.
		if hub >= 0 && e.Direct {
			s.dueAt[e] = max(s.dueAt[e], e.Arrived+every)
		}
		if now >= s.dueAt[e] {
			s.dueAt[e] = now + every
			packets := wire.Pack(s.peer.Outbox.Header, [][]byte{e.Encoded})
			if len(packets) == 1 && len(s.gossip) < maxGossip {
				s.gossip = append(s.gossip, packets[0])
			}
		}
		s.deadline = min(s.deadline, s.dueAt[e])
	}
}

// bundle passes on the parts of a deal once all have come, or no more are coming, and
// the statuses once they make something final. Sooner, they would only be sent again.
func (s *Spreader) bundle(now time.Duration) {
	l := s.peer.Ledger
	advanced := l.Log.Finals > s.finals
	if quietAt := s.peer.Live.NewsAt() + s.peer.Live.AnswerTime(); !advanced && l.MidDeal() && now < quietAt {
		s.deadline = quietAt
		return
	}
	var parts []*eventlog.Event
	var statuses [][]byte
	for slot, c := range l.Log.Chains {
		parts, s.events[slot] = append(parts, c.Events[s.events[slot]:]...), len(c.Events)
		if status := l.Log.Status(c.Peer); advanced && status.Version > s.versions[slot] {
			statuses, s.versions[slot] = append(statuses, status.Encoded), status.Version
		}
	}
	for _, e := range parts {
		for _, peer := range l.Present {
			if e.Deal && peer != e.Author {
				s.peer.Send([]int{peer}, e.Encoded)
			}
		}
	}
	if advanced {
		s.peer.Send(l.Present, wire.Deflate(statuses...)...)
	}
	s.finals = l.Log.Finals
}
