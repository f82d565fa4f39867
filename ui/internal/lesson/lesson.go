// Package lesson holds the one-minute lessons, for every front end to teach.
// Their text names no key.
package lesson

import (
	"slices"
	"strings"

	"lanset/engine"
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
	rules              engine.Rules
}

// For returns the lesson that rules call for, beyond what a set is.
func For(r engine.Rules) (Lesson, bool) {
	switch {
	case r.Flow() == engine.TacticalFlow:
		return Named("tactical")
	case r.Pick() == 4 && r.PlayedDeck().Cards()[0].Values() == 3:
		return Named("ultra")
	case r.Flow() == engine.ChainFlow && r.Pick() == 3:
		return Named("chain")
	}
	return Lesson{}, false
}

// Named finds a lesson by its ID.
func Named(id string) (Lesson, bool) {
	for _, l := range All() {
		if l.ID == id {
			return l, true
		}
	}
	return Lesson{}, false
}

// Judge says what is wrong with an answer of Pick cards, or "" if it is right.
func (s Step) Judge(picks []engine.Card) string {
	if s.Pick == 1 {
		return s.judgeDiscard(picks[0])
	}
	if why := s.rules.Why(picks); why != "" {
		return "Not a set: " + why + "."
	}
	linked := slices.DeleteFunc(slices.Clone(picks), func(card engine.Card) bool { return !slices.Contains(s.Chain, card) })
	if len(s.Chain) > 0 && len(linked) != 1 {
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
			if s.rules.Why([]engine.Card{a, b, card}) == "" {
				return "That leaves a set for the next player, with " + b.Words() + " and " + a.Words() + "."
			}
		}
	}
	return ""
}

func teach(id, title string, mode engine.Mode, ending string, steps ...Step) Lesson {
	rules := engine.DefaultRules()
	rules.Mode = mode
	for i := range steps {
		steps[i].rules = rules
		if steps[i].Pick == 0 {
			steps[i].Pick, steps[i].Praise = rules.Pick(), "Yes, that is a set."
		}
	}
	return Lesson{ID: id, Title: title, Steps: steps, Ending: ending, Rules: rules}
}

// cards reads a list such as "1RFO - 2GSD", where "-" is a gap.
func cards(list string) (faces []engine.Card) {
	for text := range strings.FieldsSeq(list) {
		face, err := engine.FullDeck.Parse(text)
		if err != nil {
			face = engine.NoCard
		}
		faces = append(faces, face)
	}
	return faces
}
