package pack

import (
	"slices"
	"strings"
)

// Claim says which cards make a claim.
type Claim struct {
	Size    int
	Find    func(cards ...[]Card) [][]Card // every claim among all of the cards, once
	Why     func(claim []Card) string      // the feature that breaks it, in words, or ""
	example string                         // with borders and shadings, which a deck may lack
	Rule    string
}

// The claims.
var (
	Set = &Claim{3, zeroSums(3), whyNoSet, "1RFON 2GSDL 3POSD",
		"Three cards are a set when each feature is the same on all three, or different on all three. "}
	FourSet = &Claim{4, zeroSums(4), whyNoSet, "1RFO 2RSO 3BOT 4BDT", "Each feature has four values. " +
		"Four cards are a set when, in each feature, all are the same, all differ, or they make two pairs. "}
	Ultra = &Claim{4, findUltras, whyNoUltra, "1RFOL 3RFOL 2GSDN 2POSD",
		"Pick four cards: two pairs that the same fifth card would turn into sets. That card need not be there. "}
	Ghost = &Claim{6, zeroSums(6), whyNoGhost, "1RFON 2RFON 1GSSL 2GSSL 1PODD 2PODD",
		"Pick six cards that make three pairs. Each pair lacks one card to be a set, " +
			"and those three missing cards must be a set themselves. "}
)

// Example returns a true claim of a deck's cards.
func (c *Claim) Example(deck *Spec) (cards []Card) {
	for text := range strings.FieldsSeq(c.example) {
		card, _ := deck.Name.Parse(text[:deck.Pack[0].Features()])
		if !slices.Contains(deck.Cards, card) {
			card -= Card(card.Value(shading) * card.weight(shading))
		}
		cards = append(cards, card)
	}
	return cards
}

// thirds holds the third card of every pair, since finding sets is the engine's
// hot loop.
var thirds = func() (table [81][81]uint8) {
	for a := range Card(81) {
		for b := range Card(81) {
			for f := number; f <= shape; f++ {
				table[a][b] += uint8((6 - a.Value(f) - b.Value(f)) % 3 * a.weight(f))
			}
		}
	}
	return table
}()

// opposite returns the card whose values cancel the sum of a's and b's. Three
// values add modulo 3, so that this is the third card of their set. Four values
// add as bits, by exclusive or.
func opposite(a, b Card) Card {
	if a < 81 && b < 81 {
		return Card(thirds[a][b])
	}
	i, j := a.index(), b.index()
	if a.pack() == fourPack {
		return fourPack + Card(i^j)
	}
	return a.pack() + Card((6-i/81-j/81)%3*81) + Card(thirds[i%81][j%81])
}

func add(a, b Card) Card { return opposite(opposite(a, b), a.pack()) }

// Complete returns the one card that makes a set with two cards, or with three
// of a deck with four values. It returns NoCard for any other cards.
func Complete(cards ...Card) Card {
	if !Distinct(cards) || len(cards) == 0 || len(cards) != cards[0].Values()-1 {
		return NoCard
	}
	return opposite(sum(cards), cards[0].pack())
}

func sum(cards []Card) Card {
	total := cards[0].pack()
	for _, card := range cards {
		total = add(total, card)
	}
	return total
}

// Lying joins rows of cards into a new one, without their empty slots.
func Lying(rows ...[]Card) []Card {
	return slices.DeleteFunc(slices.Concat(rows...), func(c Card) bool { return !c.valid() })
}

// index lists the cards that lie in some rows, and notes the place of each in that list.
func index(rows [][]Card) (cards []Card, place [256]uint8) {
	cards = Lying(rows...)
	for i, card := range cards {
		place[card.index()] = uint8(i)
	}
	return cards, place
}

// zeroSums finds the groups of cards whose values sum to zero, in the order of the
// slice. That is what a set is in every deck, and a ghost too. All but one card of
// a group are tried, and the last is looked up.
func zeroSums(size int) func(...[]Card) [][]Card {
	return func(rows ...[]Card) (groups [][]Card) {
		cards, place := index(rows)
		var extend func(group []Card, total Card, from int)
		extend = func(group []Card, total Card, from int) {
			for i := from; i < len(cards); i++ {
				if len(group) < size-2 {
					extend(append(group, cards[i]), add(total, cards[i]), i+1)
				} else if last := opposite(total, cards[i]); int(place[last.index()]) > i {
					groups = append(groups, slices.Clone(append(group, cards[i], last)))
				}
			}
		}
		if len(cards) > 0 {
			extend(make([]Card, 0, size), cards[0].pack(), 0)
		}
		return groups
	}
}

// findUltras lists each claim pair by pair. No four cards pair up in two ways,
// so none is listed twice.
func findUltras(rows ...[]Card) (claims [][]Card) {
	cards, place := index(rows)
	for i, a := range cards {
		for j := i + 1; j < len(cards); j++ {
			for k := i + 1; k < len(cards); k++ {
				if d := opposite(opposite(a, cards[j]), cards[k]); k != j && int(place[d.index()]) > k {
					claims = append(claims, []Card{a, cards[j], cards[k], d})
				}
			}
		}
	}
	return claims
}

// Distinct reports whether these are different cards of one pack.
func Distinct(cards []Card) bool {
	for i, card := range cards {
		if !card.valid() || card.pack() != cards[0].pack() || slices.Contains(cards[:i], card) {
			return false
		}
	}
	return true
}
