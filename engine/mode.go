package engine

import "time"

// mode is one round of one way to play. The Match keeps what all modes share:
// seats, votes, calls, the deck and the board.
type mode interface {
	// begin sets up the round.
	begin()
	// end settles what is still open when the round stops, for any reason.
	end()
	// due lists the cards to ask for. It is called only with no request open.
	due() []draw
	// place lays out the answer, with NoCard for a card dealt in private.
	place(draws []draw, cards []Card)
	// advance takes one step that needs no move, and reports whether it did.
	advance() bool
	// timers passes on each time of play at which advance may have work.
	timers(note func(time.Duration))

	// allows says why a seat may not use one of the verbs of play now.
	allows(seat int, verb Verb) error
	// reaches reports whether a card lies where the mover could claim it.
	reaches(mv move, card Card) bool
	// plan judges a call, a discard, a pass, or a claim of cards within reach.
	plan(mv move) (effect, error)
	// punish follows a wrong claim, or a call that ran out.
	punish(seat int)
	// lying lists the claims that everyone can see.
	lying() [][]Card
	// agreeNone follows the vote that there is no set.
	agreeNone()

	// show adds the mode's own part to a view.
	show(v *View)
	// hash adds the mode's own state to a digest.
	hash(h *hasher)
}

func newMode(m *Match) mode {
	base := classic{m: m}
	switch {
	case m.rules.Mode == Tactical:
		return &tactical{m: m, turn: NoSeat, discarded: NoCard, giver: NoSeat}
	case m.rules.Mode == Chain:
		return &chain{classic: base}
	case m.rules.Mode == Ultra:
		return &ultra{classic: base}
	case m.rules.Mode == Puzzle:
		return &puzzle{classic: base}
	case m.rules.soloPenalties():
		return &solo{classic: base}
	}
	return &base
}
