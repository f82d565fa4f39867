package engine

import (
	"errors"
	"fmt"
	"time"

	"lanset/engine/internal/words"
)

const (
	// maxBoard always holds a set of the full deck, where at most 20 cards hold none.
	maxBoard  = 21
	moreCards = 3
)

// classic is the printed game. The other face-up flows embed it and replace what
// differs, so it reaches the replaceable parts through c.flow.
type classic struct {
	*playfield
	extra bool          // more cards are to be dealt, beyond the usual number
	since time.Duration // in play: when the board last changed
}

func (c *classic) begin()     {}
func (c *classic) end()       {}
func (c *classic) show(*View) {}

func (c *classic) wanted() int {
	lying := c.board.count()
	n := c.rules.BoardSize() - lying
	if c.extra {
		n = min(moreCards, c.rules.BoardLimit()-lying)
	}
	return max(0, min(n, c.undealt()))
}

func (c *classic) due() []draw { return toBoard(c.wanted()) }

func (c *classic) place(_ []draw, cards []Card) {
	for _, card := range cards {
		c.board.lay(card)
	}
	c.extra, c.since = false, c.clock.play
}

// stuck reports whether the board is complete and holds nothing to claim.
func (c *classic) stuck() bool {
	return c.asked == nil && c.wanted() == 0 && len(c.flow.claims()) == 0
}

// autoDealAt is when a stuck board gets more cards unasked.
func (c *classic) autoDealAt() time.Duration {
	switch {
	case c.rules.Sprint:
		return c.since
	case c.rules.AutoDeal == Off || c.rules.soloPenalties() || c.call.made():
		return never
	}
	return c.since + c.rules.AutoDeal
}

func (c *classic) advance() bool {
	if !c.stuck() {
		return false
	}
	if c.undealt() == 0 || c.full() && len(c.claims()) == 0 {
		c.outcome = playedOut
		return true
	}
	if c.clock.play < c.autoDealAt() {
		return false
	}
	c.forgetBoard()
	c.flow.agreeNone()
	return true
}

func (c *classic) timers(note alarm) {
	if at := c.autoDealAt(); at != never && c.stuck() {
		note(at)
	}
}

func (c *classic) full() bool {
	return c.undealt() > 0 && c.board.count() >= c.rules.BoardLimit() && !c.rules.fixedBoard()
}

func (c *classic) allows(_ *seat, verb Verb) error {
	switch {
	case verb == DoDiscard || verb == DoPass:
		return errors.New("only Tactical has turns and discards")
	case verb == DoNoSet && c.rules.Sprint:
		return errors.New("there is a set: a sprint deals more cards by itself when there is none")
	case verb == DoNoSet && c.full():
		return fmt.Errorf("%d cards always hold a set: look again, or ask for a hint", c.rules.BoardLimit())
	}
	return nil
}

func (c *classic) plan(mv move) (effect, error) { return c.judgeCards(mv) }

func (c *classic) take(mv move) {
	c.lift(mv)
	c.board.shrink(c.rules.BoardSize())
}

// lift scores a claim, and empties its slots.
func (c *classic) lift(mv move) {
	by := c.win(mv)
	for _, card := range mv.Cards {
		if c.board.lift(card) {
			c.spend(card, by)
		}
	}
	c.extra, c.since = false, c.clock.play
}

func (c *classic) punish(s *seat) { s.tally.score-- }

func (c *classic) agreeNone() {
	if c.undealt() == 0 {
		c.outcome = playedOut
		return
	}
	c.extra = true
	c.notice(nil, "No set found: dealing "+words.Plural(c.wanted(), "more card")+".")
}

func (c *classic) hash(h *hasher) {
	h.flags(c.extra)
	h.times(c.since)
}

// solo is Classic for one, where mistakes are penalties to be worked off at the
// end instead of lost points.
type solo struct{ classic }

func (s *solo) take(mv move) {
	// Cards that are due count as dealt, so a slow deal changes no score.
	lastCards := s.board.count()+s.undealt() <= s.rules.BoardSize()
	s.classic.take(mv)
	if t := &mv.by.tally; lastCards && t.penalties > 0 {
		t.penalties--
		s.notice(mv.by, "That set removes a penalty.")
	}
}

func (s *solo) punish(player *seat) { player.tally.penalties++ }

func (s *solo) agreeNone() {
	if s.undealt() > 0 && (!s.rules.Forgiving || len(s.claims()) > 0) {
		s.punish(s.seats[0])
		s.notice(s.seats[0], "Asking for more cards costs a penalty.")
	}
	s.classic.agreeNone()
}
