package engine

import (
	"errors"
	"time"
)

const (
	boardSize = 12
	// maxBoard always holds a set: the largest selection without one has 20 cards.
	maxBoard  = 21
	moreCards = 3
)

// classic is the printed game. The other face-up modes embed it and replace what
// differs, so it reaches the replaceable parts through m.mode.
type classic struct {
	m     *Match
	extra bool          // more cards are to be dealt, beyond the usual twelve
	since time.Duration // in play: when the board last changed
}

func (c *classic) begin() {}

func (c *classic) end() {}

func (c *classic) wanted() int {
	lying := c.m.round.board.count()
	n := boardSize - lying
	if c.extra {
		n = min(moreCards, maxBoard-lying)
	}
	return max(0, min(n, c.m.undealt()))
}

func (c *classic) due() []draw { return toBoard(c.wanted()) }

func (c *classic) place(_ []draw, cards []Card) {
	for _, card := range cards {
		c.m.round.board.lay(card)
	}
	c.extra, c.since = false, c.m.now
}

// stuck reports whether the board is complete and holds nothing to claim.
func (c *classic) stuck() bool {
	return c.m.want == nil && c.wanted() == 0 && len(c.m.mode.lying()) == 0
}

// dealAt is when a stuck board gets more cards unasked.
func (c *classic) dealAt() (time.Duration, bool) {
	rules := c.m.rules
	if rules.Sprint {
		return c.since, true
	}
	return c.since + rules.AutoDeal, rules.AutoDeal != Off && !rules.soloPenalties() && !c.m.round.call.made()
}

func (c *classic) advance() bool {
	if !c.stuck() {
		return false
	}
	if c.m.undealt() == 0 {
		c.m.endRound()
		return true
	}
	if at, ok := c.dealAt(); !ok || c.m.now < at {
		return false
	}
	c.m.forgetBoard()
	c.m.mode.agreeNone()
	return true
}

func (c *classic) timers(note func(time.Duration)) {
	if at, ok := c.dealAt(); ok && c.stuck() {
		note(at)
	}
}

func (c *classic) full() bool { return c.m.undealt() > 0 && c.m.round.board.count() >= maxBoard }

func (c *classic) allows(_ int, verb Verb) error {
	switch {
	case verb == DoDiscard || verb == DoPass:
		return errors.New("only Tactical has turns and discards")
	case verb == DoNoSet && c.m.rules.Sprint:
		return errors.New("there is a set: a sprint deals more cards by itself when there is none")
	case verb == DoNoSet && c.full():
		return errors.New("21 cards always hold a set: look again, or ask for a hint")
	}
	return nil
}

func (c *classic) reaches(_ move, card Card) bool { return c.m.round.board.has(card) }

func (c *classic) plan(mv move) (effect, error) {
	return c.judge(mv, Why(mv.Cards), func() { c.take(mv) }), nil
}

// judge picks the effect of a call or a claim, given what is wrong with its cards.
func (c *classic) judge(mv move, why string, won effect) effect {
	switch {
	case mv.Verb == DoCall:
		return c.m.call(mv)
	case why != "":
		return c.m.wrong(mv, why)
	}
	return won
}

func (c *classic) take(mv move) {
	by := c.m.win(mv)
	for _, card := range mv.Cards {
		if c.m.round.board.lift(card) {
			c.m.spend(card, by)
		}
	}
	c.m.round.board.shrink(boardSize)
	c.extra, c.since = false, c.m.now
}

func (c *classic) punish(seat int) { c.m.seats[seat].tally.score-- }

func (c *classic) lying() [][]Card { return findSets(c.m.round.board) }

func (c *classic) agreeNone() {
	if c.m.undealt() == 0 {
		c.m.endRound()
		return
	}
	c.extra = true
	c.m.notice(NoSeat, "No set found: dealing "+plural(c.wanted(), "more card")+".")
}

func (c *classic) show(*View) {}

func (c *classic) hash(h *hasher) {
	h.flags(c.extra)
	h.times(c.since)
}
