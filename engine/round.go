package engine

import (
	"errors"
	"time"

	"lanset/engine/game"
)

// returnWait is long enough to start the program again after quitting by mistake.
const returnWait = 8 * time.Second

// round is the play of one deck: it asks for the cards, runs the timers, and judges whether
// a call or a claim came in time. What differs from mode to mode is left to its flow.
type round struct {
	playfield
	firstRace int
	dealAt    time.Duration // in play: when the countdown ends; 0 once it has
	over      bool          // it has been closed

	// How the previous round's cards were last seen, and who won its last set,
	// for the claims that arrive after it has ended.
	before    sightings
	beforeWin mark
}

func newRound(t *table) *round {
	r := new(round)
	r.table, r.dealer, r.sights = t, NoSeat, sightings{}
	r.flow = newFlow(&r.playfield)
	return r
}

// next begins the round that follows this one.
func (r *round) next(dealer int, countdown time.Duration) *round {
	next := newRound(r.table)
	next.dealer, next.firstRace = dealer, r.races.current+1
	next.before, next.beforeWin = r.sights, r.lastWin
	if countdown > 0 {
		next.dealAt = r.clock.play + countdown
	}
	r.decks++
	r.races.due = false
	next.forgetBoard()
	for _, s := range r.seats {
		s.hand, s.waitUntil, s.tally.died = hand{}, 0, false
	}
	next.flow.begin()
	return next
}

// close settles what is still open when the round stops, for any reason.
func (r *round) close() {
	r.complete = r.complete || r.outcome == playedOut
	r.outcome, r.over, r.dealAt, r.races.due = undecided, true, 0, false
	for _, s := range r.seats {
		if s.delayed != nil {
			r.tellLate(r.delayedMove(s), late{why: "the round was over"})
		}
		s.delayed, s.lapsed = nil, false
	}
	r.flow.end()
	r.endCall()
	r.forgetBoard()
}

func (r *round) giveUp(text string) {
	r.notice(nil, text)
	r.outcome = givenUp
}

// advance takes one step that needs no move, and reports whether it did.
func (r *round) advance() bool {
	if r.expireCall() || r.endDelay() {
		return true
	}
	if r.clock.beyondLimit(r.clock.play) {
		r.event(nil, TimeUp, "Time is up.")
		r.outcome = timeUp
		return true
	}
	if r.clock.play < r.dealAt {
		return false
	}
	r.dealAt = 0
	return r.heldUntil() == 0 && r.flow.advance()
}

// timers passes on each time of play at which advance may have work.
func (r *round) timers(note alarm) {
	note(r.dealAt)
	note(r.heldUntil())
	note(r.call.until)
	note(r.clock.limit)
	for _, s := range r.seats {
		note(s.waitUntil)
		if s.delayed != nil {
			note(max(s.delayed.until, r.clock.play+1))
		}
	}
	r.flow.timers(note)
}

// heldUntil is how long, in play, a round of hands stands still because a player
// has left only one other in it, and may yet join again. It is 0 if it does not.
func (r *round) heldUntil() (until time.Duration) {
	if r.rules.first() || r.seats.count((*seat).inRound) != 1 {
		return 0
	}
	for _, s := range r.seats {
		if s.hand.in && s.Status() == game.Left && r.clock.play < s.active+returnWait {
			until = max(until, s.active+returnWait)
		}
	}
	return until
}

// allows says why a seat may not use one of the verbs of play now.
func (r *round) allows(s *seat, verb Verb) error {
	switch {
	case s.sittingOut:
		return errResting
	case r.clock.paused:
		return errors.New("the game is paused")
	case r.dealt == 0, r.asked != nil && (verb == DoNoSet || verb == DoHint):
		return errDealing
	case !verb.races() && r.heldUntil() != 0:
		return errors.New("wait a moment: the player who left may come back")
	case verb.races() && s.waitUntil != 0:
		return errWaiting
	case verb.races() && s.delayed != nil:
		return errDelayed
	case verb.races() && r.call.made() && (verb == DoCall || r.caller() != s.Seat):
		return errHeld
	case verb == DoHint && max(r.hints, s.hints) >= r.rules.Pick():
		return errors.New("the whole set has been hinted")
	}
	return r.flow.allows(s, verb)
}

// followStatus starts a seat afresh when it comes or goes. It lets go of what the seat had
// under way, since a lost link is not its player's fault.
func (r *round) followStatus(s *seat) {
	s.active, s.alertness, s.votes, s.busyUntil, s.lapsed = r.clock.play, awake, [ballots]bool{}, 0, false
	if r.caller() == s.Seat {
		r.endCall()
	}
	if s.delayed != nil && (s.delayed.Verb == DoCall || !s.taken()) {
		s.delayed = nil
	}
}

// hint shows one more card to all, or to one gentle seat. It only counts: View picks
// the cards, since they may differ from seat to seat.
func (r *round) hint(only *seat) {
	count := &r.hints
	if only != nil {
		only.hints, count = max(only.hints, r.hints), &only.hints
	}
	n := News{Event: Hinted, Text: "Hint: there is no set here.", private: only != nil}
	if r.rules.tactical() || r.rules.party() {
		*count++
		n.Text = "Hint: whoever can take a set now sees one more card of it."
	} else if claims := r.flow.claims(); len(claims) > 0 {
		card := claims[0][*count]
		*count++
		n.Text, n.Cards = "Hint: "+card.Words()+".", []Card{card}
	}
	r.tell(only, n)
}
