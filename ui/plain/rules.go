package plain

import (
	"slices"

	"lanset/engine"
)

const whatIsASet = `A card has four features: number, colour, shading and shape.
Three cards are a set when each feature is the same on all three, or different on all three.
So if two cards share something that the third lacks, it is no set.`

var modeRules = map[engine.Mode]string{
	engine.Classic: `There are no turns. Type the numbers of a set to take it, for 1 point. A wrong claim costs 1; a late one, nothing.
When all agree that there is no set, three more cards are dealt.`,
	engine.Chain: `After the first set, each set uses exactly one card of the set before it, called the chain, and two from the board.
There are no turns. A set scores 1, and a wrong claim costs 1.`,
	engine.Ultra: `Claim four cards: two pairs that the same fifth card would make into sets. That card need not be there.
There are no turns. A claim scores 1, and a wrong one costs 1.`,
	engine.Puzzle: `The cards stay. Find every set among them; each scores once, and a wrong claim costs 1.
A vote of no set gives the board up.`,
	engine.Tactical: `Each player has a hand. A set may mix cards from the board and your own hand.
In the startup, cards turn up one by one, and anyone may claim. The first set begins the turns.
On your turn you draw a card, may take one set, and then discard one card to the board. Most sets wins.`,
}

var penaltyRules = map[string]string{
	"death":   "A false claim puts you out of the round.",
	"forfeit": "For a false claim you put a card on the board, and play on with one fewer.",
	"expose":  "A false claim shows your hand to everyone.",
}

func (c *console) sayRules(r engine.Rules) {
	c.sayAll(whatIsASet)
	c.sayAll(modeRules[r.Mode])
	add := func(holds bool, text string) {
		if holds {
			c.say(text)
		}
	}
	tactical := r.Mode == engine.Tactical
	add(tactical, penaltyRules[r.Penalty])
	add(r.Snatch, "When a discard completes a set on the board, anyone may take it, until the next discard.")
	add(r.OneFeature, "Only sets that differ in just one feature count here.")
	add(r.OpenHands, "All hands are visible.")
	add(len(r.Fines) > 0, "Fines are counted for the table to settle, and do not touch the score.")
	add(r.Mini, "The mini deck has only the filled cards.")
	add(r.Sprint, "In a sprint the time counts, and more cards come by themselves when there is no set.")
	add(r.Solo && r.Mode == engine.Classic && !r.Sprint,
		"Alone, a wrong claim or asking for more cards is a penalty instead. Sets among the last twelve cards remove one each. End with none to win.")
	c.say("A card keeps its number for the whole round, and no other card gets it.")
	c.say("Set is Marsha Falco's game. Tactical Set was invented by FatPhil.")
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
