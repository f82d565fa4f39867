package play

import (
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

const handSize = 5

// drawHand draws the row under the board, with a caption above it: the player's own
// cards in Tactical, and the previous set in chain.
func (b *board) drawHand(c paint.Canvas, turn model.Notice) {
	if c.H == 0 {
		return
	}
	look, cards, across := b.t.app.Look, b.picker.hand(), b.t.View.Pick
	size, caption := look.Fit(c.W/handSize, c.H-1), 1
	switch {
	case c.H == packedPicture && !b.t.Tactical() && look.Packs():
		size, caption = look.FitRow(cards, across*c.W/handSize, c.H), 0
	case b.t.Tactical():
		across = handSize
		b.drawTurn(c.Row(0).Middle(max(shell.MinWidth, handSize*size.W)-2, 1), turn)
	case len(cards) == 0:
		c.Centre(0, "Any set starts the chain.", c.Dim)
	default:
		b.drawChainRule(c)
	}
	c = c.Below(caption)
	c.Fill(look.Table())
	for i := range across {
		area := c.Sub((c.W-across*size.W+1)/2+i*size.W, 0, size.W, size.H)
		if i < len(cards) && cards[i] == engine.NoCard {
			look.Draw(area, size, engine.NoCard, art.Marks{})
		} else {
			b.drawSpot(area, size, spot{true, i})
		}
	}
}

// drawChainRule says who took the previous set, and how to go on from it.
func (b *board) drawChainRule(c paint.Canvas) {
	who, style := "The last set.", c.Text
	rule := " Use exactly " + phrase.Either(b.t.View.Pick > 3, "two", "one") + " of its cards, and two from the board."
	if won := b.t.feed.won; won.Won {
		p := b.t.Player(won.Seat)
		who, style = b.t.label(p, 10)+" took this.", hueOf(c.Theme, p)
	}
	c.After((c.W-typeset.Width(who+rule))/2).Put(who, style).Put(rule, c.Text)
}

// drawTurn says whose turn it is, and what the player may do.
func (b *board) drawTurn(c paint.Canvas, turn model.Notice) {
	t, style := b.t, c.Attention
	switch {
	case turn.Badge == "" || t.Shuffling():
		return
	case b.picker.discarding:
		turn.Badge, style = "Discard", c.Alarm
		turn.Text = "Choose a card of your hand to put on the board. " + keys.Back.Label + " cancels."
	case turn.Tone == model.Bad:
		style = c.Alarm
	case turn.Tone == model.Strong:
		style = c.Selected
	case turn.Tone == model.Quiet:
		style = c.Text.Reverse(true)
	}
	if turn.Tone != model.Quiet {
		turn.Badge = strings.ToUpper(turn.Badge)
	}
	if t.Me().Exposed && t.View.Rules.Penalty == "expose" && !t.View.Rules.OpenHands {
		c = c.Left(c.Right(0, "exposed", c.Warn) - 1)
	}
	c.Put(" "+t.badge(turn, time.Second)+" ", style).After(1).Put(turn.Text, c.Text)
}
