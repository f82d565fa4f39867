package engine

import "slices"

// chain is Classic where each set after the first uses cards of the set before.
type chain struct {
	classic
	last    []Card
	changed mark // when last did
}

// linked reports whether a claim takes half its cards, rounded down, from the last.
func linked(claim, last []Card) bool {
	return len(last) == 0 || board(last).shares(claim) == len(last)/2
}

func (c *chain) claims() [][]Card { return c.rules.claims(c.board, c.last, nil) }

func (c *chain) reaches(mv move, card Card) bool {
	return slices.Contains(c.last, card) || c.classic.reaches(mv, card)
}

func (c *chain) plan(mv move) (effect, error) {
	if mv.Verb == DoClaim && !linked(mv.Cards, c.last) {
		// The very set that was just won is a lost race however late it comes.
		if mv.race <= c.changed.during || sameCards(mv.Cards, c.last) {
			return nil, late{c.changed, "the chain had moved on", !c.rules.legacy()}
		}
		shared := choose(len(c.last) == 3, "one card", "two cards")
		return c.wrong(mv, "a set must use exactly "+shared+" of the previous set"), nil
	}
	return c.judgeCards(mv)
}

func (c *chain) take(mv move) {
	c.classic.take(mv)
	c.relink(mv.Cards, c.lastWin)
}

func (c *chain) relink(last []Card, by mark) {
	for _, card := range c.last {
		c.sights[card] = by
	}
	c.last, c.changed = last, by
}

// jammed reports whether no more cards can be dealt to a chain. Even 21 cards
// need not continue one, though they always hold a set that can start another.
func (c *chain) jammed() bool { return len(c.last) > 0 && c.full() }

func (c *chain) allows(s *seat, verb Verb) error {
	if verb == DoNoSet && c.jammed() && !c.rules.Sprint {
		return nil
	}
	return c.classic.allows(s, verb)
}

func (c *chain) agreeNone() {
	if !c.jammed() {
		c.classic.agreeNone()
		return
	}
	c.relink(nil, c.byNobody())
	c.races.due = true
	c.notice(nil, "The board is full and the chain is broken: any set starts a new one.")
}

func (c *chain) show(v *View) { v.Chain = slices.Clone(c.last) }

func (c *chain) hash(h *hasher) {
	c.classic.hash(h)
	h.cards(c.last)
	h.mark(c.changed)
}
