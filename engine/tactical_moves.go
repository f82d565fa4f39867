package engine

import (
	"errors"
	"fmt"
	"slices"
)

var (
	errDead    = errors.New("you are out of this round")
	errOwing   = errors.New("first put a card from your hand on the board, as your forfeit")
	errSkipped = errors.New("your time was up")
)

// agreeNone is never reached, since allows refuses that vote.
func (t *tactical) agreeNone() {}

// entitled reports whether a seat may take any set from its hand and the board.
func (t *tactical) entitled(s *seat) bool {
	return t.turn.step == inStartup || t.turn.mayTake(s) && t.races.current > t.startupRace
}

// snatching is true after every discard, set or no set, so it gives nothing away.
func (t *tactical) snatching() bool { return t.rules.Snatch && t.discarded != NoCard }

func (t *tactical) allows(s *seat, verb Verb) error {
	h := &s.hand
	switch {
	case verb == DoNoSet:
		return errors.New("there is no vote for more cards in Tactical")
	case verb == DoHint:
		return nil
	case !h.in:
		return errDead
	case t.overdue(h):
		return errSkipped
	case h.owed > 0 && verb == DoDiscard:
		return nil
	case h.owed > 0:
		return errOwing
	case verb.races() && (t.entitled(s) || t.snatching()):
		return nil
	case verb.races() || t.turn.seat != s.Seat || t.turn.step != acting:
		return t.turn.notNow(s)
	case t.awaiting(s):
		return errDealing
	case t.call.made():
		return errHeld
	case verb == DoPass:
		return when(len(h.cards) > 0, "you can pass only with an empty hand: discard a card to end your turn")
	}
	return when(len(h.cards) == 0, "you have no card to discard: take a set, or pass")
}

func (t *tactical) plan(mv move) (effect, error) {
	switch h := &mv.by.hand; {
	case mv.Verb == DoDiscard:
		return t.planDiscard(mv)
	case mv.Verb == DoPass:
		return func() {
			h.passed = true
			t.event(mv.by, Passed, mv.by.Name+" passes.")
			t.turn.end()
		}, nil
	case !h.in:
		return nil, errDead
	case h.owed > 0:
		return nil, errOwing
	case mv.race <= t.startupRace:
		// Even if the turn is now theirs: only the startup's fastest claim counts.
		return nil, lateTo(t.startupWin, "the startup was over")
	case t.entitled(mv.by):
		return t.judgeCards(mv)
	}
	// Out of turn, only a snatch counts.
	calling := t.caller() == mv.Seat && !t.rules.legacy()
	snatch := t.rules.Snatch && t.discardRace > 0 && (t.board.hasAll(mv.Cards) || calling)
	current := t.snatching() && mv.race >= t.discardRace
	switch {
	case snatch && current && mv.Verb == DoCall,
		snatch && (t.free(mv.Cards) || current && t.rules.Why(mv.Cards) != ""):
		return t.judgeCards(mv)
	case snatch:
		return nil, late{why: "only a set completed by the latest discard is free", named: true}
	case mv.race > mv.by.hand.grace:
		return nil, t.turn.notNow(mv.by)
	case t.lastWin.made() && t.lastWin.during+graceRaces >= mv.race:
		return nil, lateTo(t.lastWin, "a set had just been taken")
	}
	return nil, late{why: "the time for it was over"}
}

// free reports whether anyone may take these cards.
func (t *tactical) free(cards []Card) bool {
	return t.snatching() && slices.Contains(cards, t.discarded) && t.board.hasAll(cards) && t.rules.Why(cards) == ""
}

func (t *tactical) take(mv move) {
	h, snatched := &mv.by.hand, t.free(mv.Cards)
	by := t.win(mv)
	for _, card := range mv.Cards {
		if !t.board.lift(card) {
			h.remove(t.findInHand(h, card, mv.peek))
		}
		t.spend(card, by)
		if card == t.discarded {
			t.discarded = NoCard
		}
	}
	t.board.trim()
	h.pile = append(h.pile, mv.Cards)
	t.forgetPasses()
	t.fine(mv.by, "make", 1, "taking a set")
	t.turn.scored = t.turn.scored || mv.Seat == t.turn.seat
	switch {
	case t.turn.step == inStartup:
		h.refill(handSize)
		t.startupWin = by
		t.endStartup(mv.Seat)
	case !snatched:
		t.turn.took = true
		h.refill(handSize + 1)
	}
}

func (t *tactical) forgetPasses() {
	for _, s := range t.seats {
		s.hand.passed = false
	}
}

func (t *tactical) planDiscard(mv move) (effect, error) {
	if len(mv.Cards) != 1 {
		return nil, errors.New("a discard is one card")
	}
	h, card := &mv.by.hand, mv.Cards[0]
	i := t.findInHand(h, card, mv.peek)
	switch {
	case i < 0:
		return nil, fmt.Errorf("%v is not in your hand", card)
	case h.owed > 0:
		return func() { t.payForfeit(mv.by, i, card) }, nil
	}
	return func() { t.discard(i, card) }, nil
}

// discard ends the turn with the card at index i of the player's hand.
func (t *tactical) discard(i int, card Card) {
	t.announceGift(true)
	t.putDown(t.turn.player(), i, card, Discarded, "discards")
	t.discarded, t.discardRace = card, t.races.current
	if t.turn.step == acting && len(t.rules.completedBy(t.board, card)) > 0 {
		t.giver = t.turn.seat
	}
	t.turn.end()
	t.turn.beat, t.races.due = t.rules.Snatch, false
}

// putDown moves a card from a hand to the board, which opens a race.
func (t *tactical) putDown(s *seat, i int, card Card, event Event, how string) {
	s.hand.remove(i)
	t.board.lay(card)
	t.sights[card] = mark{}
	t.forgetPasses()
	t.tell(s, News{Event: event, Cards: []Card{card}, Text: fmt.Sprintf("%s %s %s.", s.Name, how, card.Words())})
	t.openRace()
}
