package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/engine/game"
)

// move is an action with all that is needed to judge it.
type move struct {
	wireMove
	by    *seat
	faces []Card        // its cards
	race  int           // the race that its author had on screen
	at    time.Duration // its own stamp, which may lie before the clock
	peek  game.Peek     // its author's private cards; may be nil
}

// effect plays a move that has passed every check.
type effect func()

// verbRule is how one verb is judged.
type verbRule struct {
	verb      Verb
	allows    func(*Match, *seat, Verb) error    // why a seat may not use it now, whatever its arguments
	plan      func(*Match, move) (effect, error) // checks the arguments, and changes nothing
	bots      bool                               // a hosted bot may use it
	automatic bool                               // the program sends it, so it does not show that anyone is there
	since     int                                // the version of the rules that brought it in
}

// verbRules has every verb, in the order of View.Can.
var verbRules = []verbRule{
	{verb: DoStart, allows: allowsGame, plan: func(m *Match, _ move) (effect, error) { return m.beginGame, nil }},
	{verb: DoCall, allows: allowsPlay, plan: planPlay, bots: true},
	{verb: DoClaim, allows: allowsPlay, plan: planPlay, bots: true},
	{verb: DoNoSet, allows: allowsPlay, plan: planVote, bots: true},
	{verb: DoDiscard, allows: allowsPlay, plan: planPlay, bots: true},
	{verb: DoPass, allows: allowsPlay, plan: planPlay, bots: true},
	{verb: DoChat, allows: allowsChat, plan: planChat},
	{verb: DoHint, allows: allowsPlay, plan: planVote},
	{verb: DoPause, allows: duringGame, plan: planVote},
	{verb: DoEnd, allows: duringGame, plan: planVote},
	{verb: DoKick, allows: allowsKick, plan: planKick},
	{verb: DoRematch, allows: allowsGame, plan: planVote},
	{verb: DoAddBot, allows: withRoom, plan: planAddBot},
	{verb: DoRemoveBot, allows: allowsRemoveBot, plan: planRemoveBot},
	{verb: DoHandicap, allows: anyTime, plan: planHandicap},
	{verb: DoNote, allows: anyTime, plan: planNote, bots: true, automatic: true},
	{verb: DoAutoplay, allows: anyTime, plan: planAutoplay, automatic: true},
	{verb: DoRename, allows: allowsRename, plan: planRename, since: 2},
	{verb: DoRules, allows: allowsRules, plan: planRules, since: 2},
	{verb: DoUnready, allows: allowsUnready, plan: planUnready, since: 2},
	{verb: DoHere, allows: allowsHere, plan: planHere, since: 2, bots: true},
	{verb: DoGuests, allows: allowsGuests, plan: planGuests, since: 2},
	{verb: DoServe, allows: allowsServing, plan: planServe, since: 2, automatic: true},
	{verb: DoAddGuest, allows: allowsServing, plan: planAddGuest, since: 2, automatic: true},
	{verb: DoMoveGuest, allows: allowsServing, plan: planMoveGuest, since: 2, automatic: true},
	{verb: DoGuestStatus, allows: allowsServing, plan: planGuestStatus, since: 2, automatic: true},
}

// ruleOf returns nil for an unknown verb.
func ruleOf(verb Verb) *verbRule {
	if i := slices.IndexFunc(verbRules, func(r verbRule) bool { return r.verb == verb }); i >= 0 {
		return &verbRules[i]
	}
	return nil
}

// rule is the verb's place in verbRules, or -1.
func (v Verb) rule() int {
	return slices.IndexFunc(verbRules, func(r verbRule) bool { return r.verb == v })
}

// races reports whether players race each other with a verb.
func (v Verb) races() bool { return v == DoCall || v == DoClaim }

// Refusals that several verbs share.
var (
	errNotStarted = errors.New("the game has not started")
	errWatching   = errors.New("you are watching, and have no seat")
	errDealing    = errors.New("wait for the new cards")
	errVoted      = errors.New("you have voted for that already")
	errHeld       = errors.New("a call holds the board")
	errWaiting    = errors.New("a wrong claim costs a second's wait")
)

