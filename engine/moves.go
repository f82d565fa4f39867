package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/engine/game"
)

// move is an action with all that is needed to judge it.
type move struct {
	wireMove
	race int           // the race that its author had on screen
	at   time.Duration // its own stamp, which may lie before the clock
	peek game.Peek     // its author's private cards; may be nil
}

// effect is a move that has passed every check, and has changed nothing yet.
type effect func()

// verbs is every verb, in the order of View.Can.
var verbs = []Verb{
	DoStart, DoCall, DoClaim, DoNoSet, DoDiscard, DoPass, DoChat, DoHint, DoPause, DoEnd,
	DoKick, DoRematch, DoAddBot, DoRemoveBot, DoHandicap, DoNote, DoAutoplay,
}

// races reports whether players race each other with a verb.
func (v Verb) races() bool { return v == DoCall || v == DoClaim }

// Refusals that several verbs share.
var (
	errNotStarted = errors.New("the game has not started")
	errOver       = errors.New("the game is over")
	errUnderWay   = errors.New("the game is under way")
	errPaused     = errors.New("the game is paused")
	errDealing    = errors.New("wait for the new cards")
	errVoted      = errors.New("you have voted for that already")
	errHeld       = errors.New("a call holds the board")
	errWaiting    = errors.New("a wrong claim costs a second's wait")
	errHostedBot  = errors.New("a bot only plays cards")
)

// Prepare checks an action against the state, and encodes it as the body of a
// move. Its error is fit to show the player. The positions in open are the
// private cards that the move shows, which must come back in Move.Opened.
//
// A claim or a call that has lost its race is no error: it gets a Late verdict.
func (m *Match) Prepare(seat int, a Action, peek game.Peek) (body []byte, open []int, err error) {
	if !m.hasSeat(seat) {
		return nil, nil, errors.New("you are watching, and have no seat")
	}
	w := toWire(seat, a)
	w.Resume = a.Verb == DoPause && m.paused
	if a.Verb.races() {
		w.Race = m.race
	}
	if _, err := m.plan(move{wireMove: w, race: m.race, at: m.clock, peek: peek}); err != nil {
		return nil, nil, err
	}
	hand := &m.seats[seat].hand
	for _, card := range w.Cards {
		if i := m.findInHand(hand, card, peek); i >= 0 && hand.cards[i].card == NoCard {
			open = append(open, hand.cards[i].position)
		}
	}
	return encode(w), open, nil
}

// plan is the one place where a move is judged, for Prepare and Apply alike.
func (m *Match) plan(mv move) (effect, error) {
	if err := m.mayAct(mv.Seat); err != nil {
		return nil, err
	}
	switch mv.Verb { // these two have a third outcome besides yes and no: late
	case DoClaim:
		return m.planClaim(mv)
	case DoCall:
		return m.planCall(mv)
	}
	if err := m.allows(mv.Seat, mv.Verb); err != nil {
		return nil, err
	}
	switch mv.Verb {
	case DoStart:
		return m.beginGame, nil
	case DoDiscard, DoPass:
		return m.mode.plan(mv)
	case DoChat:
		return m.planChat(mv)
	case DoKick:
		return m.planKick(mv)
	case DoAddBot:
		return m.planAddBot(mv)
	case DoRemoveBot:
		return m.planRemoveBot(mv)
	case DoHandicap:
		return m.planHandicap(mv)
	case DoAutoplay:
		return m.planAutoplay(mv)
	case DoNote:
		return func() { m.seats[mv.Seat].note = Clean(mv.Text, maxNote) }, nil
	}
	return m.planVote(mv)
}

func (m *Match) mayAct(seat int) error {
	switch m.status(m.seats[seat]) {
	case game.Present:
		return nil
	case game.Out:
		return errors.New("you are out of this table")
	}
	return errors.New("you are not back at the table yet")
}

// allows says why a seat may not use a verb now, whatever its arguments.
func (m *Match) allows(seat int, verb Verb) error {
	s := m.seats[seat]
	if b := slices.Index(ballotVerbs[:], verb); b >= 0 && s.votes[b] {
		return errVoted
	}
	switch verb {
	case DoCall, DoClaim, DoNoSet, DoDiscard, DoPass:
		return m.allowsPlay(seat, verb)
	case DoNote:
		return nil
	}
	if s.hosted {
		return errHostedBot
	}
	switch verb {
	case DoHint:
		return m.allowsPlay(seat, verb)
	case DoStart:
		return m.allowsGame(gathering)
	case DoRematch:
		return m.allowsGame(ended)
	case DoPause, DoEnd:
		return m.needStage(running)
	case DoChat:
		return cause(
			when(m.rules.NoChat, "chat is off at this table"),
			when(s.mutedUntil != 0, "too many messages: wait a second"))
	case DoKick:
		return when(m.countSeats(m.kickable) < 2, "there is nobody to vote out")
	case DoAddBot:
		return m.Refusal()
	case DoRemoveBot:
		return cause(
			when(m.stage == running, "a bot can only be removed between games"),
			when(m.countSeats(removable) == 0, "there is no bot to remove"))
	case DoHandicap, DoAutoplay:
		return nil
	}
	return fmt.Errorf("unknown action %.20q", verb)
}

func (m *Match) allowsGame(from stage) error {
	return cause(m.needStage(from), when(!m.enoughPlayers(), "Tactical needs two players: wait for another, or add a bot"))
}

func (m *Match) allowsPlay(seat int, verb Verb) error {
	switch {
	case m.stage != running:
		return m.needStage(running)
	case m.paused:
		return errPaused
	case m.round.dealt == 0, m.want != nil && (verb == DoNoSet || verb == DoHint):
		return errDealing
	case verb.races() && m.seats[seat].waitUntil != 0:
		return errWaiting
	case verb.races() && m.round.call.made() && (verb == DoCall || m.caller() != seat):
		return errHeld
	case verb == DoHint && m.round.hints >= m.rules.pick():
		return errors.New("the whole set has been hinted")
	}
	return m.mode.allows(seat, verb)
}

func (m *Match) needStage(need stage) error {
	if m.stage == need {
		return nil
	}
	return [...]error{gathering: errNotStarted, running: errUnderWay, ended: errOver}[m.stage]
}

// when refuses with a reason if a condition holds.
func when(refused bool, reason string) error {
	if refused {
		return errors.New(reason)
	}
	return nil
}

// cause returns the first refusal.
func cause(refusals ...error) error {
	for _, err := range refusals {
		if err != nil {
			return err
		}
	}
	return nil
}
