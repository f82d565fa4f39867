package consensus

import (
	"maps"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus/internal/wire"
)

// reply is an answer that is being put together.
type reply struct {
	items [][]byte
	size  int
	more  bool
}

func (p *reply) add(item []byte) { p.items, p.size = append(p.items, item), p.size+len(item) }

// answer sends the asker what it lacks of its epoch, under the ID that it uses.
func (r *Replica) answer(to Key, table ID, ask *wire.Ask) {
	l := r.ledger
	// An ask costs something even when nothing is lacking.
	purse := r.purseOf(to)
	if purse == nil || !r.allow(purse, MaxPacket) {
		return
	}
	var p reply
	if ask.Genesis {
		p.add(l.genesis.Encode())
	}
	switch {
	case ask.Epoch > l.epoch:
		r.noteAhead(to)
	case ask.Epoch == l.epoch:
		p.addEvents(l.log, ask)
		r.addOpen(&p, ask)
	default:
		// Reading the journal is work, however little of it is sent. It is paid for
		// after this answer, so that even the biggest epoch can be had.
		defer r.charge(purse, r.archive.unread(ask.Epoch))
		closed, err := r.closedEpoch(ask.Epoch)
		if err != nil {
			return
		}
		// The decision goes last, since the biggest would leave no room for events.
		p.addEvents(closed.log, ask)
		p.add(closed.decision)
	}
	if r.allow(purse, p.size) {
		playing := r.playing() && r.running() && table == r.table
		p.add(wire.Wrap(&wire.Echo{Sent: ask.Sent, Epoch: l.epoch, More: p.more, Playing: playing}).Encode())
		r.net.post(to, table, p.items...)
	}
}

// purseOf returns the budget from which a peer's answers are paid, or nil if
// there are too many outsiders. Outsiders cannot spend what is a member's.
func (r *Replica) purseOf(key Key) *rate.Limiter {
	if peer := r.ledger.roster.find(key); r.ledger.roster.is(peer, member.active) {
		return r.peers[peer].answers
	}
	outsiders := r.net.outsiders
	if _, known := outsiders[key]; !known {
		maps.DeleteFunc(outsiders, func(_ Key, at time.Duration) bool { return r.now-at > heardWithin })
		if len(outsiders) >= maxOutsiders {
			return nil
		}
	}
	outsiders[key] = r.now
	return r.net.purse
}

func (p *reply) addEvents(log *eventLog, ask *wire.Ask) {
	for slot, c := range log.chains {
		from := 0
		if len(ask.Counts) == len(log.chains) {
			from = min(ask.Counts[slot], len(c.events))
			if len(ask.Heads) > 0 && from > 0 {
				// If the asker's chain may not be ours, one event that overlaps it shows
				// the fork.
				head := c.head(from)
				if wire.Prefix(head[:]) != ask.Heads[slot] {
					from--
				}
			}
		}
		for _, e := range c.events[from:] {
			if p.more = p.size >= maxAnswer; p.more {
				return
			}
			p.add(e.encoded)
		}
	}
}

// addOpen adds the statuses and values of the open epoch.
func (r *Replica) addOpen(p *reply, ask *wire.Ask) {
	values := slices.Clone(ask.Values)
	for _, s := range r.held() {
		if slices.ContainsFunc(ask.Statuses, func(h wire.Held) bool { return h.Peer == s.Author && h.Version >= s.Version }) {
			continue
		}
		p.add(s.encoded)
		if len(s.Value) > 0 && owner(s.Accepted) == s.Author {
			values = append(values, wire.Hash(s.Value))
		}
	}
	for _, v := range r.ep.values {
		if slices.Contains(values, v.hash) && p.size < maxAnswer {
			p.add(v.item.Encode())
		}
	}
	if d := r.ep.decision; d != nil && p.size < maxAnswer {
		p.add(d.item.Encode())
	}
}