// Prepare checks an action against the state, and encodes it as the body of a
// move. Its error is fit to show the player. The positions in open are the
// private cards that the move shows, which must come back in Move.Opened.
//
// A claim or a call that has lost its race is no error: it gets a Late verdict.
func (m *Match) Prepare(seat int, a Action, peek game.Peek) (body []byte, open []int, err error) {
	s := m.seats.at(seat)
	if s == nil {
		return nil, nil, errors.New("you are watching, and have no seat")
	}
	w := toWire(seat, a, m.clock.paused, m.Race())
	if _, err := m.plan(move{wireMove: w, by: s, race: m.Race(), at: m.clock.now, peek: peek}); err != nil {
		return nil, nil, err
	}
	for _, card := range w.action().Cards {
		if i := m.round.findInHand(&s.hand, card, peek); i >= 0 && s.hand.cards[i].card == NoCard {
			open = append(open, s.hand.cards[i].position)
		}
	}
	if body = encode(w); len(body) > maxEncoded {
		return nil, nil, fmt.Errorf("that is too long: a move holds %d bytes", maxEncoded)
	}
	return body, open, nil
}

// peekAt lets a move's proofs stand in for its author's private view, so that
// Prepare and Apply share every check.
func peekAt(opened []game.Opening) game.Peek {
	return func(position int) (int, bool) {
		if i := slices.IndexFunc(opened, func(o game.Opening) bool { return o.Position == position }); i >= 0 {
			return opened[i].Face, true
		}
		return 0, false
	}
}

// plan is the one place where a move is judged, for Prepare and Apply alike.
func (m *Match) plan(mv move) (effect, error) {
	rule := ruleOf(mv.Verb)
	mv.faces = mv.action().Cards
	switch {
	case mv.by.status() == game.Out:
		return nil, errors.New("you are out of this table")
	case !mv.by.present():
		return nil, errors.New("you are not back at the table yet")
	case rule == nil:
		return nil, fmt.Errorf("unknown action %.20q", mv.Verb)
	}
	// A call or a claim that is not allowed may only be late, which its plan decides.
	if err := rule.refusal(m, mv.by); err != nil && !mv.Verb.races() {
		return nil, err
	}
	return rule.plan(m, mv)
}

// listed reports whether View.Can offers the verb.
func (r *verbRule) listed() bool { return !r.automatic || r.since == 0 }

func (r *verbRule) refusal(m *Match, s *seat) error {
	if m.rules.Version != 0 && m.rules.Version < r.since {
		return errors.New("this table was opened by an older lanset, which could not do that: open a new table")
	}
	if b := slices.Index(ballotVerbs[:], r.verb); b >= 0 && s.votes[b] {
		return errVoted
	}
	return cmp.Or(when(s.hosted && !r.bots, "a bot only plays cards"), r.allows(m, s, r.verb))
}

func planPlay(m *Match, mv move) (effect, error) { return m.round.plan(mv) }

func anyTime(*Match, *seat, Verb) error          { return nil }
func withRoom(m *Match, _ *seat, _ Verb) error   { return m.Refusal() }
func duringGame(m *Match, _ *seat, _ Verb) error { return m.game.need(running) }

func allowsPlay(m *Match, s *seat, verb Verb) error {
	if err := m.game.need(running); err != nil {
		return err
	}
	return m.round.allows(s, verb)
}

func allowsGame(m *Match, _ *seat, verb Verb) error {
	from := gathering
	if verb == DoRematch {
		from = ended
	}
	return cmp.Or(m.game.need(from), when(!m.enoughPlayers(), "Tactical needs two players: wait for another, or add a bot"))
}

func allowsChat(m *Match, s *seat, _ Verb) error {
	return cmp.Or(when(m.next.NoChat, "chat is off at this table"), when(s.mutedUntil != 0, "too many messages: wait a second"))
}

func allowsKick(m *Match, _ *seat, _ Verb) error {
	return when(m.seats.count((*seat).kickable) < 2, "there is nobody to vote out")
}

func allowsRemoveBot(m *Match, _ *seat, _ Verb) error {
	return cmp.Or(
		when(m.game.stage == running, "a bot can only be removed between games"),
		when(m.seats.count((*seat).removable) == 0, "there is no bot to remove"))
}

// when refuses with a reason if a condition holds.
func when(refused bool, reason string) error {
	if refused {
		return errors.New(reason)
	}
	return nil
}
