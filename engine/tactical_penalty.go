package engine

import (
	"fmt"
	"slices"
	"time"
)

const (
	// forfeitWait is how long an offender has to choose the card they give up.
	forfeitWait = 30 * time.Second
	thinkEvery  = 10 * time.Second
	// thinksAnnounced is how many think fines of one turn get a timer. Later ones
	// are charged with the next move, so that a deserted table falls quiet.
	thinksAnnounced = 12
	harshFines      = 3
)

func (t *tactical) punish(s *seat) {
	h := &s.hand
	t.fine(s, "harsh", harshFines, "a false claim")
	switch {
	case t.rules.Penalty == "death":
		t.retire(h)
		text := s.name + " is out of the round."
		if t.rules.Version != 1 {
			if len(h.pile) > 0 {
				text = s.name + " is out of the round, at a cost of " + plural(len(h.pile), "set") + "."
			}
			s.tally.score, s.tally.died, h.pile = s.tally.score-len(h.pile), true, nil
		}
		s.alertness = awake
		t.news.tell(s, News{Event: Died, Text: text})
	case t.rules.Penalty == "expose" && !h.exposed:
		h.exposed = true
		t.news.notice(s, s.name+"'s hand is exposed.")
	default:
		// A player left with nothing between turns still draws and discards.
		h.short = min(h.short+1, handSize)
		if h.owed < len(h.cards) {
			h.owed, h.payBy = h.owed+1, t.clock.play+forfeitWait
			t.news.notice(s, s.name+" must put a card on the board, and play on with one fewer.")
		}
	}
}

func (t *tactical) overdue(h *hand) bool { return h.owed > 0 && t.clock.play >= h.payBy }

func (t *tactical) payForfeit(s *seat, i int, card Face) {
	s.hand.owed--
	t.putDown(s, i, card, Forfeited, "forfeits")
}

// collectForfeits takes what a seat has not paid in time, as soon as the table
// has opened the cards.
func (t *tactical) collectForfeits(s *seat) {
	for h := &s.hand; t.overdue(h); {
		i := t.forced(s)
		if h.cards[i].card == NoFace {
			return
		}
		t.payForfeit(s, i, h.cards[i].card)
	}
}

func (t *tactical) fine(s *seat, kind string, n int, reason string) {
	if n <= 0 || !slices.Contains(t.rules.Fines, kind) {
		return
	}
	s.tally.fines += n
	t.news.tell(s, News{Kind: Fined, Why: kind, Text: fmt.Sprintf("%s gets %s for %s.", s.name, plural(n, "fine"), reason)})
}

// thinking reports whether the think fines' clock runs.
func (t *tactical) thinking() bool {
	return t.step == acting && t.awayUntil == 0 && slices.Contains(t.rules.Fines, "think")
}

func (t *tactical) fineThinking() {
	end := t.clock.play
	if until := t.turnUntil(); until != 0 {
		end = min(end, until)
	}
	thinks := int(min((end-t.since)/thinkEvery, 1<<20)) // fits an int everywhere
	if t.thinking() {
		t.fine(t.player(), "think", thinks-t.thinks, "thinking")
	}
	t.thinks = max(t.thinks, thinks)
}

// announceGift fines the player whose discard completed a set, once telling the
// table no longer points that set out.
func (t *tactical) announceGift(now bool) {
	if t.giver != NoSeat && (now || len(completedBy(t.rules, t.board, t.discarded)) == 0) {
		t.fine(t.seats.all[t.giver], "gift", 1, "a discard that completed a set")
		t.giver = NoSeat
	}
}
