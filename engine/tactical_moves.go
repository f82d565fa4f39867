package engine

import (
	"errors"
	"fmt"
	"slices"

	"lanset/engine/game"
)

var (
	errDead    = errors.New("you are out of this round")
	errOwing   = errors.New("first put a card from your hand on the board, as your forfeit")
	errSkipped = errors.New("your time was up")
)

// tacticalSets lists the sets among cards that count under the rules.
func tacticalSets(rules Rules, cards []Card) [][]Card {
	return slices.DeleteFunc(findSets(cards), func(set []Card) bool {
		return rules.OneFeature && Differences(set[0], set[1]) != 1
	})
}

// completedBy lists the sets on the board that hold one card.
func completedBy(rules Rules, lying board, card Card) [][]Card {
	if card == NoCard {
		return nil
	}
	return slices.DeleteFunc(tacticalSets(rules, lying), func(set []Card) bool { return !slices.Contains(set, card) })
}

func tacticalClaims(v View) [][]Card {
	if v.You < 0 || v.You >= len(v.Seats) {
		return tacticalSets(v.Rules, v.Board)
	}
	switch you := v.Seats[v.You]; {
	case you.Dead:
	case v.Startup || v.Turn == v.You && !v.Beat && !v.Took:
		return tacticalSets(v.Rules, slices.Concat(v.Board, you.Hand))
	case v.Rules.Snatch:
		return completedBy(v.Rules, v.Board, v.Discarded)
	}
	return nil
}

func (t *tactical) lying() [][]Card { return tacticalSets(t.m.rules, t.m.round.board) }

// agreeNone is never reached, since allows refuses that vote.
func (t *tactical) agreeNone() {}

// entitled reports whether a seat may take any set from its hand and the board.
func (t *tactical) entitled(seat int) bool {
	onTurn := t.turn == seat && (t.step == drawing || t.step == acting) && t.m.race > t.startupRace
	return t.step == inStartup || onTurn && !t.took
}

// snatching is true after every discard, set or no set, so it gives nothing away.
func (t *tactical) snatching() bool { return t.m.rules.Snatch && t.discarded != NoCard }

func (t *tactical) allows(seat int, verb Verb) error {
	s := t.m.seats[seat]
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
	case verb.races():
		if t.entitled(seat) || t.snatching() {
			return nil
		}
		return t.notNow(seat)
	case t.turn != seat || t.step != acting:
		return t.notNow(seat)
	case t.awaiting(s):
		return errDealing
	case t.m.round.call.made():
		return errHeld
	case verb == DoPass:
		return when(len(h.cards) > 0, "you can pass only with an empty hand: discard a card to end your turn")
	}
	return when(len(h.cards) == 0, "you have no card to discard: take a set, or pass")
}

func (t *tactical) notNow(seat int) error {
	switch {
	case t.step == inStartup:
		return errors.New("the turns have not begun: anyone may claim a set")
	case t.turn != seat:
		return fmt.Errorf("it is %s's turn", t.m.seats[t.turn].name)
	case t.step == skippedTurn:
		return errSkipped
	case t.took:
		return errors.New("you have taken this turn's set: now discard")
	}
	return errors.New("wait for your card")
}

func (t *tactical) reaches(mv move, card Card) bool {
	return t.m.round.board.has(card) || t.m.findInHand(&t.m.seats[mv.Seat].hand, card, mv.peek) >= 0
}

func (t *tactical) plan(mv move) (effect, error) {
	switch h := &t.m.seats[mv.Seat].hand; {
	case mv.Verb == DoDiscard:
		return t.planDiscard(mv)
	case mv.Verb == DoPass:
		return func() {
			h.passed = true
			t.m.tell(News{Kind: Notice, Event: Passed, Seat: mv.Seat, Text: t.m.seats[mv.Seat].name + " passes."})
			t.endTurn()
		}, nil
	case !h.in:
		return nil, errDead
	case h.owed > 0:
		return nil, errOwing
	case mv.race <= t.startupRace:
		// Even if the turn is now theirs: only the startup's fastest claim counts.
		return t.m.late(mv, t.startupWin, "the startup was over"), nil
	case t.entitled(mv.Seat) && mv.Verb == DoCall:
		return t.m.call(mv), nil
	case t.entitled(mv.Seat):
		return t.judge(mv), nil
	}
	return t.planOutOfTurn(mv)
}

