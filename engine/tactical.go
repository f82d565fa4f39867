package engine

import (
	"fmt"
	"slices"
	"time"

	"lanset/engine/game"
)

const (
	// startupCards is how many cards the startup turns up at most.
	startupCards = 12
	// awayWait is how long a turn waits for a player who is away.
	awayWait = 30 * time.Second
	// graceRaces covers a refill and the next draw, which follow at once when a
	// player's chance to claim ends.
	graceRaces = 2
)

// step is how far a round of Tactical, or its present turn, has come.
type step uint8

const (
	inStartup   step = iota // the free-for-all
	beforeTurn              // waiting for the beat, or for another player's refill
	drawing                 // the turn's card is on its way
	acting                  // the player may take a set, and must discard
	skippedTurn             // time is up, and the table discards for them
)

// tactical is FatPhil's Tactical Set. This file holds what happens with nobody
// moving; tactical_moves.go holds what the players do, and tactical_penalty.go
// what it can cost them.
type tactical struct {
	m     *Match
	step  step
	since time.Duration // in play: when the step began, or the last card was turned up

	turned      int // startup: cards turned up
	turning     bool
	startupWin  mark
	startupRace int // the race in which the startup ended

	turn      int
	beat      bool          // a discard has just been made, with snatching on
	took      bool          // the turn's one set is taken
	scored    bool          // the player has won a set in this turn, if only by snatching
	awayUntil time.Duration // in play
	thinks    int           // think fines charged in this turn

	discarded   Card // the latest discard, while it lies on the board
	discardRace int
	giver       int // who is to be fined for it, once that gives nothing away
}

func (t *tactical) begin() {
	m, dealt := t.m, 0
	for _, s := range m.seats {
		// Players who had left may come back to more seats than the deck can serve.
		if m.sitting(s) && dealt < m.rules.seatLimit() {
			s.hand = hand{in: true, due: handSize, exposed: m.rules.OpenHands}
			dealt++
		}
	}
}

func (t *tactical) end() { t.announceGift(true) }

// playing reports whether a seat gets turns. One that has left keeps its hand,
// in case it comes back, but nothing waits for it.
func (t *tactical) playing(s *seat) bool { return s.hand.in && t.m.sitting(s) }

func (t *tactical) due() []draw {
	var draws []draw
	left := t.m.undealt()
	if t.turning && left > 0 {
		draws, left = toBoard(1), left-1
	}
	for i, s := range t.m.seats {
		h := &s.hand
		for range min(h.due, left) {
			draws, left = append(draws, draw{seat: i, private: !h.exposed}), left-1
		}
		forced := t.forced(i)
		for j, c := range h.cards {
			if c.card == NoCard && (h.exposed || j == forced) {
				draws = append(draws, draw{seat: i, again: true, position: c.position})
			}
		}
	}
	return draws
}

func (t *tactical) place(draws []draw, cards []Card) {
	m := t.m
	for i, d := range draws {
		if d.seat == NoSeat {
			m.round.board.lay(cards[i])
			t.turned, t.turning = t.turned+1, false
		} else if h := &m.seats[d.seat].hand; d.again {
			h.cards[h.index(d.position)].card = cards[i]
		} else if h.in {
			h.cards, h.due = append(h.cards, held{d.position, cards[i]}), max(0, h.due-1)
		} else {
			m.spend(cards[i], m.byNobody())
		}
		if t.step == inStartup && !d.again {
			t.since = m.now
		}
	}
}

// awaiting reports whether a card is still to come to a hand.
func (t *tactical) awaiting(s *seat) bool { return s.hand.due > 0 && t.m.undealt() > 0 }

func (t *tactical) advance() bool {
	m := t.m
	for i, s := range m.seats {
		if s.hand.in && m.status(s) == game.Out {
			m.retire(&s.hand)
		}
		t.collectForfeits(i)
	}
	t.announceGift(false)
	if reason := t.finished(); reason != "" {
		m.notice(NoSeat, reason)
		m.endRound()
		return true
	}
	switch {
	case t.step == inStartup:
		return t.advanceStartup()
	case !t.playing(m.seats[t.turn]):
		t.nextTurn(t.turn)
		return true
	}
	return t.advanceTurn()
}

// finished says why the round is over, if it is.
func (t *tactical) finished() string {
	m := t.m
	players := m.countSeats(t.playing)
	switch {
	case players < 2:
		return "The round is over: fewer than two players are left in it."
	case m.undealt() > 0 || m.countSeats(func(s *seat) bool { return t.playing(s) && len(s.hand.cards) > 0 }) > 0:
		return ""
	case len(t.lying()) == 0:
		return "The round is over: the hands are empty, and no set is left."
	case m.countSeats(func(s *seat) bool { return t.playing(s) && s.hand.passed }) == players:
		return "The round is over: everyone has passed."
	}
	return ""
}

