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

// goAlong seconds a person's vote when the table takes this seat for a person's
// and would wait for it.
func goAlong(v engine.View) (engine.Verb, bool) {
	if v.Seats[v.You].Bot != "" {
		return "", false
	}
	for _, verb := range []engine.Verb{engine.DoHint, engine.DoPause, engine.DoEnd, engine.DoRematch} {
		if can(v, verb) && personVoted(v, verb) {
			return verb, true
		}
	}
	return "", false
}

// secondKick joins a vote to put someone out once more than half of the people are
// for it. That vote counts machines, so bots could otherwise block it for good.
func secondKick(v engine.View) (target int, ok bool) {
	for _, vote := range v.Votes {
		asked := vote.Verb == engine.DoKick && slices.Contains(vote.WaitsFor, v.You) && can(v, engine.DoKick)
		if asked && v.Seats[v.You].Bot != "" && peopleAreFor(v, vote) {
			return vote.Target, true
		}
	}
	return 0, false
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
	if !can(v, engine.DoNoSet) {
		return
	}
	vote, asked := engine.Action{Verb: engine.DoNoSet}, personVoted(v, engine.DoNoSet)
	switch {
	case !setLies && asked:
		next.consider(vote, b.since+b.skill.search/2)
	case !setLies:
		next.consider(vote, b.since+b.skill.search)
	case asked:
		next.consider(vote, b.since+2*b.skill.search)
	}
}
