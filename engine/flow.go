package engine

// Flow is how a round goes: when cards are dealt, who may claim, and what follows.
type Flow string

// The flows.
const (
	RaceFlow     Flow = "race"     // the printed game's
	ChainFlow    Flow = "chain"    // a claim uses cards of the one before
	PuzzleFlow   Flow = "puzzle"   // every claim on a fixed board is to be found
	ShuffleFlow  Flow = "shuffle"  // the cards change places after each claim
	MemoryFlow   Flow = "memory"   // the cards lie face down
	TacticalFlow Flow = "tactical" // hands and turns
	PartyFlow    Flow = "party"    // everyone scores on every board
)

var flowRules = map[Flow]string{
	RaceFlow:    "The first to pick them scores a point, and a wrong claim costs one.",
	ChainFlow:   "After the first, each set uses exactly one card of the set before, and two from the board.",
	PuzzleFlow:  "The board stays as it is until every claim on it is found. Each scores once.",
	ShuffleFlow: "Whenever a set is taken, the other cards change places.",
	MemoryFlow: "The first board is shown for 20 seconds and each new card for 3; then they lie face down. " +
		"A pick turns a card up for you alone, and cannot be taken back. Pick a set to score. " +
		"A miss costs only a second's wait.",
	TacticalFlow: "You hold four cards that only you see. At first anyone may claim a set from their hand and the " +
		"board. Then you take turns: draw a card, take a set if you have one, and discard onto the board.",
	PartyFlow: "Everyone looks at the same board until the bell, and the cards stay. " +
		"Your first set scores from 10 down to 5, the sooner the more, and each further one scores 1.",
}

func newFlow(p *playfield) flow {
	base := classic{playfield: p}
	switch p.rules.Flow() {
	case ChainFlow:
		return &chain{classic: base}
	case PuzzleFlow:
		return &puzzle{classic: base}
	case PartyFlow:
		return &party{classic: base}
	case ShuffleFlow:
		return &shuffle{base}
	case MemoryFlow:
		return &memory{classic: base}
	case TacticalFlow:
		return &tactical{playfield: p, turn: turn{playfield: p, seat: NoSeat}, discarded: NoCard, giver: NoSeat}
	}
	if p.rules.soloPenalties() {
		return &solo{base}
	}
	return &base
}

// flow plays one round of a Flow.
type flow interface {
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
	timers(note alarm)

	// allows says why a seat may not use one of the verbs of play now.
	allows(s *seat, verb Verb) error
	// reaches reports whether a card lies where the mover could claim it.
	reaches(mv move, card Card) bool
	// plan judges a call, a discard, a pass, or a claim of cards within reach.
	plan(mv move) (effect, error)
	// take plays a true claim that plan has let through.
	take(mv move)
	// punish follows a wrong claim, or a call that ran out.
	punish(s *seat)
	// claims lists the claims that everyone can see.
	claims() [][]Card
	// agreeNone follows the vote that there is no set.
	agreeNone()

	// show adds the flow's own part to a view.
	show(v *View)
	// hash adds the flow's own state to a digest.
	hash(h *hasher)
}
