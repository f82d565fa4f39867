package plain

import (
	"cmp"

	"lanset/engine"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

func (c *console) sayRules(r engine.Rules) {
	c.say(model.Explain(r)...)
	c.say("For example: "+inWords(r.Way().Example)+".",
		"Type the numbers of cards to claim them. A card keeps its number for the whole round.", model.Credits)
}

// meet tells a way's rule, and offers its lesson, the first time that the player comes to it.
func (c *console) meet(r engine.Rules) {
	newRule, newLesson := lesson.Meet(r, c.settings.FirstMeeting)
	if newRule {
		c.sayf("%s: %s", r.Way().Name, r.Way().Rule)
	}
	if l, _ := lesson.For(r); newLesson {
		c.sayf("New to %s? Type learn for a one-minute lesson.", l.Title)
	}
}

func (c *console) sayModes() {
	for _, way := range engine.Ways() {
		c.sayf("%s: %s", way.Name, phrase.Sentence(way.Line))
	}
	c.say("Put one after host, bots, solo or rules, or at a table, after change.")
}

func (c *console) sayRulesOf(text string) error {
	setup, err := parseSetup(hosted, text)
	if err == nil {
		c.sayRules(setup.Rules)
	}
	return err
}

// sayOptions reads the options of some rules, after the changes that are named.
func (c *console) sayOptions(rules engine.Rules, text string) error {
	changes, err := parseFlags(text)
	rules, invalid := rules.With(changes)
	if err = cmp.Or(err, invalid); err != nil {
		return err
	}
	for _, o := range rules.Options() {
		if o.Applies {
			c.sayf("%s, now %s: %s.", o.Name, cmp.Or(o.Value, "none"), o.Help)
		}
	}
	return nil
}

func (c *console) sayTableOptions(text string) error {
	defer c.say("bots: how many. Add easy, normal or hard for their level.",
		"table: its name. password: put it last, and you are asked for one that others must give.",
		"forgiving: in solo, asking for more cards is free when there was no set.",
		"Put each value after its option, as in: host chain rounds 2 bots 1 easy. Tactical and party have more options.")
	return c.sayOptions(model.UsualRules(), text)
}
