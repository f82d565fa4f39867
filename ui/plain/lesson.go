package plain

import (
	"context"
	"slices"

	"lanset/engine"
)

// Each step of the lesson has exactly one set, and asks a little more of the ear.
var lessonSteps = []struct {
	intro string
	cards []string
}{
	{"Here only the number differs in the set.", []string{"1RFO", "2RFO", "2GFO", "3RFO"}},
	{"Now two features differ, and two stay the same.", []string{"1GSD", "2GSD", "2RSD", "1PSO", "3PSD"}},
	{"Last one: all four features differ.", []string{"1RFO", "1RFS", "2GSS", "2GSD", "3POD"}},
}

// lesson teaches by having the player pick sets, and explains each mistake.
func (c *console) lesson(ctx context.Context) error {
	c.sayAll(whatIsASet)
	for _, step := range lessonSteps {
		var numbers numbering
		c.say(step.intro)
		for _, code := range step.cards {
			card, err := engine.ParseCard(code)
			if err != nil {
				return err
			}
			c.say(numbers.line(card))
		}
		if solved, err := c.exercise(ctx, &numbers); !solved {
			return err
		}
	}
	c.say("That is all of Set. Type practice to play alone with hints, or bots easy.")
	return nil
}

func (c *console) exercise(ctx context.Context, numbers *numbering) (solved bool, err error) {
	question := "Type the numbers of the set, with spaces. An empty line repeats the cards; back stops."
	for {
		line, err := c.ask(ctx, question)
		typed := words(line)
		switch {
		case err != nil || slices.Contains(typed, "quit"):
			return false, errQuit
		case len(typed) == 0:
			for _, card := range numbers.cards {
				c.say(numbers.line(card))
			}
			question = ""
			continue
		case slices.Contains([]string{"back", "stop", "skip", "leave", "home"}, typed[0]):
			c.say(homeHint)
			return false, nil
		}
		switch cards, err := numbers.parse(line, numbers.cards); {
		case err != nil:
			question = sentence(err.Error()) + " Type three numbers, or back."
		case len(cards) != 3:
			question = "Type three numbers, such as 1 2 3."
		case engine.Why(cards) != "":
			question = "Not a set: " + engine.Why(cards) + ". Try again."
		default:
			c.say("Yes, that is a set.")
			return true, nil
		}
	}
}
