package consensus

import (
	"slices"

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

func majority(count, of int) bool { return 2*count > of }

var offences = map[wire.Offence]string{
	wire.BadClock:    "was sent away: its clock cannot be right",
	wire.Flooding:    "was sent away for flooding the table",
	wire.Withholding: "was sent away for withholding its part of a deal",
	wire.Stalling:    "was sent away for holding up the table",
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
	for _, wish := range v.wishes {
		peer := next.find(wish.Key)
		if peer < 0 {
			peer, next = len(next), append(next, member{Peer: game.Peer{Name: wish.Name}, key: wish.Key})
		}
		next[peer].Status, next[peer].voter = game.Present, !wish.Leave
		if wish.Leave {
			next[peer].Status = game.Left
		}
	}
	for _, blame := range v.Blames {
		notes = append(notes, Note{blame.Peer, offences[blame.Offence]})
	}
	if v.forker >= 0 {
		out = append(slices.Clone(out), v.forker)
		notes = append(notes, Note{v.forker, "was ejected for signing two versions of one event"})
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
		if m := &r[peer]; m.voter && !m.present() && !majority(present, voters) {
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
