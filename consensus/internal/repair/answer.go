package repair

import (
	"maps"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/author"
	"lanset/consensus/internal/epoch"
	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// Answers are paid for in bytes.
const (
	maxAnswer               = 48 << 10 // fits a default UDP receive buffer
	answerRate, answerBurst = 2 << 20, 256 << 10
	// MaxOutsiders spectators and joiners are served at once, from one budget.
	MaxOutsiders  = 64
	outsiderRate  = 4 << 20
	outsiderBurst = 1 << 20
)

// Server answers asks, within each asker's budget.
type Server struct {
	peer    author.Peer
	archive *Archive

	members   timing.Budgets
	outsiders map[wire.Key]time.Duration // when each last asked
	shared    *rate.Limiter              // the budget of all outsiders together
}

// NewServer returns a Server that finds closed epochs in an archive.
func NewServer(peer author.Peer, archive *Archive) *Server {
	shared := rate.NewLimiter(outsiderRate, outsiderBurst)
	return &Server{peer, archive, timing.Budgets{}, map[wire.Key]time.Duration{}, shared}
}

// reply is an answer that is being put together.
type reply struct {
	items [][]byte
	size  int
	more  bool
}

func (p *reply) add(items ...[]byte) {
	for _, item := range items {
		p.items, p.size = append(p.items, item), p.size+len(item)
	}
}

// Answer returns what an asker lacks of its epoch, and an echo that says whether we are playing.
func (s *Server) Answer(now time.Duration, to wire.Key, ask *wire.Ask, closer *epoch.Closer, playing bool) [][]byte {
	l := s.peer.Ledger
	// An ask costs something even when nothing is lacking.
	budget := s.admit(now, to)
	if budget == nil || !timing.Allow(budget, now, wire.MaxPacket) {
		return nil
	}
	var p reply
	if ask.Genesis {
		p.add(l.Genesis.Encode())
	}
	switch {
	case ask.Epoch > l.Epoch:
	case ask.Epoch == l.Epoch:
		p.addEvents(l.Log, ask)
		p.addOpen(l.Log, closer, ask)
	default:
		// Reading the journal is work, however little of it is sent. It is paid for after
		// this answer, with a debt if need be, so that even the biggest epoch can be had.
		for unread, most := s.archive.unread(ask.Epoch), int64(budget.Burst()); unread > 0; unread -= most {
			defer budget.ReserveN(time.Time{}.Add(now), int(min(unread, most)))
		}
		log, decision, err := s.archive.Load(ask.Epoch)
		if err != nil {
			return nil
		}
		// The decision goes last, since the biggest would leave no room for events.
		p.addEvents(log, ask)
		p.add(wire.Deflate(decision)...)
	}
	if !timing.Allow(budget, now, p.size) {
		return nil
	}
	return append(p.items, wire.Wrap(&wire.Echo{Sent: ask.Sent, Epoch: l.Epoch, More: p.more, Playing: playing}).Encode())
}

// admit returns the budget from which a peer's answers are paid, or nil if there are
// too many outsiders. Outsiders cannot spend what is a member's.
func (s *Server) admit(now time.Duration, key wire.Key) *rate.Limiter {
	if peer := s.peer.Ledger.Find(key); s.peer.Ledger.IsActive(peer) {
		return s.members.Of(peer, answerRate, answerBurst)
	}
	if _, known := s.outsiders[key]; !known {
		maps.DeleteFunc(s.outsiders, func(_ wire.Key, at time.Duration) bool { return now-at > liveness.Patience })
		if len(s.outsiders) >= MaxOutsiders {
			return nil
		}
	}
	s.outsiders[key] = now
	return s.shared
}

func (p *reply) addEvents(log *eventlog.Log, ask *wire.Ask) {
	for slot, c := range log.Chains {
		from := 0
		if len(ask.Counts) == len(log.Chains) {
			from = min(ask.Counts[slot], len(c.Events))
			if len(ask.Heads) > 0 && from > 0 {
				// If the asker's chain may not be ours, one event that overlaps it shows
				// the fork.
				head := c.Head(from).Hash
				if wire.Prefix(head[:]) != ask.Heads[slot] {
					from--
				}
			}
		}
		for _, e := range c.Events[from:] {
			if p.more = p.size >= maxAnswer; p.more {
				return
			}
			p.add(e.Encoded)
		}
	}
}

// addOpen adds the statuses and values of the open epoch.
func (p *reply) addOpen(log *eventlog.Log, closer *epoch.Closer, ask *wire.Ask) {
	var statuses [][]byte
	values := slices.Clone(ask.Values)
	for _, s := range log.Statuses {
		if slices.ContainsFunc(ask.Statuses, func(h wire.Held) bool { return h.Peer == s.Author && h.Version >= s.Version }) {
			continue
		}
		statuses = append(statuses, s.Encoded)
		if len(s.Value) > 0 && paxos.Owner(s.Accepted) == s.Author && !slices.Contains(values, wire.Hash(s.Value)) {
			values = append(values, wire.Hash(s.Value))
		}
	}
	p.add(wire.Deflate(statuses...)...)
	for _, hash := range values {
		if v := closer.Value(hash[:]); v != nil && p.size < maxAnswer {
			p.add(wire.Deflate(v.Item.Encode())...)
		}
	}
	if d := closer.Decision(); d != nil && p.size < maxAnswer {
		p.add(wire.Deflate(d.Item.Encode())...)
	}
}
