package game

import "slices"

// MaxChoices bounds what a player can choose among: the choices are 0 to 119.
const MaxChoices = 120

// Choices are sealed moves, which up to 20 players make at the same time. A Machine
// passes its Want and Deal on to them, and includes them in its Hash.
//
// Each player is thrown a private die, and says only the sum of it and their choice.
// The table then turns the dice up, so nobody can change a choice or hold one back. As
// private dice do, they replace the deck in play. To choose a card in secret, name its
// position and later Pass it to Everyone.
type Choices struct {
	dice Dice
	sums []int // by die; Hidden until said
}

// Ask starts a choice among these players. It does nothing while Want asks for cards.
func (c *Choices) Ask(players ...int) {
	if !c.dice.Rolling() {
		c.dice.Roll(MaxChoices, players...)
		c.sums = slices.Repeat([]int{Hidden}, len(players))
	}
}

// Owes reports whether a player can choose now, and has not.
func (c *Choices) Owes(player int) bool {
	die := slices.Index(c.dice.holders, player)
	_, open := c.dice.Value(die, nil)
	return die >= 0 && c.sums[die] == Hidden && !open && !c.dice.Rolling()
}

// Seal returns the number that a player's move must carry for a choice. It tells
// the others nothing.
func (c *Choices) Seal(player, choice int, peek Peek) (sealed int, ok bool) {
	value, ok := c.dice.Value(slices.Index(c.dice.holders, player), peek)
	return (choice + value) % MaxChoices, ok && c.Owes(player)
}

// Put takes the number from a player's move. The last one opens the choices.
func (c *Choices) Put(player, sealed int) {
	if !c.Owes(player) || sealed < 0 || sealed >= MaxChoices {
		return
	}
	c.sums[slices.Index(c.dice.holders, player)] = sealed
	if !slices.Contains(c.sums, Hidden) {
		c.Open()
	}
}

// Open turns the choices up without waiting for the rest, such as at a deadline.
func (c *Choices) Open() {
	var dice []int
	for die := range c.sums {
		dice = append(dice, die)
	}
	c.dice.Reveal(dice...)
}

// Choice is what a player chose, once it is open. A changed program can choose any
// number below MaxChoices.
func (c *Choices) Choice(player int) (choice int, ok bool) {
	die := slices.Index(c.dice.holders, player)
	value, open := c.dice.Value(die, nil)
	if !open || c.sums[die] == Hidden {
		return 0, false
	}
	return (c.sums[die] - value + MaxChoices) % MaxChoices, true
}

// Want is the Machine's Want.
func (c *Choices) Want() (Request, bool) { return c.dice.Want() }

// Deal takes the faces that the Machine's Deal was given. For Abandon it takes nil,
// and the game must Ask again.
func (c *Choices) Deal(faces []int) { c.dice.Deal(faces) }
