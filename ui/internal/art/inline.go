package art

import (
	"fmt"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/typeset"
)

const (
	codeWidth = 12 // of a card's code, with the gap after it
	comma     = ", "
)

// name is a card in words. Its ink gives the colour, unless that needs a cue.
func (l *Look) name(card engine.Card) string {
	if card == engine.NoCard {
		return "hidden"
	}
	words := strings.Fields(card.Words())[1:4]
	if border := card.Value(engine.Border); border > 0 {
		words = append(words, [...]string{lineBorder: "in a line", dotsBorder: "in dots"}[border])
	}
	if !l.cue && card.Values() == 3 {
		words = words[1:]
	}
	return fmt.Sprint(count(card), " ", strings.Join(words, " "))
}

// code is a card in as few cells as can show it.
func (l *Look) code(card engine.Card) string {
	if card == engine.NoCard {
		return ":::"
	}
	text := strings.Repeat(symbol(card), count(card))
	if card.Values() > 3 || bordered(card) {
		side := sides[card.Value(engine.Border)]
		text = side + counted(card) + side
	}
	if l.cue || card.Values() > 3 {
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

// Inline gives cards as one line of markup: in words if they fit the width, or
// else in code.
func (l *Look) Inline(cards []engine.Card, width int) (markup string) {
	inWords := l.NamesWidth(cards) <= width
	for i, card := range cards {
		ink := l.theme.Dim
		if card != engine.NoCard {
			ink = l.theme.Bold.Foreground(l.bright[card.Value(engine.Colour)])
		}
		markup += paint.Styled(phrase.If(inWords && i > 0, comma), l.theme.Dim) +
			paint.Styled(phrase.Either(inWords, l.name(card), typeset.Pad(l.code(card), codeWidth)), ink)
	}
	return markup
}
