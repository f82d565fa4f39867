package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"lanset/engine/game"
	"lanset/engine/seats"
)

// move is an action with all that is needed to judge it.
type move struct {
	wireMove
	by     *seat
	race   int           // the race that its author had on screen
	at     time.Duration // its own stamp, which may lie before the clock
	waited time.Duration // how much of that is a delay that it has served
	peek   game.Peek     // its author's private cards; may be nil
}

// effect plays a move that has passed every check.
type effect func()

// verbRule is how one verb is judged.
type verbRule struct {
	verb   Verb
	user   user
	allows func(*Match, *seat, Verb) error    // why a seat may not use it now, whatever its arguments
	plan   func(*Match, move) (effect, error) // checks the arguments, and changes nothing
}

// user is who may use a verb.
type user uint8

const (
	players  user = iota // people, and the table's bots
	people               // but no bot that was added to the table
	managers             // people; in a class, only the teacher
	programs             // with nobody asking, so that it does not show that anyone is there
)

// verbRules has every verb, in the order of View.Can.
var verbRules = []verbRule{
	{DoStart, people, allowsGame, planStart},
	{DoCall, players, allowsPlay, planPlay},
	{DoClaim, players, allowsPlay, planPlay},
	{DoNoSet, players, allowsPlay, planVote},
	{DoDiscard, players, allowsPlay, planPlay},
	{DoPass, players, allowsPlay, planPlay},
	{DoChat, people, allowsChat, planChat},
	{DoHint, people, allowsPlay, planVote},
	{DoPause, managers, allowsPause, planVote},
	{DoEnd, managers, duringGame, planVote},
	{DoKick, managers, allowsKick, planKick},
	{DoRematch, people, allowsGame, planVote},
	{DoAddBot, managers, withRoom, planAddBot},
	{DoRemoveBot, managers, allowsRemoveBot, planRemoveBot},
	{DoHandicap, managers, anyTime, planHandicap},
	{DoRename, managers, allowsSpeech, planRename},
	{DoRules, managers, allowsRules, planRules},
	{DoUnready, people, allowsUnready, planUnready},
	{DoHere, players, allowsHere, planHere},
	{DoGuests, managers, inCompany, planGuests},
	{DoTeam, managers, allowsTeam, planTeam},
	{DoGentle, managers, betweenGames, planGentle},
	{DoSitOut, managers, allowsSitOut, planSitOut},
	{DoBusy, people, anyTime, planBusy},
	{DoNote, programs, anyTime, planNote},
	{DoAutoplay, programs, anyTime, planAutoplay},
	{DoLapse, programs, duringGame, planLapse},
	{DoUpgrade, programs, anyTime, planUpgrade},
	{DoServe, programs, allowsServing, planServing},
	{DoAddGuest, programs, allowsServing, planServing},
	{DoMoveGuest, programs, allowsServing, planServing},
	{DoGuestStatus, programs, allowsServing, planServing},
}

// rule is the verb's place in verbRules, or -1.
func (v Verb) rule() int {
	return slices.IndexFunc(verbRules, func(r verbRule) bool { return r.verb == v })
}

// Automatic reports whether a verb is a program's own, and never a person's.
func (v Verb) Automatic() bool { return v.rule() >= 0 && verbRules[v.rule()].user == programs }

// races reports whether players race each other with a verb.
func (v Verb) races() bool { return v == DoCall || v == DoClaim }

// Refusals that several verbs share.
var (
	errWatching = errors.New("you are watching, and have no seat")
	errDealing  = errors.New("wait for the new cards")
	errVoted    = errors.New("you have voted for that already")
	errHeld     = errors.New("a call holds the board")
	errWaiting  = errors.New("a wrong claim costs a short wait")
	errDelayed  = errors.New("your last claim is still serving its delay")
	errResting  = errors.New("you are sitting this game out")
)

// Prepare checks an action against the state, and encodes it as the body of a
// move. Its error is fit to show the player. The positions in open are the
// private cards that the move shows, which must come back in Move.Opened.
//
// A claim or a call that has lost its race is no error: it gets a Late verdict.
func (m *Match) Prepare(seat int, a Action, peek game.Peek) (body []byte, open []int, err error) {
	a.Race = min(cmp.Or(a.Race, m.Race()), m.Race())
	w := wireMove{Action: a, Seat: seat, Resume: m.clock.paused}.trimmed()
	s := m.author(w, 0)
	if _, err := m.plan(move{wireMove: w, by: s, race: max(0, a.Race), at: m.clock.now, peek: peek}); err != nil {
		return nil, nil, err
	}
	for _, card := range w.Cards {
		if i := m.round.findInHand(&s.hand, card, peek); i >= 0 && s.hand.cards[i].card == NoCard {
			open = append(open, s.hand.cards[i].position)
		}
	}
	if body = w.body(); len(body) > maxEncoded {
		return nil, nil, fmt.Errorf("that is too long: a move holds %d bytes", maxEncoded)
	}
	return body, open, nil
}

