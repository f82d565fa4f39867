package consensus

import (
	"maps"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/liveness"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// server answers asks, within each asker's budget of bytes.
type server struct {
	*local
	closer  *closer
	archive *archive

	members   budgets
	outsiders map[Key]time.Duration // when each last asked
	shared    *rate.Limiter         // the budget of all outsiders together
	oldIDs    []oldID
}

// oldID is an ID that this table had before a split.
type oldID struct {
	table  ID
	epoch  uint64 // its last
	barred []Key  // may still be playing under it
}

// answerOldID leads a peer that still uses an ID from before a split up to it.
func (s *server) answerOldID(header wire.Header, data []byte) {
	for _, old := range s.oldIDs {
		if header.Table != wire.Tag(old.table[:]) || slices.Contains(old.barred, header.From) {
			continue
		}
		for item := range wire.Items(data) {
			var ask wire.Ask
			if item.Open(&ask) == nil && ask.Epoch <= old.epoch {
				s.answer(header.From, old.table, &ask)
			}
		}
	}
}

// charge takes n tokens from a budget, even if that puts it in debt.
func (s *server) charge(budget *rate.Limiter, n int64) {
	for most := int64(budget.Burst()); n > 0; n -= most {
		budget.ReserveN(time.Time{}.Add(s.now), int(min(n, most)))
	}
}

// reply is an answer that is being put together.
type reply struct {
	items [][]byte
	size  int
	more  bool
}

func (p *reply) add(item []byte) { p.items, p.size = append(p.items, item), p.size+len(item) }

// answer sends the asker what it lacks of its epoch, under the ID that it uses.
func (s *server) answer(to Key, table ID, ask *wire.Ask) {
	l := s.ledger
	// An ask costs something even when nothing is lacking.
	budget := s.budgetOf(to)
	if budget == nil || !timing.Allow(budget, s.now, MaxPacket) {
		return
	}
	var p reply
	if ask.Genesis {
		p.add(l.genesis.Encode())
	}
	switch {
	case ask.Epoch > l.epoch:
	case ask.Epoch == l.epoch:
		p.addEvents(l.log, ask)
		s.addOpen(&p, ask)
	default:
		// Reading the journal is work, however little of it is sent. It is paid for
		// after this answer, so that even the biggest epoch can be had.
		defer s.charge(budget, s.archive.unread(ask.Epoch))
		closed, err := s.archive.load(ask.Epoch)
		if err != nil {
			return
		}
		// The decision goes last, since the biggest would leave no room for events.
		p.addEvents(closed.log, ask)
		p.add(closed.decision)
	}
	if timing.Allow(budget, s.now, p.size) {
		playing := s.playing() && s.running() && table == s.table
		p.add(wire.Wrap(&wire.Echo{Sent: ask.Sent, Epoch: l.epoch, More: p.more, Playing: playing}).Encode())
		s.outbox.post(to, table, p.items...)
	}
}

// budgetOf returns the budget from which a peer's answers are paid, or nil if
// there are too many outsiders. Outsiders cannot spend what is a member'status.
func (s *server) budgetOf(key Key) *rate.Limiter {
	if peer := s.ledger.roster.find(key); s.ledger.roster.is(peer, member.active) {
		return s.members.of(peer, answerRate, answerBurst)
	}
	if _, known := s.outsiders[key]; !known {
		maps.DeleteFunc(s.outsiders, func(_ Key, at time.Duration) bool { return s.now-at > liveness.HeardWithin })
		if len(s.outsiders) >= maxOutsiders {
			return nil
		}
	}
	s.outsiders[key] = s.now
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
func (s *server) addOpen(p *reply, ask *wire.Ask) {
	values := slices.Clone(ask.Values)
	for _, status := range s.ledger.log.Statuses {
		if slices.ContainsFunc(ask.Statuses, func(h wire.Held) bool { return h.Peer == status.Author && h.Version >= status.Version }) {
			continue
		}
		p.add(status.Encoded)
		if len(status.Value) > 0 && paxos.Owner(status.Accepted) == status.Author {
			values = append(values, wire.Hash(status.Value))
		}
	}
	for _, v := range s.closer.values {
		if slices.Contains(values, v.hash) && p.size < maxAnswer {
			p.add(v.item.Encode())
		}
	}
	if d := s.closer.decision; d != nil && p.size < maxAnswer {
		p.add(d.item.Encode())
	}
}
