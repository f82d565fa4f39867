package engine

import (
	"slices"
	"time"

	"lanset/engine/game"
)

const (
	// startupCards is how many cards the startup turns up at most.
	startupCards = 12
	// graceRaces covers a refill and the next draw, which follow at once when a
	// player's chance to claim ends.
	graceRaces = 2
)

// tactical is FatPhil's Tactical Set. This file holds what happens with nobody
// moving; tactical_moves.go holds what the players do, tactical_penalty.go what it
// can cost them, and tactical_turns.go whose turn it is.
type tactical struct {
	*playfield
	turn turn

	turned      int // startup: cards turned up
	turning     bool
	startupWin  mark
	startupRace int // the race in which the startup ended

	discarded   Card // the latest discard, while it lies on the board
	discardRace int
	giver       int // who is to be fined for it, once that gives nothing away
}

func (t *tactical) begin() {
	dealt := 0
	for _, s := range t.seats {
		// Players who had left may come back to more seats than the deck can serve.
		if s.plays() && dealt < t.rules.seatLimit() {
			s.hand = hand{in: true, due: handSize, exposed: t.rules.OpenHands}
			dealt++
		}
	}
}

func (t *tactical) end() {
	t.announceGift(true)
	t.turn.dropWarning()
}

// inRound reports whether a seat gets turns. One that has left keeps its hand,
// in case it comes back, but nothing waits for it.
func (s *seat) inRound() bool { return s.hand.in && s.taken() }

func (t *tactical) due() []draw {
	var draws []draw
	left := t.undealt()
	if t.turning && left > 0 {
		draws, left = toBoard(1), left-1
	}
	for i, s := range t.seats {
		h := &s.hand
		for range min(h.due, left) {
			draws, left = append(draws, draw{seat: i, private: !h.exposed}), left-1
		}
		forced := t.forced(s)
		for j, c := range h.cards {
			// A hand belongs to its seat, so it follows the seat to another peer.
			unseen := choose(c.holder == s.Peer.Number, c.missed, !t.rules.legacy())
			open, back := h.exposed || j == forced, unseen && s.Peer.Status == game.Present
			if c.card == NoCard && (open || back) {
				draws = append(draws, draw{seat: i, again: true, private: !open, position: c.position})
			}
		}
	}
	return draws
}

func (t *tactical) place(draws []draw, cards []Card) {
	for i, d := range draws {
		missed := d.private && !t.rules.first() && t.roster.Peers[d.holder].Status != game.Present
		card := held{position: d.position, card: cards[i], holder: d.holder, missed: missed}
		if d.seat == NoSeat {
			t.board.lay(cards[i])
			t.turned, t.turning = t.turned+1, false
		} else if h := &t.seats[d.seat].hand; d.again {
			h.cards[h.index(d.position)] = card
		} else if h.in {
			h.cards, h.due = append(h.cards, card), max(0, h.due-1)
		} else {
			t.spend(cards[i], t.byNobody())
		}
		if t.turn.step == inStartup && !d.again {
			t.turn.since = t.clock.play
		}
	}
}

// awaiting reports whether a card is still to come to a hand.
func (t *tactical) awaiting(s *seat) bool { return s.hand.due > 0 && t.undealt() > 0 }

func (t *tactical) advance() bool {
	for _, s := range t.seats {
		if s.hand.in && s.Status() == game.Out {
			t.retire(&s.hand)
		}
		t.collectForfeits(s)
	}
	t.announceGift(false)
	if reason := t.finished(); reason != "" {
		t.notice(nil, reason)
		t.outcome = playedOut
		return true
	}
	if t.turn.step == inStartup {
		return t.advanceStartup()
	}
	return t.advanceTurn()
}

// finished says why the round is over, if it is.
func (t *tactical) finished() string {
	players := t.seats.count((*seat).inRound)
	switch {
	case players < 2:
		return "The round is over: fewer than two players are left in it."
	case t.undealt() > 0 || t.seats.count(func(s *seat) bool { return s.inRound() && len(s.hand.cards) > 0 }) > 0:
		return ""
	case len(t.claims()) == 0:
		return "The round is over: the hands are empty, and no set is left."
	case t.seats.count(func(s *seat) bool { return s.inRound() && s.hand.passed }) == players:
		return "The round is over: everyone has passed."
	}
	return ""
}

// beatAt is when the startup turns its next card, or the next turn begins.
func (t *tactical) beatAt() time.Duration {
	switch {
	case t.turn.step > beforeTurn || t.call.made() || t.turning || t.seats.count(t.awaiting) > 0:
		return never
	case t.turn.step == inStartup:
		return t.turn.since + t.rules.Pace
	case t.turn.beat:
		return t.turn.since + t.rules.Pace/2
	}
	return t.turn.since
}

func (t *tactical) advanceStartup() bool {
	switch {
	case t.clock.play < t.beatAt():
		return false
	case t.turned < startupCards && t.undealt() > 0:
		t.turning = true
	default:
		t.notice(nil, "Nobody claimed a set, so the turns begin.")
		t.endStartup(t.dealer)
	}
	return true
}

func (t *tactical) endStartup(after int) {
	for _, s := range t.seats {
		s.hand.grace = t.races.current + graceRaces
	}
	t.turning, t.startupRace, t.races.due = false, t.races.current, true
	t.turn.next(after)
}

func (t *tactical) advanceTurn() bool {
	s := t.turn.player()
	switch h := &s.hand; {
	case !s.inRound():
		t.turn.next(t.turn.seat)
	case t.clock.play >= t.beatAt():
		h.refill(min(len(h.cards)-h.owed+h.short, handSize) + 1)
		t.turn.enter(drawing)
	case t.turn.step == beforeTurn || t.awaiting(s):
		return false
	case t.turn.step == drawing:
		t.turn.enter(acting)
	case len(h.cards) == 0 && (t.turn.took || t.turn.step == skippedTurn):
		h.passed = !t.turn.took
		t.turn.end()
	case t.turn.step == skippedTurn:
		i := t.forced(s)
		if h.owed > 0 || h.cards[i].card == NoCard || t.call.made() {
			return false
		}
		t.discard(i, h.cards[i].card)
	default:
		return t.turn.watchClock()
	}
	return true
}

// forced is the index of the card that the table is taking from a hand, or -1.
// It is the newest, which its holder has had least time to count on.
func (t *tactical) forced(s *seat) int {
	h := &s.hand
	if skipped := t.turn.step == skippedTurn && t.turn.seat == s.Seat; !skipped && !t.overdue(h) {
		return -1
	}
	// A draw can arrive while the card is being opened, and must stay private.
	if i := slices.IndexFunc(h.cards, func(c held) bool { return c.card != NoCard }); i >= 0 && !h.exposed {
		return i
	}
	return len(h.cards) - 1
}

func (t *tactical) timers(note alarm) {
	note(t.beatAt())
	t.turn.timers(note)
	for _, s := range t.seats {
		if s.hand.owed > 0 {
			note(s.hand.payBy)
		}
	}
}

func (t *tactical) show(v *View) {
	t.turn.show(v)
	v.Discarded = t.discarded
}

func (t *tactical) hash(h *hasher) {
	h.ints(int(t.turn.step), t.turned, t.startupRace, t.turn.seat, t.turn.thinks)
	h.ints(int(t.discarded), t.discardRace, t.giver)
	h.flags(t.turning, t.turn.beat, t.turn.took, t.turn.scored)
	h.times(t.turn.since, t.turn.awayUntil)
	h.mark(t.startupWin)
}
