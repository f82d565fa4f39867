package bot

import (
	"maps"
	"slices"

	"lanset/engine"
	"lanset/engine/internal/pack"
)

// care is how much thought goes into a discard.
type care int

const (
	hasty  care = iota // sees that a discard completes a set only if that set is an easy one
	wary               // never completes a set on the board if it can help it
	shrewd             // also weighs what rivals could hold, and what it is collecting
)

// What a discard costs, in points that only rank the cards of a hand.
const (
	costGift      = 100 // it completes a set on the board
	costKnownSet  = 60  // it completes one with a card seen in a rival's hand
	costOwnSet    = 40  // it breaks up a set that this seat could take later
	costOpenPair  = 2   // with a board card, it makes a pair that an unseen card completes
	costKeptPair  = 1   // the same with a card of its own hand, which a draw could complete
	lastMomentDiv = 5   // the last fifth of a timed turn is left for the move to arrive
)

// planTurn plans the end of a turn, or the payment of a forfeit. A set that is
// noticed before then comes first.
func (b *Bot) planTurn(v engine.View, next *plan) {
	you := v.Seats[v.You]
	at := b.since + b.skill.search
	if v.Took || you.Forfeits > 0 {
		at = b.since + b.skill.reach
	}
	if v.Turn == v.You && v.TurnUntil != 0 {
		at = min(at, v.TurnUntil-v.Rules.TurnTime/lastMomentDiv)
	}
	switch {
	case can(v, engine.DoPass):
		next.consider(engine.Action{Verb: engine.DoPass}, at)
	case can(v, engine.DoDiscard) && !slices.Contains(you.Hand, engine.NoCard):
		next.consider(engine.Play(engine.DoDiscard, b.cheapest(v)), at)
	}
}

// place is where the bot knows a card to be, as a bit, so that a set's places add up.
type place uint8

const (
	onBoard place = 1 << iota
	inOwnHand
	inRivalHand
	inPile
)

// survey lists where each card is that the bot can see.
func survey(v engine.View) map[engine.Card]place {
	places := map[engine.Card]place{}
	note := func(cards []engine.Card, p place) {
		for _, card := range cards {
			places[card] = p
		}
	}
	note(v.Board, onBoard)
	for _, s := range v.Seats {
		note(s.Hand, inRivalHand)
		note(slices.Concat(s.Pile...), inPile)
	}
	note(v.Seats[v.You].Hand, inOwnHand)
	delete(places, engine.NoCard)
	return places
}

// cheapest picks the card to give up; of equals, the one held longest.
func (b *Bot) cheapest(v engine.View) engine.Card {
	places, hand := survey(v), v.Seats[v.You].Hand
	inPlay := slices.DeleteFunc(slices.Sorted(maps.Keys(places)),
		func(card engine.Card) bool { return places[card] == inPile })
	costs := map[engine.Card]int{}
	for _, card := range hand {
		costs[card] = b.cost(v, places, []engine.Card{card}, inPlay)
	}
	return slices.MinFunc(hand, func(x, y engine.Card) int { return costs[x] - costs[y] })
}

// cost adds up the sets that begin with some cards, and go on with others in play.
// The first card is the one to discard, and the last may be unseen.
func (b *Bot) cost(v engine.View, places map[engine.Card]place, set, others []engine.Card) (total int) {
	if len(set) < v.Rules.Pick()-1 {
		for i, other := range others {
			if other != set[0] {
				total += b.cost(v, places, append(set, other), others[i+1:])
			}
		}
		return total
	}
	last := pack.Complete(set...)
	differences := len(engine.Differing(append(set, last)))
	unseen := places[last] == 0
	countedBefore := !unseen && last < set[len(set)-1]
	if countedBefore || v.Rules.OneFeature && differences != 1 {
		return 0
	}
	where := places[last]
	for _, card := range set[1:] {
		where |= places[card]
	}
	switch {
	case where == onBoard && !unseen && (b.skill.care > hasty || differences <= 2):
		return costGift
	case b.skill.care < shrewd:
		return 0
	case unseen:
		return openCosts[where]
	}
	return knownCosts[where]
}

// What a set costs a shrewd bot, by where the rest of it is, with one card unseen or none.
var (
	openCosts  = map[place]int{onBoard: costOpenPair, inOwnHand: costKeptPair}
	knownCosts = map[place]int{
		inRivalHand: costKnownSet, inRivalHand | onBoard: costKnownSet,
		inOwnHand: costOwnSet, inOwnHand | onBoard: costOwnSet,
	}
)
