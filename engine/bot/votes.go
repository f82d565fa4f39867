package bot

import (
	"slices"

	"lanset/engine"
	"lanset/engine/game"
)

func personVoted(v engine.View, verb engine.Verb) bool {
	return slices.ContainsFunc(v.Seats, func(s engine.Seat) bool {
		return s.Bot == "" && slices.Contains(s.Votes, verb)
	})
}

// answer returns what the table is waiting to hear from this seat, or nil. A bot seconds
// a person's vote when the table takes its seat for a person's.
func answer(v engine.View) *engine.Action {
	if can(v, engine.DoHere) {
		return &engine.Action{Verb: engine.DoHere}
	}
	if v.Seats[v.You].Bot != "" {
		return secondKick(v)
	}
	for _, verb := range []engine.Verb{engine.DoHint, engine.DoPause, engine.DoEnd, engine.DoRematch} {
		if can(v, verb) && personVoted(v, verb) {
			return &engine.Action{Verb: verb}
		}
	}
	return nil
}

// secondKick joins a vote to put someone out once more than half of the people are
// for it. That vote counts machines, so bots could otherwise block it for good.
func secondKick(v engine.View) *engine.Action {
	for _, vote := range v.Votes {
		asked := vote.Verb == engine.DoKick && slices.Contains(vote.WaitsFor, v.You) && can(v, engine.DoKick)
		if asked && peopleAreFor(v, vote) {
			return &engine.Action{Verb: engine.DoKick, Target: vote.Target}
		}
	}
	return nil
}

func peopleAreFor(v engine.View, kick engine.Vote) bool {
	lead := 0
	for i, seat := range v.Seats {
		switch {
		case seat.Bot != "" || seat.Status != game.Present:
		case i == kick.Target || slices.Contains(kick.WaitsFor, i):
			lead--
		default:
			lead++
		}
	}
	return lead > 0
}

// planNoSet votes after a search that found nothing. With a set in view that it
// has not noticed yet, the bot can be talked into it, but never starts the vote.
func (b *Bot) planNoSet(v engine.View, setLies bool, next *plan) {
	patience := b.skill.search
	switch asked := personVoted(v, engine.DoNoSet); {
	case !can(v, engine.DoNoSet), setLies && !asked:
		return
	case setLies:
		patience *= 2
	case asked:
		patience /= 2
	}
	next.consider(engine.Play(engine.DoNoSet), b.since+patience)
}
