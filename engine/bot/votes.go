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
func (b *Bot) secondKick(v engine.View) (target int, ok bool) {
	if v.Seats[v.You].Bot == "" || !can(v, engine.DoKick) {
		return 0, false
	}
	for target, seat := range v.Seats {
		if seat.KickVotes == 0 {
			delete(b.seconded, target)
		} else if target != v.You && !b.seconded[target] && peopleWantOut(v, target) {
			b.seconded[target] = true
			return target, true
		}
	}
	return 0, false
}

func peopleWantOut(v engine.View, target int) bool {
	people, voters := 0, 0
	for i, seat := range v.Seats {
		if seat.Bot == "" && seat.Status == game.Present {
			if people++; i != target {
				voters++
			}
		}
	}
	return 2*min(v.Seats[target].KickVotes, voters) > people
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
