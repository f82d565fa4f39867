package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// A numbering gives each card of a round a number of its own, in the order in
// which the player hears of them. Speech lags and typing takes seconds, so the
// board often changes under a half-typed claim. Since a number is never handed
// on to another card, such a claim names a card that is gone, never a wrong one.
type numbering struct {
	cards []engine.Card // number n is cards[n-1]
	deck  engine.Deck
}

// of returns a card's number, giving it the next one if it has none.
func (n *numbering) of(card engine.Card) int {
	if !slices.Contains(n.cards, card) {
		n.cards = append(n.cards, card)
	}
	return slices.Index(n.cards, card) + 1
}

// sorted returns the cards' numbers, in order.
func (n *numbering) sorted(cards []engine.Card) (numbers []int) {
	for _, card := range cards {
		numbers = append(numbers, n.of(card))
	}
	slices.Sort(numbers)
	return numbers
}

// list gives only the numbers, as in "3, 7, 9".
func (n *numbering) list(cards []engine.Card) (list string) {
	for _, number := range n.sorted(cards) {
		list = phrase.Join(", ", list, strconv.Itoa(number))
	}
	return list
}

// lines names each card, but for those that lie face down. The colon keeps "3: two red…" from being read as 32.
func (n *numbering) lines(cards, faceDown []engine.Card) (lines []string) {
	for _, number := range n.sorted(cards) {
		card := n.cards[number-1]
		name := phrase.Either(slices.Contains(faceDown, card), "face down", card.Words())
		lines = append(lines, fmt.Sprint(number, ": ", name, "."))
	}
	return lines
}

// parse reads cards by number or as text such as 2GSD, all of which must be
// among those in reach.
func (n *numbering) parse(text string, reach []engine.Card) (cards []engine.Card, err error) {
	for _, word := range words(text) {
		if word == "and" || word == "card" || word == "cards" {
			continue
		}
		card, err := n.card(word)
		switch {
		case err != nil:
			return nil, err
		case !slices.Contains(n.cards, card):
			return nil, fmt.Errorf("no card here is %s", card.Words())
		case !slices.Contains(reach, card):
			return nil, fmt.Errorf("card %d is gone", n.of(card))
		case slices.Contains(cards, card):
			return nil, fmt.Errorf("card %d is named twice", n.of(card))
		}
		cards = append(cards, card)
	}
	return cards, nil
}

// describes reports whether each word of some text, such as "red ovals", fits one of the cards.
func describes(text string, cards ...engine.Card) bool {
	own := stems(inWords(cards))
	return !slices.ContainsFunc(stems(text), func(word string) bool { return !slices.Contains(own, word) })
}

// isFilter reports whether some text is all words for cards.
func isFilter(deck engine.Deck, text string) bool {
	return tidy(text) != "" && describes(text, append(deck.Cards(), engine.FullDeck.Cards()...)...)
}

func (n *numbering) card(word string) (engine.Card, error) {
	number, err := strconv.Atoi(word)
	switch {
	case err != nil && len(word) >= len("2GSD") && word[0] <= '9':
		return n.deck.Parse(word)
	case err != nil:
		return engine.NoCard, fmt.Errorf("%.20q is not a card's number", word)
	case number > max(81, len(n.deck.Cards())):
		return engine.NoCard, fmt.Errorf("there is no card %d; put spaces between the numbers", number)
	case number < 1 || number > len(n.cards):
		return engine.NoCard, fmt.Errorf("there is no card %d", number)
	}
	return n.cards[number-1], nil
}

func (s *describer) hand() []engine.Card { return model.FaceUp(s.now.Me().Hand) }

// otherWords are what people also call the features' values.
var otherWords = map[string]string{
	"solid": "filled", "full": "filled", "stripe": "striped", "shaded": "striped",
	"open": "outline", "empty": "outline", "hollow": "outline", "outlined": "outline", "violet": "purple",
	"dot": "dotted", "spotted": "dotted",
}

func stems(text string) []string {
	stems := words(text)
	for i, word := range stems {
		word = strings.TrimSuffix(word, "s")
		stems[i] = cmp.Or(otherWords[word], word)
	}
	return stems
}

// inWords names cards that have no number, such as another player's.
func inWords(cards []engine.Card) string {
	var names []string
	for _, card := range cards {
		names = append(names, card.Words())
	}
	return strings.Join(names, "; ")
}
