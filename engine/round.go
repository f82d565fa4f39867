package engine

import (
	"errors"
	"time"

	"lanset/engine/game"
)

// returnWait is long enough to start the program again after quitting by mistake.
const returnWait = 8 * time.Second

// outcome is how a round has ended.
type outcome uint8

const (
	undecided outcome = iota
	playedOut
	givenUp // the game ends with it
)

// round is the play of one deck: its cards, its calls and its claims. What
// differs from mode to mode is left to its flow.
type round struct {
	*table
	layout
	flow    flow
	outcome outcome // set to have the Match close the round

	dealer, firstRace, hints int
	lastWin, call            mark
	callUntil                time.Duration // in play
	dealAt                   time.Duration // in play: when the countdown ends; 0 once it has

	// How the previous round's cards were last seen, and who won its last set,
	// for the claims that arrive after it has ended.
	before    sightings
	beforeWin mark
}

func newRound(t *table, dealer int) *round {
	r := &round{table: t, dealer: dealer}
	cards := t.rules.deck().pack.packSize()
	r.sights, r.before, r.flow = make(sightings, cards), make(sightings, cards), newFlow(r)
	return r
}

// next begins the round that follows this one.
func (r *round) next(dealer int) *round {
	next := newRound(r.table, dealer)
	next.firstRace, next.beforeWin = r.races.current+1, r.lastWin
	if len(r.sights) == len(next.sights) { // or else the deck has changed
		next.before = r.sights
	}
	if r.rules.Countdown > 0 {
		next.dealAt = r.clock.play + r.rules.Countdown
	}
	next.races.due = false
	next.forgetBoard()
	for _, s := range r.seats.all {
		s.hand, s.waitUntil, s.tally.died = hand{}, 0, false
		s.tally.played = s.tally.played || s.taken()
	}
	next.flow.begin()
	return next
}

// advance takes one step that needs no move, and reports whether it did.
func (r *round) advance() bool {
	if r.clock.play < r.dealAt {
		return false
	}
	r.dealAt = 0
	return r.expireCall() || r.heldUntil() == 0 && r.flow.advance()
}

// heldUntil is how long, in play, a round of hands stands still because a player
// has left only one other in it, and may yet join again. It is 0 if it does not.
func (r *round) heldUntil() (until time.Duration) {
	if r.rules.Version == 1 || r.seats.count((*seat).playing) != 1 {
		return 0
	}
	for _, s := range r.seats.all {
		if s.hand.in && s.status() == game.Left && r.clock.play < s.active+returnWait {
			until = max(until, s.active+returnWait)
		}
	}
	return until
}

// undealt counts the cards in the deck, those that are asked for included.
func (r *round) undealt() int { return len(r.rules.deck().faces) - r.dealt }

// allows says why a seat may not use one of the verbs of play now.
func (r *round) allows(s *seat, verb Verb) error {
	switch {
	case r.clock.paused:
		return errors.New("the game is paused")
	case r.dealt == 0, r.deals.open != nil && (verb == DoNoSet || verb == DoHint):
		return errDealing
	case !verb.races() && r.heldUntil() != 0:
		return errors.New("wait a moment: the player who left may come back")
	case verb.races() && s.waitUntil != 0:
		return errWaiting
	case verb.races() && r.call.made() && (verb == DoCall || r.caller() != s.index):
		return errHeld
	case verb == DoHint && r.hints >= r.rules.Pick():
		return errors.New("the whole set has been hinted")
	}
	return r.flow.allows(s, verb)
}

func (r *round) openRace() {
	r.races.open(r.clock.stamp)
	r.forgetBoard()
}

// forgetBoard drops the votes and hints that were about the cards as they lay.
func (r *round) forgetBoard() {
	r.hints = 0
	r.votes.clear(voteNoSet, voteHint)
}

func (r *round) togglePause() {
	r.clock.paused = !r.clock.paused
	r.news.notice(nil, map[bool]string{true: "The game is paused.", false: "The game goes on."}[r.clock.paused])
	if !r.clock.paused && r.dealt > 0 {
		r.races.open(r.clock.stamp)
		r.votes.clear(voteNoSet, voteHint)
	}
}

// hint only counts. View picks the cards, since in Tactical they may be private.
func (r *round) hint() {
	r.game.hinted = true
	n := News{Event: Hinted, Text: "Hint: there is no set here."}
	if r.rules.Mode == Tactical {
		r.hints++
		n.Text = "Hint: whoever can take a set now sees one more card of it."
	} else if claims := r.flow.claims(); len(claims) > 0 {
		card := claims[0][r.hints]
		r.hints++
		n.Text, n.Cards = "Hint: "+card.Words()+".", []Card{card}
	}
	r.news.tell(nil, n)
}
