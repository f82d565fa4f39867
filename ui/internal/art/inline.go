package art

import (
	"fmt"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

// InlineWidth is the room that Inline gives a card's code, with the gap after it.
const InlineWidth = 12

const comma = ", "

// name is a card in words. Its ink gives the colour, unless that needs a cue.
func (l *Look) name(card engine.Card) string {
	if card == engine.NoCard {
		return "hidden"
	}
	words := strings.Fields(card.Words())[1:]
	if !l.cue {
		words = words[1:]
	}
	return fmt.Sprint(card.Value(engine.Number)+1, " ", strings.Join(words, " "))
}

// code is a card in as few cells as can show it.
func (l *Look) code(card engine.Card) string {
	if card == engine.NoCard {
		return ":::"
	}
	text := strings.Repeat(shade(text3x1[card.Value(engine.Shape)][0], card), card.Value(engine.Number)+1)
	if l.cue {
		text += card.Word(engine.Colour)[:1]
	}
	return text
}

// NamesWidth is the room that Inline needs to give cards in words.
func (l *Look) NamesWidth(cards []engine.Card) int {
	width := -len(comma)
	for _, card := range cards {
		width += len(l.name(card)) + len(comma)
	}
	return width
}

// Inline gives cards along one line of text: in words if they fit, or else in
// code. It returns where they end.
func (l *Look) Inline(c paint.Canvas, x, y int, cards []engine.Card) int {
	if l.NamesWidth(cards) > c.W-x {
		for _, card := range cards {
			c.Print(x, y, l.code(card), l.inkOf(c.Theme, card))
			x += InlineWidth
		}
		return x
	}
	for i, card := range cards {
		if i > 0 {
			x = c.Print(x, y, comma, c.Dim)
		}
		x = c.Print(x, y, l.name(card), l.inkOf(c.Theme, card))
	}
	return x
}

func (l *Look) inkOf(t *paint.Theme, card engine.Card) tcell.Style {
	if card == engine.NoCard {
		return t.Dim
	}
	return t.Bold.Foreground(l.bright[card.Value(engine.Colour)])
}
