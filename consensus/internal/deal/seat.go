package deal

import (
	"slices"

	"lanset/engine/game"
)

// seat is where this peer sits: its secret and the current epoch. The Dealer
// and both protocols share one.
type seat struct {
	Epoch
	secret  [32]byte
	leaving bool
	present []int  // peer numbers, in order
	caught  []bool // by peer: proven to have cheated in this epoch
}

func (s *seat) begin(e Epoch) {
	s.Epoch = e
	s.Peers = slices.Clone(e.Peers)
	s.caught = make([]bool, len(e.Peers))
	s.present = nil
	for peer := range e.Peers {
		if s.isPresent(peer) {
			s.present = append(s.present, peer)
		}
	}
}

func (s *seat) isPresent(peer int) bool {
	return peer >= 0 && peer < len(s.Peers) && s.Peers[peer].Status == game.Present
}

// isVoter reports whether a peer is present or is expected back.
func (s *seat) isVoter(peer int) bool {
	return s.isPresent(peer) || peer < len(s.Peers) && s.Peers[peer].Status == game.Away && s.Peers[peer].Voter
}

// filter returns the peers for which keep is true.
func filter(peers []int, keep func(peer int) bool) []int {
	var kept []int
	for _, peer := range peers {
		if keep(peer) {
			kept = append(kept, peer)
		}
	}
	return kept
}

const malformed = "sent a malformed dealing event"

func cheat(peer int, reason string) *Fault { return &Fault{peer, reason} }
