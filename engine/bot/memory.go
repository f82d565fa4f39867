package bot

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"lanset/engine"
	"lanset/engine/internal/pack"
)

// learn has the bot see some cards until a time, and remember them for a while after.
func (b *Bot) learn(cards []engine.Card, until time.Duration) {
	for _, card := range cards {
		b.forgets[card] = until + b.vary(b.skill.retain, 1)
	}
}

// recall takes in the cards that lie face up, and keeps the claims whose cards the
// bot still remembers.
func (b *Bot) recall(v engine.View, now time.Duration, claims [][]engine.Card) [][]engine.Card {
	if round := [2]int{v.Game, v.Round}; round != b.round {
		b.round = round
		clear(b.forgets)
	}
	maps.DeleteFunc(b.forgets, func(card engine.Card, _ time.Duration) bool { return !slices.Contains(v.Board, card) })
	for slot, card := range v.Board {
		if _, seen := b.forgets[card]; !seen && card != engine.NoCard && !v.FaceDown[slot] {
			b.learn([]engine.Card{card}, max(now, v.FlipAt))
		}
	}
	return slices.DeleteFunc(claims, func(claim []engine.Card) bool {
		return slices.ContainsFunc(claim, func(card engine.Card) bool { return b.forgets[card] <= now })
	})
}

// planPeek turns up the cards that are longest forgotten, as a person does: by
// picking them, at the price of a miss.
func (b *Bot) planPeek(v engine.View, next *plan) {
	cards := pack.Lying(v.Board)
	if len(cards) < v.Pick || !can(v, engine.DoClaim) {
		return
	}
	slices.SortStableFunc(cards, func(x, y engine.Card) int { return cmp.Compare(b.forgets[x], b.forgets[y]) })
	next.consider(engine.Play(engine.DoClaim, cards[:v.Pick]...),
		max(b.forgets[cards[0]], max(b.acted, b.since)+b.skill.search))
}
