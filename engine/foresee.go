package engine

import (
	"lanset/engine/game"
)

// Open reports whether the game is running, with no call holding the board.
func (m *Match) Open() bool { return m.live() && !m.round.call.made() }

// WouldDeal reports whether a move is a winning claim whose cards would be replaced at once.
func (m *Match) WouldDeal(mv game.Move) bool {
	claim, ok := m.read(mv)
	if !ok || claim.Verb != DoClaim || claim.Teacher || !claim.by.present() || mv.Race != m.Race() {
		return false
	}
	r := m.round
	// A timer that comes first could end the game, or give the cards to a delayed claim.
	if at, due := m.Deadline(); due && at <= mv.At && !m.rules.legacy() {
		return false
	}
	if _, err := r.judge(claim); err != nil || m.rules.tactical() || m.rules.fixedBoard() || r.delayOf(claim) > 0 {
		return false
	}
	short := r.board.count()-r.board.shares(claim.Cards) < m.rules.BoardSize() && r.undealt() > 0
	return short && indexOfSet(r.flow.claims(), claim.Cards) >= 0
}
