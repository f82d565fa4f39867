package engine

import "slices"

// claimRule says which cards make a claim.
type claimRule struct {
	size    int
	find    func(cards []Face) [][]Face // every claim among the cards, once
	why     func(claim []Face) string   // the feature that breaks it, in words, or ""
	example string                      // with borders and shadings, which a deck may lack
}

var (
	setClaim   = claimRule{3, zeroSums(3), whyNoSet, "1RFON 2GSDL 3POSD"}
	fourClaim  = claimRule{4, zeroSums(4), whyNoSet, "1RFO 2RSO 3BOT 4BDT"}
	ultraClaim = claimRule{4, findUltras, whyNoUltra, "1RFOL 3RFOL 2GSDN 2POSD"}
	ghostClaim = claimRule{6, zeroSums(6), whyNoGhost, "1RFON 2RFON 1GSSL 2GSSL 1PODD 2PODD"}
)

// thirds holds the third card of every pair, since finding sets is the engine's
// hot loop.
var thirds = func() (table [81][81]uint8) {
	for a := range Face(81) {
		for b := range Face(81) {
			for f := Number; f <= Shape; f++ {
				table[a][b] += uint8((6 - a.Value(f) - b.Value(f)) % 3 * a.weight(f))
			}
		}
	}
	return table
}()

// opposite returns the card whose values cancel the sum of a's and b's. Three
// values add modulo 3, so that this is the third card of their set. Four values
// add as bits, by exclusive or.
func opposite(a, b Face) Face {
	if a < 81 && b < 81 {
		return Face(thirds[a][b])
	}
	i, j := a.index(), b.index()
	if a.pack() == fourPack {
		return fourPack + Face(i^j)
	}
	return a.pack() + Face((6-i/81-j/81)%3*81) + Face(thirds[i%81][j%81])
}

func add(a, b Face) Face { return opposite(opposite(a, b), a.pack()) }

// Complete returns the one card that makes a set with two cards, or with three
// of a deck with four values. It returns NoFace for any other cards.
func Complete(cards ...Face) Face {
	if !distinct(cards) || len(cards) == 0 || len(cards) != cards[0].Values()-1 {
		return NoFace
	}
	return opposite(sum(cards), cards[0].pack())
}

func sum(cards []Face) Face {
	total := cards[0].pack()
	for _, card := range cards {
		total = add(total, card)
	}
	return total
}

// index drops the empty slots, and notes the place of each card that is left.
func index(slots []Face) (cards []Face, place [256]uint8) {
	cards = slices.DeleteFunc(slices.Clone(slots), func(c Face) bool { return !c.valid() })
	for i, card := range cards {
		place[card.index()] = uint8(i)
	}
	return cards, place
}

// zeroSums finds the groups of cards whose values sum to zero, in the order of the
// slice. That is what a set is in every deck, and a ghost too. All but one card of
// a group are tried, and the last is looked up.
func zeroSums(size int) func([]Face) [][]Face {
	return func(slots []Face) (groups [][]Face) {
		cards, place := index(slots)
		var extend func(group []Face, total Face, from int)
		extend = func(group []Face, total Face, from int) {
			for i := from; i < len(cards); i++ {
				if len(group) < size-2 {
					extend(append(group, cards[i]), add(total, cards[i]), i+1)
				} else if last := opposite(total, cards[i]); int(place[last.index()]) > i {
					groups = append(groups, slices.Clone(append(group, cards[i], last)))
				}
			}
		}
		if len(cards) > 0 {
			extend(make([]Face, 0, size), cards[0].pack(), 0)
		}
		return groups
	}
}

// findUltras lists each claim pair by pair. No four cards pair up in two ways,
// so none is listed twice.
func findUltras(slots []Face) (claims [][]Face) {
	cards, place := index(slots)
	for i, a := range cards {
		for j := i + 1; j < len(cards); j++ {
			for k := i + 1; k < len(cards); k++ {
				if d := opposite(opposite(a, cards[j]), cards[k]); k != j && int(place[d.index()]) > k {
					claims = append(claims, []Face{a, cards[j], cards[k], d})
				}
			}
		}
	}
	return claims
}

func sameCards(a, b []Face) bool { return len(a) == len(b) && board(a).hasAll(b) }

// distinct reports whether these are different cards of one pack.
func distinct(cards []Face) bool {
	for i, card := range cards {
		if !card.valid() || card.pack() != cards[0].pack() || slices.Contains(cards[:i], card) {
			return false
		}
	}
	return true
}

// FaceClaims lists every claim that would win, were the viewer first to make it.
// In Tactical that depends on whose turn it is.
func (v View) FaceClaims() [][]Face {
	switch v.Rules.Flow() {
	case TacticalFlow:
		return tacticalClaims(v)
	case ChainFlow:
		return chainClaims(v.Rules.claim(), v.BoardFaces, v.ChainFaces)
	case PuzzleFlow:
		return puzzleClaims(v.Rules.claim(), v.BoardFaces, v.FoundFaces)
	}
	return v.Rules.claim().find(v.BoardFaces)
}
