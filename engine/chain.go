package engine

import "slices"

// chain is Classic where each set after the first uses one card of the set before.
type chain struct {
	classic
	last    []Card
	changed mark // when last did
}

func chainClaims(lying board, last []Card) [][]Card {
	if len(last) == 0 {
		return findSets(lying)
	}
	var claims [][]Card
	for _, link := range last {
		for i, card := range lying {
			if link < 81 && card < 81 && lying[i+1:].has(thirds[link][card]) {
				claims = append(claims, []Card{link, card, thirds[link][card]})
			}
		}
	}
	return claims
}

func (c *chain) lying() [][]Card { return chainClaims(c.m.round.board, c.last) }

func (c *chain) reaches(mv move, card Card) bool {
	return slices.Contains(c.last, card) || c.classic.reaches(mv, card)
}

func (c *chain) plan(mv move) (effect, error) {
	links := 0
	for _, card := range mv.Cards {
		if slices.Contains(c.last, card) {
			links++
		}
	}
	why := Why(mv.Cards)
	if mv.Verb == DoClaim && len(c.last) > 0 && links != 1 {
		// The very set that was just won is a lost race however late it comes.
		if mv.race <= c.changed.during || links == len(c.last) {
			return c.m.late(mv, c.changed, "the chain had moved on"), nil
		}
		why = "a set must use exactly one card of the previous set"
	}
	return c.judge(mv, why, func() {
		c.take(mv)
		c.relink(slices.Clone(mv.Cards), c.m.round.lastWin)
	}), nil
}

func (c *chain) relink(last []Card, by mark) {
	for _, card := range c.last {
		c.m.round.sights[card].gone = by
	}
	c.last, c.changed = last, by
}

// jammed reports whether no more cards can be dealt to a chain. Even 21 cards
// need not continue one, though they always hold a set that can start another.
func (c *chain) jammed() bool { return len(c.last) > 0 && c.full() }

func (c *chain) allows(seat int, verb Verb) error {
	if verb == DoNoSet && c.jammed() && !c.m.rules.Sprint {
		return nil
	}
	return c.classic.allows(seat, verb)
}

func (c *chain) agreeNone() {
	if !c.jammed() {
		c.classic.agreeNone()
		return
	}
	c.relink(nil, c.m.byNobody())
	c.m.stirred = true
	c.m.notice(NoSeat, "The board is full and the chain is broken: any set starts a new one.")
}

func (c *chain) show(v *View) { v.Chain = slices.Clone(c.last) }

func (c *chain) hash(h *hasher) {
	c.classic.hash(h)
	h.cards(c.last)
	h.mark(c.changed)
}
