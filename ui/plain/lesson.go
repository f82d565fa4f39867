package plain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
)

// errBack ends a lesson, a drill or a replay early.
var errBack = errors.New("back")

// stops returns why a typed line ends a lesson, a drill or a replay, or nil.
func stops(typed []string) error {
	switch line := strings.Join(typed, " "); line {
	case "quit", "exit":
		return errQuit
	case "back", "stop", "leave", "home":
		return errBack
	}
	return nil
}

func (m *menu) learn(ctx context.Context, name string) error {
	l, done, err := m.teach(ctx, name, "set")
	switch {
	case done && l.ID == "set":
		m.say("That is all of Set. Type practice to play alone with hints, or bots easy.")
	case done:
		m.sayf("Type bots easy %s to try it.", l.ID)
	case err == nil:
		m.say(homeHint)
	}
	return err
}

// learn teaches the table's mode. A game with nobody else in it waits meanwhile.
func (s *visit) learn(ctx context.Context, name string) error {
	rules := s.now.View.Next
	usual, hasLesson := lesson.For(rules)
	if name == "" && !hasLesson && rules.Pick() != 3 { // the lesson on sets of three would mislead
		s.sayRules(rules)
		return nil
	}
	if s.now.Addr == "" && s.now.View.Phase != engine.Paused && s.now.Can(engine.DoPause) {
		s.do(engine.Action{Verb: engine.DoPause})
		defer s.do(engine.Action{Verb: engine.DoPause})
	}
	_, _, err := s.teach(ctx, name, cmp.Or(usual.ID, "set"))
	if err == nil {
		s.say("Back at the table. Type board to hear its cards.")
	}
	return err
}

// teach gives the lesson that is named, or else the usual one, and reports whether
// the player saw it through.
func (c *console) teach(ctx context.Context, name, usual string) (l lesson.Lesson, done bool, err error) {
	l, ok := lesson.Named(cmp.Or(strings.Join(words(name), ""), usual))
	if !ok {
		c.say("There are lessons on set, tactical, chain and ultra. For another mode, type rules and its name.")
		return l, false, nil
	}
	for _, step := range l.Steps {
		if err := c.exercise(ctx, step); errors.Is(err, errBack) {
			return l, false, nil
		} else if err != nil {
			return l, false, err
		}
	}
	c.say(l.Ending)
	return l, true, nil
}

// exercise returns nil once the player has found the answer.
func (c *console) exercise(ctx context.Context, step lesson.Step) error {
	numbers := numbering{deck: engine.FullDeck}
	read := func() {
		for i, cards := range [][]engine.Card{step.Board, step.Hand, step.Chain} {
			if len(cards) > 0 && len(step.Hand)+len(step.Chain) > 0 {
				c.say([]string{"Board:", "Your hand:", "Chain:"}[i])
			}
			for _, card := range model.FaceUp(cards) {
				c.say(numbers.line(card))
			}
		}
	}
	c.say(step.Text)
	read()
	wanted := fmt.Sprintf("Type the numbers of the %d cards, with spaces", step.Pick)
	if step.Pick == 1 || step.Pick == step.Given+1 {
		wanted = "Type the card's number"
	}
	for question := wanted + ". An empty line repeats the cards; back stops."; ; {
		line, err := c.ask(ctx, question)
		typed := words(line)
		if err = cmp.Or(err, stops(typed)); err != nil {
			return err
		}
		cards, err := numbers.parse(strings.TrimPrefix(strings.Join(typed, " "), "d "), numbers.cards)
		if given := step.Board[:step.Given]; len(cards) > 0 {
			cards = slices.Concat(given, without(cards, given))
		}
		switch {
		case len(typed) == 0:
			read()
			question = ""
		case err != nil:
			question = sentence(err.Error()) + " " + wanted + ", or back."
		case len(cards) != step.Pick:
			question = wanted + "."
		case step.Judge(cards) != "":
			question = step.Judge(cards) + " Try again."
		default:
			c.say(step.Praise)
			return nil
		}
	}
}
