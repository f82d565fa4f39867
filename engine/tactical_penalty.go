package engine

import (
	"fmt"
	"slices"
	"time"

	"lanset/engine/internal/words"
)

const (
	// forfeitWait is how long an offender has to choose the card they give up.
	forfeitWait = 30 * time.Second
	harshFines  = 3
)

func (t *tactical) punish(s *seat) {
	h := &s.hand
	t.fine(s, "harsh", harshFines, "a false claim")
	switch {
	case t.rules.Penalty == "death":
		t.retire(h)
		text := s.Name + " is out of the round."
		if !t.rules.first() {
			if len(h.pile) > 0 {
				text = s.Name + " is out of the round, at a cost of " + words.Plural(len(h.pile), "set") + "."
			}
			s.tally.score, s.tally.died, h.pile = s.tally.score-len(h.pile), true, nil
		}
		s.alertness = awake
		t.event(s, Died, text)
	case t.rules.Penalty == "expose" && !h.exposed:
		h.exposed = true
		t.about(s, "'s hand is exposed.")
	default:
		// A player left with nothing between turns still draws and discards.
		h.short = min(h.short+1, handSize)
		if h.owed < len(h.cards) {
			h.owed, h.payBy = h.owed+1, t.clock.play+forfeitWait
			t.about(s, " must put a card on the board, and play on with one fewer.")
		}
	}
}

// fine tallies n fines of a kind, if the table plays with that kind.
func (p *playfield) fine(s *seat, kind string, n int, reason string) {
	if n <= 0 || !slices.Contains(p.rules.Fines, kind) {
		return
	}
	s.tally.fines += n
	p.tell(s,
		News{Kind: Fined, Why: kind, Text: fmt.Sprintf("%s gets %s for %s.", s.Name, words.Plural(n, "fine"), reason)})
}

func (t *tactical) overdue(h *hand) bool { return h.owed > 0 && t.clock.play >= h.payBy }

func (t *tactical) payForfeit(s *seat, i int, card Card) {
	s.hand.owed--
	t.putDown(s, i, card, Forfeited, "forfeits")
}

// collectForfeits takes what a seat has not paid in time, as soon as the table
// has opened the cards.
func (t *tactical) collectForfeits(s *seat) {
	for h := &s.hand; t.overdue(h); {
		i := t.forced(s)
		if h.cards[i].card == NoCard {
			return
		}
		t.payForfeit(s, i, h.cards[i].card)
	}
}

// announceGift fines the player whose discard completed a set, once telling the
// table no longer points that set out.
func (t *tactical) announceGift(now bool) {
	if t.giver != NoSeat && (now || len(t.rules.completedBy(t.board, t.discarded)) == 0) {
		t.fine(t.seats[t.giver], "gift", 1, "a discard that completed a set")
		t.giver = NoSeat
	}
}
