package ledger

import (
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/list"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

// IsPresent reports whether this epoch waits for a peer. Any number will do.
func (l *Ledger) IsPresent(peer int) bool { return slices.Contains(l.Present, peer) }

// IsActive reports whether a peer is present or away.
func (l *Ledger) IsActive(peer int) bool { return slices.Contains(l.Active, peer) }

// IsVoter reports whether a peer counts towards a majority.
func (l *Ledger) IsVoter(peer int) bool { return slices.Contains(l.Voters, peer) }

// Majority reports whether so many of the voters are one.
func (l *Ledger) Majority(voters int) bool { return paxos.Majority(voters, len(l.Voters)) }

// Find returns a peer's number, or -1 for a stranger.
func (l *Ledger) Find(key wire.Key) int {
	return slices.IndexFunc(l.Roster, func(m PeerInfo) bool { return m.Key == key })
}

// Keys returns the keys of some peers.
func (l *Ledger) Keys(peers ...int) (keys []wire.Key) {
	for _, peer := range peers {
		keys = append(keys, l.Roster[peer].Key)
	}
	return keys
}

// Others leaves us out of some peers.
func (l *Ledger) Others(peers []int) []int {
	return list.Where(peers, func(peer int) bool { return peer != l.Self })
}

// HasPlace reports whether a peer's request to join or come back could be met.
func (l *Ledger) HasPlace(peer int) bool { return l.KeepsPlace(peer) || l.Machine.Room() > 0 }

// KeepsPlace reports whether a peer may be present without taking a free seat.
func (l *Ledger) KeepsPlace(peer int) bool {
	returner, ok := l.Machine.(game.Returner)
	return l.IsActive(peer) || ok && peer >= 0 && returner.MayReturn(peer)
}

// NewLog starts an epoch's log, with a chain for each present peer.
func (l *Ledger) NewLog(table ID, epoch uint64, present []int) *eventlog.Log {
	log := &eventlog.Log{Table: table, Epoch: epoch}
	for _, peer := range present {
		log.Chains = append(log.Chains, &eventlog.Chain{Peer: peer, Key: l.Roster[peer].Key})
	}
	return log
}

func (l *Ledger) seat(roster []PeerInfo) {
	l.Roster, l.Present, l.Active, l.Voters = roster, nil, nil, nil
	for peer, m := range roster {
		if m.Status == game.Present {
			l.Present = append(l.Present, peer)
		}
		if m.Status == game.Present || m.Status == game.Away {
			l.Active = append(l.Active, peer)
		}
		if m.Voter {
			l.Voters = append(l.Voters, peer)
		}
	}
	l.Self, l.Log = l.Find(l.cfg.Key), l.NewLog(l.ID, l.Epoch, l.Present)
}

// nextRoster is the roster after a value is decided. Those in out are ejected.
func (l *Ledger) nextRoster(v *Value, out []int) ([]PeerInfo, []Note) {
	next, notes := slices.Clone(l.Roster), oldBlames(v)
	for _, peer := range l.Active {
		m := &next[peer]
		if slices.Contains(v.Present, peer) {
			m.Status, m.Voter = game.Present, true
			continue
		}
		m.Status, m.Voter = game.Away, m.Voter && !v.Split && !slices.Contains(v.Retire, peer)
		if v.Split {
			notes = append(notes, Note{Peer: peer, Text: "was left behind: the table carries on without a majority"})
		} else if l.IsPresent(peer) && slices.Contains(v.HeldUp, peer) {
			notes = append(notes, l.fact(peer, "kept the table waiting, and was marked away"))
		}
	}
	for _, request := range v.requests {
		peer := l.Find(request.Key)
		if peer < 0 {
			peer, next = len(next), append(next, PeerInfo{Peer: game.Peer{Name: request.Name}, Key: request.Key})
		}
		next[peer].Status, next[peer].Voter = game.Present, !request.Leave
		if request.Leave {
			next[peer].Status = game.Left
		}
	}
	for _, peer := range out {
		if peer >= 0 && peer < len(next) {
			next[peer].Status, next[peer].Voter = game.Out, false
		}
	}
	keepMajority(next)
	return next, notes
}

// keepMajority takes the vote from away peers until the present are a majority.
// Then every majority holds a present peer, which holds every final event.
func keepMajority(roster []PeerInfo) {
	present := len(list.Where(roster, func(m PeerInfo) bool { return m.Status == game.Present }))
	voters := len(list.Where(roster, func(m PeerInfo) bool { return m.Voter }))
	for peer := range slices.Backward(roster) {
		if m := &roster[peer]; m.Voter && m.Status != game.Present && !paxos.Majority(present, voters) {
			m.Voter = false
			voters--
		}
	}
}
