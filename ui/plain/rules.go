package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/lesson"
)

const whatIsASet = `A card has four features: number, colour, shading and shape.
Three cards are a set when each feature is the same on all three, or different on all three.
So if two cards share something that the third lacks, it is no set.`

var penaltyRules = map[string]string{
	"death":   "A false claim puts you out of the round, and your sets in it are void.",
	"forfeit": "For a false claim you put a card on the board, and play on with one fewer.",
	"expose":  "A false claim shows your hand to everyone.",
}

func (c *console) sayRules(r engine.Rules) {
	if deck := r.PlayedDeck(); deck == engine.FullDeck || deck == engine.MiniDeck {
		c.sayAll(whatIsASet)
	}
	way := r.Way()
	c.sayf("%s: %s", way.Name, way.Rule)
	c.sayf("For example: %s.", inWords(way.Example))
	add := func(holds bool, text string) {
		if holds {
			c.say(text)
		}
	}
	tactical := r.Flow() == engine.TacticalFlow
	add(!tactical && r.Flow() != engine.MemoryFlow, "There are no turns. Type the numbers of the cards to claim them. A late claim costs nothing.")
	add(r.Flow() == engine.PuzzleFlow, "A vote of no set gives the board up.")
	add(!tactical && r.Flow() != engine.PuzzleFlow, "When all agree that there is no set, more cards are dealt.")
	add(tactical, penaltyRules[r.Penalty])
	add(r.Snatch, "When a discard completes a set on the board, anyone may take it, until the next discard.")
	add(r.OneFeature, "Only sets that differ in just one feature count here.")
	add(r.OpenHands, "All hands are visible.")
	add(len(r.Fines) > 0, "Fines are counted for the table to settle, and do not touch the score.")
	add(r.Mini, "The mini deck has only the filled cards.")
	add(r.Sprint, "In a sprint the time counts, and more cards come by themselves when there is no set.")
	add(r.Solo && r.Mode == engine.Classic && !r.Sprint,
		fmt.Sprintf("Alone, a wrong claim or asking for more cards is a penalty instead. Sets among the last %d cards remove one each. End with none to win.", r.BoardSize()))
	c.say("A card keeps its number for the whole round, and no other card gets it.")
	c.say("Set is Marsha Falco's game. Tactical Set was invented by FatPhil.")
}

// meet tells a way's rule, and offers its lesson, the first time that the player comes to it.
func (c *console) meet(r engine.Rules) {
	if way := r.Way(); !strings.HasPrefix(way.ID, string(engine.Classic)) && c.settings.FirstMeeting(way.ID) {
		c.sayf("%s: %s", way.Name, way.Rule)
	}
	if l, ok := lesson.For(r); ok && c.settings.FirstMeeting("lesson-"+l.ID) {
		c.sayf("New to %s? Type learn for a one-minute lesson.", l.Title)
	}
}

func (c *console) sayModes() {
	for _, way := range engine.Ways() {
		c.sayf("%s: %s", way.Name, sentence(way.Line))
	}
	c.say("Put one after host, bots, solo or rules, or at a table, after change.")
}

// sayChanges reads the rules of the next game, or of the mode that is named.
func (s *describer) sayChanges(text string) {
	r := request{kind: changing}
	err := r.readAll(text)
	rules, invalid := s.now.View.Next.With(r.changes)
	if err = cmp.Or(err, invalid); err != nil {
		s.say(sentence(err.Error()))
		return
	}
	for _, option := range engine.Options() {
		if option.Applies(rules) {
			s.sayf("%s, now %s: %s.", option.Name, cmp.Or(option.Get(rules), "none"), option.Help)
		}
	}
}

func (c *console) sayRulesOf(text string) error {
	setup, err := parseSetup(hosted, text)
	if err == nil {
		c.sayRules(setup.Rules)
	}
	return err
}

func (c *console) sayOptions(text string) error {
	setup, err := parseSetup(hosted, text)
	if err != nil {
		return err
	}
	for _, option := range engine.Options() {
		if option.Applies(setup.Rules) {
			c.sayf("%s: %s.", option.Name, option.Help)
		}
	}
	c.say("bots: how many. Add easy, normal or hard for their level.")
	c.say("table: its name. password: put it last, and you are asked for one that others must give.")
	c.say("forgiving: in solo, asking for more cards is free when there was no set.")
	c.say("Put each value after its option, as in: host chain rounds 2 bots 1 easy.")
	if !slices.Contains(words(text), string(engine.Tactical)) {
		c.say("Tactical has more: type options tactical.")
	}
	return nil
}