// Apply plays one final move, after whatever was due by its time. An illegal
// move only passes time.
func (m *Match) Apply(mv game.Move) {
	m.advanceTo(mv.At)
	if said, ok := seats.Decode(mv.Body); ok && !m.rules.legacy() {
		if do, err := m.planSeats(mv.Peer, said); err == nil {
			do()
			m.settle()
		}
		return
	}
	made, ok := m.read(mv)
	if !ok {
		return
	}
	s, byPerson := made.by, !made.Verb.Automatic() && !made.Teacher
	if s.lapsed && byPerson {
		m.round.chargeCall(s)
		m.settle()
	}
	made.at = m.clock.stamp
	if do, err := m.plan(made); err == nil {
		if m.game.stage == running && byPerson {
			s.active, s.alertness = m.clock.play, awake
		}
		do()
		m.settle()
	}
}

// read decodes a move, and reports whether its peer plays its seat.
func (m *Match) read(mv game.Move) (move, bool) {
	w, err := decodeMove(mv.Body)
	s := m.author(w, mv.Peer)
	race := max(0, min(mv.Race, m.Race(), cmp.Or(w.Race, m.Race())))
	own := s != nil && s.Peer.Number == mv.Peer && mv.Peer >= 0 && mv.Peer < len(m.roster.Peers)
	return move{wireMove: w, by: s, race: race, peek: peekAt(slices.Clone(mv.Opened))}, err == nil && own
}

// author returns a move's seat, or nil. A peer needs none to pass on a teacher's
// order, or to upgrade the table, and gets a stand-in.
func (m *Match) author(w wireMove, from int) *seat {
	if w.Teacher && w.Seat == NoSeat || w.Verb == DoUpgrade {
		return &seat{Player: &seats.Player{ID: NoSeat, Seat: NoSeat, Name: "The teacher", Peer: &seats.Peer{Number: from}}}
	}
	return m.seats.at(w.Seat)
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
	i := mv.Verb.rule()
	switch {
	case i < 0:
		return nil, fmt.Errorf("unknown action %.20q", mv.Verb)
	case mv.by == nil:
		return nil, errWatching
	case mv.Teacher:
		return m.planOrder(verbRules[i], mv)
	case mv.by.present() && mv.Verb.races():
		return planPlay(m, mv) // one that is not allowed may only be late
	}
	if err := m.refusal(verbRules[i], mv.by); err != nil {
		return nil, err
	}
	return verbRules[i].plan(m, mv)
}

// refusal says why a seat may not use a verb now, whatever its arguments.
func (m *Match) refusal(r verbRule, s *seat) error {
	b := slices.Index(ballotVerbs[:], r.verb)
	switch {
	case s.Status() == game.Out:
		return errors.New("you are out of this table")
	case !s.present():
		return errors.New("you are not back at the table yet")
	case m.rules.lacks(r.verb):
		return errors.New("this table's version of the rules has no such move")
	case s.hosted() && r.user != players && r.verb != DoNote:
		return errors.New("a bot only plays cards")
	case m.rules.Class && r.user == managers:
		return errors.New("in a class, that is for the teacher")
	case b >= 0 && s.votes[b]:
		return errVoted
	}
	return r.allows(m, s, r.verb)
}

// planOrder judges what a teacher asks for. It needs no vote.
func (m *Match) planOrder(r verbRule, mv move) (effect, error) {
	nothing, playing := func() {}, m.game.stage == running
	switch {
	case r.verb == DoUpgrade:
	case !m.rules.Class || r.user != managers && r.verb != DoStart || r.verb == DoKick:
		return nil, errors.New("no teacher can order that here")
	case r.verb == DoStart:
		return choose(m.game.stage == gathering, m.beginGame, nothing), m.needPlayers()
	case r.verb == DoPause:
		return choose(playing, func() { m.setPaused(mv.On, mv.On) }, nothing), nil
	case r.verb == DoEnd:
		return choose(playing, func() { m.round.giveUp("The teacher has ended the game.") }, nothing), nil
	case r.verb == DoAddBot && m.needPlayers() == nil:
		return nothing, nil
	}
	if err := r.allows(m, mv.by, r.verb); err != nil {
		return nil, err
	}
	return r.plan(m, mv)
}

func anyTime(*Match, *seat, Verb) error          { return nil }
func duringGame(m *Match, _ *seat, _ Verb) error { return m.game.need(running) }
func inCompany(m *Match, _ *seat, _ Verb) error  { return when(m.rules.Solo, "this is a game for one") }

func betweenGames(m *Match, _ *seat, _ Verb) error {
	return when(m.game.stage == running, "that can only be done between games")
}

func allowsPlay(m *Match, s *seat, verb Verb) error {
	if err := m.game.need(running); err != nil {
		return err
	}
	return m.round.allows(s, verb)
}

func planPlay(m *Match, mv move) (effect, error) {
	if m.game.stage == gathering {
		return nil, m.game.need(running)
	}
	return m.round.plan(mv)
}

func planLapse(m *Match, mv move) (effect, error) {
	s := mv.by
	if mv.On {
		return func() { m.round.chargeCall(s) }, when(!s.lapsed, "no call has run out")
	}
	return func() { m.round.excuse(s) }, when(!s.guest(), "only a guest's call can be excused")
}