// beatAt is when the startup turns its next card, or the next turn begins.
func (t *tactical) beatAt() (time.Duration, bool) {
	m := t.m
	ok := !m.round.call.made() && !t.turning && m.countSeats(t.awaiting) == 0
	switch {
	case t.step == inStartup:
		return t.since + m.rules.Pace, ok
	case t.beat:
		return t.since + m.rules.Pace/2, ok
	}
	return t.since, ok
}

func (t *tactical) beatPassed() bool {
	at, ok := t.beatAt()
	return ok && t.m.now >= at
}

func (t *tactical) advanceStartup() bool {
	switch {
	case !t.beatPassed():
		return false
	case t.turned < startupCards && t.m.undealt() > 0:
		t.turning = true
	default:
		t.m.notice(NoSeat, "Nobody claimed a set, so the turns begin.")
		t.endStartup(t.m.dealer)
	}
	return true
}

func (t *tactical) endStartup(after int) {
	for _, s := range t.m.seats {
		s.hand.grace = t.m.race + graceRaces
	}
	t.turning, t.startupRace, t.m.stirred = false, t.m.race, true
	t.nextTurn(after)
}

func (t *tactical) nextTurn(after int) {
	t.turn = t.m.leftOf(after, t.playing)
	t.enter(beforeTurn)
	t.beat, t.took, t.scored, t.awayUntil, t.thinks = false, false, false, 0, 0
}

func (t *tactical) enter(s step) { t.step, t.since = s, t.m.now }

func (t *tactical) advanceTurn() bool {
	m, s := t.m, t.m.seats[t.turn]
	h := &s.hand
	switch {
	case t.step == beforeTurn && t.beatPassed():
		h.refill(min(len(h.cards)-h.owed+h.short+1, handSize+1))
		t.enter(drawing)
		return true
	case t.step == beforeTurn || t.awaiting(s):
		return false
	case t.step == drawing:
		t.enter(acting)
		return true
	case len(h.cards) == 0 && (t.took || t.step == skippedTurn):
		h.passed = !t.took
		t.endTurn()
		return true
	case t.step == skippedTurn:
		i := t.forced(t.turn)
		if h.owed > 0 || h.cards[i].card == NoCard || m.round.call.made() {
			return false
		}
		t.discard(i, h.cards[i].card)
		return true
	}
	return t.watchClock()
}

// watchClock fines and skips a player who takes too long.
func (t *tactical) watchClock() bool {
	m, s := t.m, t.m.seats[t.turn]
	if m.status(s) == game.Present {
		t.awayUntil = 0
	} else if t.awayUntil == 0 {
		t.awayUntil = m.now + awayWait
	}
	t.fineThinking()
	if until := t.turnUntil(); until == 0 || m.now < until || m.round.call.made() {
		return false
	}
	m.notice(t.turn, fmt.Sprintf("%s's turn is skipped.", s.name))
	s.hand.grace, s.hand.payBy = m.race+graceRaces, min(s.hand.payBy, m.now)
	t.enter(skippedTurn)
	return true
}

// turnUntil is when the turn will be skipped, or 0.
func (t *tactical) turnUntil() time.Duration {
	if t.step != acting {
		return 0
	}
	limit := t.since + t.m.rules.TurnTime
	if t.m.rules.TurnTime == Off || t.awayUntil != 0 && t.awayUntil < limit {
		return t.awayUntil
	}
	return limit
}

// forced is the index of the card that the table is taking from a hand, or -1.
// It is the newest, which its holder has had least time to count on.
func (t *tactical) forced(seat int) int {
	h := &t.m.seats[seat].hand
	if skipped := t.step == skippedTurn && t.turn == seat; !skipped && !t.overdue(h) {
		return -1
	}
	// A draw can arrive while the card is being opened, and must stay private.
	if i := slices.IndexFunc(h.cards, func(c held) bool { return c.card != NoCard }); i >= 0 && !h.exposed {
		return i
	}
	return len(h.cards) - 1
}

func (t *tactical) timers(note func(time.Duration)) {
	if at, ok := t.beatAt(); ok && t.step <= beforeTurn {
		note(at)
	}
	note(t.turnUntil())
	if t.thinking() && t.thinks < thinksAnnounced {
		note(t.since + time.Duration(t.thinks+1)*thinkEvery)
	}
	for _, s := range t.m.seats {
		if s.hand.owed > 0 {
			note(s.hand.payBy)
		}
	}
}

func (t *tactical) show(v *View) {
	v.Startup = t.step == inStartup
	v.Turn, v.TurnUntil = t.turn, t.m.onClock(t.turnUntil())
	v.Beat, v.Took = t.step == beforeTurn, t.took || t.step == skippedTurn
	v.Discarded = t.discarded
}

func (t *tactical) hash(h *hasher) {
	h.ints(int(t.step), t.turned, t.startupRace, t.turn, t.thinks, int(t.discarded), t.discardRace, t.giver)
	h.flags(t.turning, t.beat, t.took, t.scored)
	h.times(t.since, t.awayUntil)
	h.mark(t.startupWin)
}
