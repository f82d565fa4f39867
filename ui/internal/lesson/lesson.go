// Package lesson holds the one-minute lessons, for every front end to teach.
// Their text names no key.
package lesson

import (
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/model"
)

// Lesson teaches one way to play.
type Lesson struct {
	ID, Title string
	Steps     []Step
	Ending    string
	Rules     engine.Rules // of a game to try next
}

// Step is one exercise. It has exactly one answer.
type Step struct {
	Text               string
	Board, Hand, Chain []engine.Card // Board is in rows of four, with NoCard in a gap
	Given              int           // the first cards of Board, which are picked already
	Pick               int           // how many cards answer it; 1 is a discard
	Praise             string
	Rules              engine.Rules
}

// For returns the lesson that teaches the claim of some rules, and whether that is more than what a set is.
func For(r engine.Rules) (l Lesson, special bool) {
	id := "set"
	switch fourValues := r.PlayedDeck().Cards()[0].Values() == 4; {
	case r.Flow() == engine.TacticalFlow:
		id = "tactical"
	case fourValues:
		id = "four"
	case r.Pick() == 6:
		id = "ghost"
	case r.Pick() == 4:
		id = "ultra"
	case r.Flow() == engine.ChainFlow:
		id = "chain"
	}
	all := All()
	return all[slices.IndexFunc(all, func(l Lesson) bool { return l.ID == id })], id != "set"
}

// Meet reports whether some rules bring a rule, and a lesson, that are new to a player.
// firstMeeting is the player's memory: it is true only the first time that it is given an id.
func Meet(r engine.Rules, firstMeeting func(id string) bool) (newRule, newLesson bool) {
	// A mix that differs only in its numbers has the rule of a mode in the table.
	way, ways := r.Way(), engine.Ways()
	if i := slices.IndexFunc(ways, func(w engine.Way) bool { return w.Rule == way.Rule }); i >= 0 {
		way = ways[i]
	}
	l, special := For(r)
	return way.ID != engine.DefaultRules().Way().ID && firstMeeting(way.ID), special && firstMeeting("lesson-"+l.ID)
}

// Pairs takes picks two at a time, and returns them with the card that each pair lacks to be a set.
// It puts an Ultra's pairs together. Where a claim is not made of pairs, nothing is missing.
func Pairs(rules engine.Rules, picks []engine.Card) (ordered, missing []engine.Card) {
	if rules.Pick() == 3 || len(picks) == 0 || picks[0].Values() == 4 {
		return picks, nil
	}
	for pair := range slices.Chunk(picks[:len(picks)/2*2], 2) {
		missing = append(missing, engine.Third(pair[0], pair[1]))
	}
	if len(picks) == 4 && rules.Why(picks) == "" && missing[0] != missing[1] {
		return Pairs(rules, []engine.Card{picks[0], picks[2], picks[3], picks[1]})
	}
	return picks, missing
}

// Judge says what is wrong with an answer of Pick cards, or "" if it is right.
func (s Step) Judge(picks []engine.Card) string {
	if s.Pick == 1 {
		return s.judgeDiscard(picks[0])
	}
	if why := s.Rules.Why(picks); why != "" {
		return "Not a set: " + why + "."
	}
	if linked := len(picks) - len(model.Without(picks, s.Chain)); len(s.Chain) > 0 && linked != 1 {
		return "That is a set, but it must use exactly one card of the chain."
	}
	return ""
}

func (s Step) judgeDiscard(card engine.Card) string {
	if !slices.Contains(s.Hand, card) {
		return "Discard a card of your hand."
	}
	for i, a := range s.Board {
		for _, b := range s.Board[:i] {
			if s.Rules.Why([]engine.Card{a, b, card}) == "" {
				return "That leaves a set for the next player, with " + b.Words() + " and " + a.Words() + "."
			}
		}
	}
	return ""
}

func teach(id, title string, way engine.Rules, ending string, steps ...Step) Lesson {
	rules := engine.DefaultRules()
	rules.Mode, rules.Deck = way.Mode, way.Deck
	for i := range steps {
		steps[i].Rules = rules
		if steps[i].Pick == 0 {
			steps[i].Pick, steps[i].Praise = rules.Pick(), "Yes, that is a set."
		}
	}
	return Lesson{ID: id, Title: title, Steps: steps, Ending: ending, Rules: rules}
}

// cards reads a list such as "1RFO - 2GSD", where "-" is a gap.
func cards(list string) []engine.Card { return cardsOf(engine.FullDeck, list) }

func cardsOf(deck engine.Deck, list string) (cards []engine.Card) {
	for text := range strings.FieldsSeq(list) {
		card, err := deck.Parse(text)
		if err != nil {
			card = engine.NoCard
		}
		cards = append(cards, card)
	}
	return cards
}
