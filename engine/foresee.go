package engine

import (
	"slices"

	"lanset/engine/game"
)

// Open reports whether the game is running, with no call holding the board.
func (m *Match) Open() bool { return m.live() && !m.round.call.made() }

// WouldDeal reports whether a move is a winning claim whose cards would be replaced.
func (m *Match) WouldDeal(mv game.Move) bool {
	w, err := decodeMove(mv.Body)
	s, r, flow := m.seats.at(w.Seat), m.round, m.rules.Flow()
	if err != nil || w.Verb != DoClaim || s == nil || s.peer.number != mv.Peer || flow == TacticalFlow || flow == PuzzleFlow {
		return false
	}
	claim := move{wireMove: w, by: s, race: mv.Race}
	faces := claim.action().Cards
	if _, err := m.plan(claim); err != nil || !m.live() || mv.Race != m.Race() {
		return false
	}
	if c, ok := r.flow.(*chain); ok && !linked(faces, c.last) {
		return false
	}
	open := s.waitUntil == 0 && (!r.call.made() || r.caller() == w.Seat)
	lying := !slices.ContainsFunc(faces, func(card Card) bool { return !r.flow.reaches(claim, card) })
	short := r.board.count()-r.board.shares(faces) < m.rules.BoardSize() && r.undealt() > 0
	return open && lying && short && m.rules.Why(faces) == ""
}
