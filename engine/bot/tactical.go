package bot

import (
	"slices"

	"lanset/engine"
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
		next.consider(engine.Action{Verb: engine.DoDiscard, Cards: []engine.Card{b.cheapest(v)}}, at)
	}
}

// place is where the bot knows a card to be.
type place uint8

const (
	unseen place = iota
	onBoard
	inOwnHand
	inRivalHand
	inPile
)

func survey(v engine.View) (places [81]place) {
	note := func(cards []engine.Card, p place) {
		for _, card := range cards {
			if card != engine.NoCard {
				places[card] = p
			}
		}
	}
	note(v.Board, onBoard)
	for _, s := range v.Seats {
		note(s.Hand, inRivalHand)
		note(slices.Concat(s.Pile...), inPile)
	}
	note(v.Seats[v.You].Hand, inOwnHand)
	return places
}

// cheapest picks the card to give up; of equals, the one held longest.
func (b *Bot) cheapest(v engine.View) engine.Card {
	places := survey(v)
	return slices.MinFunc(v.Seats[v.You].Hand, func(x, y engine.Card) int {
		return b.cost(v, &places, x) - b.cost(v, &places, y)
	})
}

// cost adds up every set that a card belongs to, by where its other two cards are.
func (b *Bot) cost(v engine.View, places *[81]place, card engine.Card) int {
	total := 0
	for other := range engine.Card(81) {
		third, differences := engine.Third(card, other), engine.Differences(card, other)
		if other >= third || v.Rules.OneFeature && differences != 1 || v.Rules.Mini && other.Value(engine.Shading) != 0 {
			continue
		}
		pair := [2]place{min(places[other], places[third]), max(places[other], places[third])}
		switch {
		case pair == [2]place{onBoard, onBoard} && (b.skill.care > hasty || differences <= 2):
			total += costGift
		case b.skill.care == shrewd:
			total += shrewdCosts[pair]
		}
	}
	return total
}

var shrewdCosts = map[[2]place]int{
	{onBoard, inRivalHand}:     costKnownSet,
	{inRivalHand, inRivalHand}: costKnownSet,
	{onBoard, inOwnHand}:       costOwnSet,
	{inOwnHand, inOwnHand}:     costOwnSet,
	{unseen, onBoard}:          costOpenPair,
	{unseen, inOwnHand}:        costKeptPair,
}
