package lesson

import "lanset/engine"

// All lists the lessons. The first teaches what a set is.
func All() []Lesson {
	return []Lesson{
		teach("set", "Set", engine.Rules{Mode: engine.Classic},
			"Twelve cards lie on the table, and everyone looks at once. A set scores 1, and a wrong claim costs 1.",
			Step{Board: cards("1RFO 2RFO 3RFO"),
				Text: "Cards have four features: number, colour, shading and shape. These three differ only in " +
					"number. Pick all three."},
			Step{Board: cards("2RFD 2GFD - - 2GFO 2PSD 2PFD 3PFD"), Given: 2,
				Text: "In a set, each feature is all the same or all different. The first two cards are picked. " +
					"Which card completes the set?"},
			Step{Board: cards("1GOS 2PSO - - 3RFS 3RFD 3GFD 2RFD"), Given: 2,
				Text: "Even all four features can be different. Two of one kind and one of another is never a set. " +
					"Which card completes this one?"},
			Step{Board: cards("1PSD 3GFO 2GSS 1ROO 2RSS 3POD 1GFD 2PSS"),
				Text: "Now on your own. One set is hidden among these eight cards: find it."}),
		teach("tactical", "Tactical", engine.Rules{Mode: engine.Tactical},
			"The game opens as a free-for-all, and the first set starts the turns. The most sets win. "+
				"By the usual rule, a false claim or a call that runs out puts you out of the round, and your sets in it are void.",
			Step{Board: cards("1RFO 2GSD 2RFO 3GOS"), Hand: cards("1GOD 3RFO 2RSO"),
				Text: "You hold a hand that nobody else sees. A set may mix it with the board. Pick two cards of the " +
					"board and one of your hand."},
			Step{Board: cards("3PSO 2PSD 3GOO 1GOS"), Hand: cards("2RSD 2PFD 2GSD"),
				Text: "On your turn you draw a card, and may take one set. This one uses two cards of your hand."},
			Step{Board: cards("1GSO 2GSO 1RFD 1PFD"), Hand: cards("3GSO 2POS 1GFD"), Pick: 1, Praise: "Yes: that " +
				"gives nothing away.",
				Text: "Every turn ends with a discard to the board. Choose the card of your hand that leaves no set " +
					"there for the next player."}),
		teach("chain", "Chain", engine.Rules{Mode: engine.Chain},
			"The first set of a game is free. After it, everyone races to link on to the latest set.",
			Step{Chain: cards("1RFO 2RFO 3RFO"), Board: cards("1GFO 3PSD 1PFO 3ROO"),
				Text: "The last set taken stays in view, as the chain. The next uses exactly one card of the chain, " +
					"and two of the board. Pick them."},
			Step{Chain: cards("1RFO 1GFO 1PFO"), Board: cards("2RSD 2GFO 2RSO 3GFO 2RSS 3PFD"),
				Text: "Your set is the new chain. Three cards of this board are a set too, but that does not count. " +
					"Find the one that links on."}),
		teach("ultra", "Ultra", engine.Rules{Mode: engine.Ultra},
			"Any two cards have exactly one third. Work out the third for a pair, and look for another pair that needs it.",
			Step{Board: cards("1RFO 2RFO - - 3GFO 1ROD 3PFO 3PSD"), Given: 2,
				Text: "A claim is two pairs that the same missing card would complete. The first two cards need " +
					"three red filled ovals. Pick the other pair that does."},
			Step{Board: cards("1GSD 2RSD 1RFS 3GSD 2PSD 3ROO"),
				Text: "Now find both pairs. Here each needs two green striped diamonds."}),
		teach("ghost", "GhostSet", engine.Rules{Mode: engine.Ghost},
			"However you pair six such cards, the three missing ones are a set. So any order of picking will do.",
			Step{Board: cards("1RFO 2RFO 1GFO 2GFO 1PFO 2PSO 2PFO 3PFO"), Given: 5,
				Text: "A claim is three pairs. Each pair lacks one card to be a set, and the three missing cards " +
					"must be a set. Which card completes the third pair?"},
			Step{Board: cards("1GSD 2RSD 1RFS 3GFS 2POO 2ROO 1GOS 3GOO"), Given: 4,
				Text: "Two pairs are picked. Work out which card their missing cards need, and pick the pair that lacks it."}),
		teach("four", "4Set", engine.Rules{Mode: engine.Classic, Deck: engine.FourDeck},
			"Any three cards have exactly one fourth. Three of a kind with one odd card is never a set.",
			Step{Board: cardsOf(engine.FourDeck, "1RFO 2RFO 3RFO 4RFO"),
				Text: "Here each feature has four values, and a set has four cards. These differ only in number. Pick all four."},
			Step{Board: cardsOf(engine.FourDeck, "1RFO 1GFO 2RFO - 3GFO 2GFO 2PFO 2GSO"), Given: 3,
				Text: "Each feature is all the same, all different, or two pairs. The first three cards are picked. " +
					"Which card makes two pairs of both number and colour?"},
			Step{Board: cardsOf(engine.FourDeck, "1RFO 2GSD - - 3POS 4BOT 3GFS 4BDT"), Given: 2,
				Text: "In this one all four features are all different. Pick the other two cards."}),
	}
}
