package engine

import (
	"slices"
	"time"
)

// way is one way to play: what makes a claim, and how a round goes.
type way struct {
	mode  Mode
	claim *claimRule
	flow  func(*round) flow
}

// ways has every mode, with the default first.
var ways = []way{
	{Classic, &setClaim, newClassic},
	{Tactical, &setClaim, newTactical},
	{Chain, &setClaim, newChain},
	{Ultra, &ultraClaim, newClassic},
	{Puzzle, &setClaim, newPuzzle},
}

func (r Rules) way() way {
	return ways[max(0, slices.IndexFunc(ways, func(w way) bool { return w.mode == r.Mode }))]
}

func (r Rules) claim() *claimRule { return r.way().claim }

func modeWords() (words []string) {
	for _, w := range ways {
		words = append(words, string(w.mode))
	}
	return words
}

// flow is how a round goes: when cards are dealt, who may claim, and what follows.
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
	timers(note func(time.Duration))

	// allows says why a seat may not use one of the verbs of play now.
	allows(s *seat, verb Verb) error
	// reaches reports whether a card lies where the mover could claim it.
	reaches(mv move, card Card) bool
	// plan judges a call, a discard, a pass, or a claim of cards within reach.
	plan(mv move) (effect, error)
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
