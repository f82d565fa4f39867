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

func (t *tactical) punish(seat int) {
	m, s := t.m, t.m.seats[seat]
	h := &s.hand
	t.fine(seat, "harsh", harshFines, "a false claim")
	switch {
	case m.rules.Penalty == "death":
		m.retire(h)
		m.notice(seat, s.name+" is out of the round.")
	case m.rules.Penalty == "expose" && !h.exposed:
		h.exposed = true
		m.notice(seat, s.name+"'s hand is exposed.")
	default:
		// A player left with nothing between turns still draws and discards.
		h.short = min(h.short+1, handSize)
		if h.owed < len(h.cards) {
			h.owed, h.payBy = h.owed+1, m.now+forfeitWait
			m.notice(seat, s.name+" must put a card on the board, and plays on with one fewer.")
		}
	}
}

func (t *tactical) overdue(h *hand) bool { return h.owed > 0 && t.m.now >= h.payBy }

func (t *tactical) payForfeit(seat, i int, card Card) {
	t.m.seats[seat].hand.owed--
	t.putDown(seat, i, card, Forfeited, "forfeits")
}

// collectForfeits takes what a seat has not paid in time, as soon as the table
// has opened the cards.
func (t *tactical) collectForfeits(seat int) {
	for h := &t.m.seats[seat].hand; t.overdue(h); {
		i := t.forced(seat)
		if h.cards[i].card == NoCard {
			return
		}
		t.payForfeit(seat, i, h.cards[i].card)
	}
}

func (t *tactical) fine(seat int, kind string, n int, reason string) {
	if n <= 0 || !slices.Contains(t.m.rules.Fines, kind) {
		return
	}
	s := t.m.seats[seat]
	s.tally.fines += n
	t.m.tell(News{Kind: Fined, Seat: seat, Why: kind, Text: fmt.Sprintf("%s gets %s for %s.", s.name, plural(n, "fine"), reason)})
}

// thinking reports whether the think fines' clock runs.
func (t *tactical) thinking() bool {
	return t.step == acting && t.awayUntil == 0 && slices.Contains(t.m.rules.Fines, "think")
}

func (t *tactical) fineThinking() {
	end := t.m.now
	if until := t.turnUntil(); until != 0 {
		end = min(end, until)
	}
	thinks := int(min((end-t.since)/thinkEvery, 1<<20)) // fits an int everywhere
	if t.thinking() {
		t.fine(t.turn, "think", thinks-t.thinks, "thinking")
	}
	t.thinks = max(t.thinks, thinks)
}

// announceGift fines the player whose discard completed a set, once telling the
// table no longer points that set out.
func (t *tactical) announceGift(now bool) {
	if t.giver != NoSeat && (now || len(completedBy(t.m.rules, t.m.round.board, t.discarded)) == 0) {
		t.fine(t.giver, "gift", 1, "a discard that completed a set")
		t.giver = NoSeat
	}
}