func (t *tactical) planOutOfTurn(mv move) (effect, error) {
	m := t.m
	snatch := m.rules.Snatch && t.discardRace > 0 && m.round.board.hasAll(mv.Cards)
	current := t.snatching() && mv.race >= t.discardRace
	switch {
	case snatch && current && mv.Verb == DoCall:
		return m.call(mv), nil
	case snatch && (t.free(mv.Cards) || current && t.why(mv.Cards) != ""):
		return t.judge(mv), nil
	case snatch:
		late := m.late(mv, mark{}, "only a set completed by the latest discard is free")
		return func() {
			m.endCall() // if it was theirs, they did name a true set
			late()
		}, nil
	case mv.race > m.seats[mv.Seat].hand.grace:
		return nil, t.notNow(mv.Seat)
	case m.round.lastWin.made() && m.round.lastWin.during+graceRaces >= mv.race:
		return m.late(mv, m.round.lastWin, "a set had just been taken"), nil
	}
	return m.late(mv, mark{}, "the time for it was over"), nil
}

// free reports whether anyone may take these cards.
func (t *tactical) free(cards []Card) bool {
	return t.snatching() && slices.Contains(cards, t.discarded) && t.m.round.board.hasAll(cards) && t.why(cards) == ""
}

func (t *tactical) why(cards []Card) string {
	if why := Why(cards); why != "" {
		return why
	}
	if n := Differences(cards[0], cards[1]); t.m.rules.OneFeature && n != 1 {
		return fmt.Sprintf("they differ in %d features, and at this table only one may", n)
	}
	return ""
}

func (t *tactical) judge(mv move) effect {
	if why := t.why(mv.Cards); why != "" {
		return t.m.wrong(mv, why)
	}
	return func() { t.take(mv) }
}

func (t *tactical) take(mv move) {
	m := t.m
	h, snatched := &m.seats[mv.Seat].hand, t.free(mv.Cards)
	by := m.win(mv)
	for _, card := range mv.Cards {
		if !m.round.board.lift(card) {
			h.remove(m.findInHand(h, card, mv.peek))
		}
		m.spend(card, by)
		if card == t.discarded {
			t.discarded = NoCard
		}
	}
	m.round.board.trim()
	h.pile = append(h.pile, slices.Clone(mv.Cards))
	t.forgetPasses()
	t.fine(mv.Seat, "make", 1, "taking a set")
	t.scored = t.scored || mv.Seat == t.turn
	switch {
	case t.step == inStartup:
		h.refill(handSize)
		t.startupWin = by
		t.endStartup(mv.Seat)
	case !snatched:
		t.took = true
		h.refill(handSize + 1)
	}
}

func (t *tactical) forgetPasses() {
	for _, s := range t.m.seats {
		s.hand.passed = false
	}
}

func (t *tactical) planDiscard(mv move) (effect, error) {
	if len(mv.Cards) != 1 {
		return nil, errors.New("a discard is one card")
	}
	h, card := &t.m.seats[mv.Seat].hand, mv.Cards[0]
	i := t.m.findInHand(h, card, mv.peek)
	switch {
	case i < 0:
		return nil, fmt.Errorf("%v is not in your hand", card)
	case h.owed > 0:
		return func() { t.payForfeit(mv.Seat, i, card) }, nil
	}
	return func() { t.discard(i, card) }, nil
}

// discard ends the turn with the card at index i of the player's hand.
func (t *tactical) discard(i int, card Card) {
	m := t.m
	t.announceGift(true)
	t.putDown(t.turn, i, card, Discarded, "discards")
	t.discarded, t.discardRace = card, m.race
	if t.step == acting && len(completedBy(m.rules, m.round.board, card)) > 0 {
		t.giver = t.turn
	}
	t.endTurn()
	t.beat, m.stirred = m.rules.Snatch, false
}

// putDown moves a card from a hand to the board, which opens a race.
func (t *tactical) putDown(seat, i int, card Card, event Event, how string) {
	m, s := t.m, t.m.seats[seat]
	s.hand.remove(i)
	m.round.board.lay(card)
	m.round.sights[card].seen = true
	t.forgetPasses()
	m.tell(News{Kind: Notice, Event: event, Seat: seat, Cards: []Card{card}, Text: fmt.Sprintf("%s %s %s.", s.name, how, card.Words())})
	m.openRace()
}

func (t *tactical) endTurn() {
	if !t.scored && t.m.status(t.m.seats[t.turn]) == game.Present {
		t.fine(t.turn, "miss", 1, "a turn without a set")
	}
	t.m.stirred = true // the next player's time starts now, even with no card to draw
	t.nextTurn(t.turn)
}
