package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"lanset/engine/game"
	"lanset/engine/seats"
)

// Who may use which verb, and when, and what it then does.

var (
	// offered are the verbs of a person, in the order of View.Can.
	offered = []Verb{
		DoStart, DoCall, DoClaim, DoNoSet, DoDiscard, DoPass, DoChat, DoHint, DoPause, DoEnd, DoKick, DoRematch,
		DoAddBot, DoRemoveBot, DoHandicap, DoRename, DoRules, DoUnready, DoHere, DoGuests,
		DoTeam, DoGentle, DoSitOut, DoBusy,
	}
	// automatic verbs need nobody to ask, so they do not show that anyone is there.
	automatic = append([]Verb{DoNote, DoAutoplay, DoLapse, DoUpgrade}, serving...)
	// ofBots are open to a bot that was added to the table.
	ofBots = []Verb{DoCall, DoClaim, DoNoSet, DoDiscard, DoPass, DoHere, DoNote}
	// ofTeachers are closed to the pupils of a class.
	ofTeachers = []Verb{
		DoPause, DoEnd, DoKick, DoAddBot, DoRemoveBot, DoHandicap, DoRename, DoRules, DoGuests, DoTeam, DoGentle, DoSitOut,
	}
)

func (v Verb) in(verbs []Verb) bool { return slices.Contains(verbs, v) }

// Automatic reports whether a verb is a program's own, and never a person's.
func (v Verb) Automatic() bool { return v.in(automatic) }

// races reports whether players race each other with a verb.
func (v Verb) races() bool { return v == DoCall || v == DoClaim }

func (v Verb) check() error {
	if v.in(offered) || v.Automatic() {
		return nil
	}
	return fmt.Errorf("unknown action %.20q", v)
}

// plan is the one place where a move is judged, for Prepare and Apply alike. It changes nothing.
func (m *Match) plan(mv move) (effect, error) {
	switch err := mv.Verb.check(); {
	case err != nil || mv.by == nil:
		return nil, cmp.Or(err, errWatching)
	case mv.Teacher:
		return m.planOrder(mv)
	case mv.by.present() && mv.Verb.races() && m.game.stage != gathering:
		return m.round.plan(mv) // one that is not allowed may only be late
	}
	return m.planUnless(m.refusal(mv.by, mv.Verb), mv)
}

// planOrder judges what a teacher asks for. It needs no vote.
func (m *Match) planOrder(mv move) (effect, error) {
	nothing, playing := func() {}, m.game.stage == running
	switch verb := mv.Verb; {
	case verb == DoUpgrade:
	case !m.rules.Class || !verb.in(ofTeachers) && verb != DoStart || verb == DoKick:
		return nil, errors.New("no teacher can order that here")
	case verb == DoStart:
		return choose(m.game.stage == gathering, m.beginGame, nothing), m.needPlayers()
	case verb == DoPause:
		return choose(playing, func() { m.setPaused(mv.On, mv.On) }, nothing), nil
	case verb == DoEnd:
		return choose(playing, func() { m.round.giveUp("The teacher has ended the game.") }, nothing), nil
	case verb == DoAddBot && m.seats.count((*seat).present) > 1: // it is only for a pupil who is alone
		return nothing, nil
	}
	return m.planUnless(m.allows(mv.by, mv.Verb), mv)
}

// refusal says why a seat may not use a verb now, whatever its arguments.
func (m *Match) refusal(s *seat, verb Verb) error {
	b := slices.Index(ballotVerbs[:], verb)
	switch {
	case s.Status() == game.Out:
		return errors.New("you are out of this table")
	case !s.present():
		return errors.New("you are not back at the table yet")
	case m.rules.lacks(verb):
		return errors.New("this table's version of the rules has no such move")
	case s.hosted() && !verb.in(ofBots):
		return errors.New("a bot only plays cards")
	case m.rules.Class && verb.in(ofTeachers):
		return errors.New("in a class, that is for the teacher")
	case b >= 0 && s.votes[b]:
		return errVoted
	}
	return m.allows(s, verb)
}

// allows is the part of refusal that binds a teacher too.
func (m *Match) allows(s *seat, verb Verb) error {
	playing := m.game.stage == running
	onlyBetween := choose(playing, errPlaying, nil)
	switch verb {
	case DoStart, DoRematch:
		return cmp.Or(m.game.need(choose(verb == DoRematch, ended, gathering)), m.needPlayers())
	case DoCall, DoClaim, DoNoSet, DoDiscard, DoPass, DoHint:
		if playing {
			return m.round.allows(s, verb)
		}
		return m.game.need(running)
	case DoPause, DoEnd, DoLapse:
		return cmp.Or(m.game.need(running), when(verb == DoPause && m.clock.byTeacher, "the teacher has paused the game"))
	case DoChat, DoRename:
		return cmp.Or(
			when(verb == DoChat && m.next.NoChat, "chat is off at this table"),
			when(s.mutedUntil != 0, "too many messages: wait a second"))
	case DoKick:
		return when(m.seats.count((*seat).kickable) < 2, "there is nobody to vote out")
	case DoAddBot:
		return m.Refusal(NoSeat)
	case DoRemoveBot:
		return cmp.Or(
			when(playing, "a bot can only be removed between games"),
			when(m.seats.count((*seat).removable) == 0, "there is no bot to remove"))
	case DoRules:
		return cmp.Or(
			when(playing, "the rules can only change between games"),
			when(m.next.Daily != "", "the daily puzzle is the same for everyone, so its rules cannot change"))
	case DoUnready:
		return when(!s.votes[voteRematch], "you have not said that you are ready")
	case DoHere:
		return when(s.alertness == awake, "the table knows that you are here")
	case DoGuests, DoSitOut:
		return cmp.Or(when(m.rules.Solo, "this is a game for one"), choose(verb == DoSitOut, onlyBetween, nil))
	case DoTeam:
		return cmp.Or(when(m.next.Teams < 2, "there are no teams to choose from"), onlyBetween)
	case DoGentle:
		return onlyBetween
	}
	return nil
}

// planUnless checks the arguments of a move, unless its verb has been refused.
func (m *Match) planUnless(refusal error, mv move) (effect, error) {
	if refusal != nil {
		return nil, refusal
	}
	s := mv.by
	switch mv.Verb {
	case DoDiscard, DoPass:
		return m.round.flow.plan(mv)
	case DoStart, DoNoSet, DoHint, DoPause, DoEnd, DoRematch:
		return planVote(m, mv)
	case DoKick:
		return m.votes.planKick(mv)
	case DoAddBot:
		return func() { m.addBot(s.Peer.Number, mv.Level) }, mv.Level.check()
	case DoRemoveBot:
		bot := m.seats.at(mv.Target)
		return func() { m.removeBot(bot) }, when(bot == nil || !bot.removable(), "that seat is not one of the table's bots")
	case DoGuests:
		return m.planSeats(s.Peer.Number, seats.Move{Verb: seats.Invite, By: s.ID, On: mv.On})
	case DoRules:
		return planRules(m, mv)
	case DoRename:
		return planRename(m, mv)
	case DoHandicap, DoTeam, DoGentle:
		return planLevelling(m, mv)
	case DoLapse:
		if mv.On {
			return func() { m.round.chargeCall(s) }, when(!s.lapsed, "no call has run out")
		}
		return func() { m.round.excuse(s) }, when(!s.guest(), "only a guest's call can be excused")
	case DoUpgrade:
		return planUpgrade(m, mv)
	case doServe, doAddGuest, doMoveGuest, doGuestStatus:
		return planServing(m, mv)
	}
	return planOwn(m, mv)
}
