package consensus

import (
	"slices"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/paxos"
	"lanset/consensus/internal/wire"
	"lanset/engine/game"
)

type member struct {
	game.Peer
	key   Key
	voter bool
}

func (m member) present() bool { return m.Status == game.Present }
func (m member) active() bool  { return m.Status == game.Present || m.Status == game.Away }
func (m member) votes() bool   { return m.voter }

// roster is everyone who has ever been at the table, by peer number.
type roster []member

// find returns -1 for a stranger.
func (r roster) find(key Key) int {
	return slices.IndexFunc(r, func(m member) bool { return m.key == key })
}

func (r roster) where(keep func(member) bool) []int {
	var peers []int
	for peer, m := range r {
		if keep(m) {
			peers = append(peers, peer)
		}
	}
	return peers
}

// is tests a peer number that may be out of range.
func (r roster) is(peer int, test func(member) bool) bool {
	return peer >= 0 && peer < len(r) && test(r[peer])
}

func (r roster) keys(peers []int) (keys []Key) {
	for _, peer := range peers {
		keys = append(keys, r[peer].key)
	}
	return keys
}

// newLog starts an epoch's log, with a chain for each present peer.
func (r roster) newLog(table ID, epoch uint64, present []int) *eventlog.Log {
	log := &eventlog.Log{Table: table, Epoch: epoch}
	for _, peer := range present {
		log.Chains = append(log.Chains, &eventlog.Chain{Peer: peer, Key: r[peer].key})
	}
	return log
}

var offences = map[wire.Offence]string{
	wire.BadClock:    "was sent away: its clock cannot be right",
	wire.Flooding:    "was sent away for flooding the table",
	wire.Withholding: "was sent away for withholding its part of a deal",
	wire.Stalling:    "was sent away for holding up the table",
	wire.Backdating:  "was sent away for backdating a move",
}

// next is the roster after a value is decided. Those in out are ejected.
func (r roster) next(v *value, out []int) (roster, []Note) {
	next := slices.Clone(r)
	var notes []Note
	for peer := range next {
		switch m := &next[peer]; {
		case slices.Contains(v.Present, peer):
			m.Status, m.voter = game.Present, true
		case m.active():
			m.Status = game.Away
			m.voter = m.voter && !v.Split && !slices.Contains(v.Retire, peer)
			if v.Split {
				notes = append(notes, Note{peer, "was left behind: the table carries on without a majority"})
			}
		}
	}
	for _, request := range v.requests {
		peer := next.find(request.Key)
		if peer < 0 {
			peer, next = len(next), append(next, member{Peer: game.Peer{Name: request.Name}, key: request.Key})
		}
		next[peer].Status, next[peer].voter = game.Present, !request.Leave
		if request.Leave {
			next[peer].Status = game.Left
		}
	}
	for _, blame := range v.Blames {
		notes = append(notes, Note{blame.Peer, offences[blame.Offence]})
	}
	for _, peer := range out {
		if peer >= 0 && peer < len(next) {
			next[peer].Status, next[peer].voter = game.Out, false
		}
	}
	next.keepMajority()
	return next, notes
}

// keepMajority takes the vote from away peers until the present are a majority.
// Then every majority holds a present peer, which holds every final event.
func (r roster) keepMajority() {
	present, voters := len(r.where(member.present)), len(r.where(member.votes))
	for peer := range slices.Backward(r) {
		if m := &r[peer]; m.voter && !m.present() && !paxos.Majority(present, voters) {
			m.voter = false
			voters--
		}
	}
}

func (r roster) describe() []PeerInfo {
	peers := make([]PeerInfo, len(r))
	for peer, m := range r {
		peers[peer] = PeerInfo{Peer: m.Peer, Key: m.key, Voter: m.voter}
	}
	return peers
}
