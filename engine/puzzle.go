package engine

import (
	"slices"
	"time"

	"lanset/engine/internal/pack"
	"lanset/engine/internal/words"
)

// dailySets is how many sets the daily puzzle aims to hold.
const dailySets = 6

// puzzle is a fixed board on which every set is to be found.
type puzzle struct {
	classic
	found   [][]Card
	finders []mark // by found set
}

func unfound(rule *pack.Claim, lying board, found [][]Card) [][]Card {
	return slices.DeleteFunc(rule.Find(lying), func(set []Card) bool { return indexOfSet(found, set) >= 0 })
}

func (p *puzzle) claims() [][]Card { return unfound(p.rules.claim(), p.board, p.found) }

func (p *puzzle) due() []draw {
	switch {
	case len(p.board) > 0:
		return nil
	case p.rules.Daily != "":
		return toBoard(maxBoard)
	}
	return toBoard(p.rules.BoardSize())
}

func (p *puzzle) place(draws []draw, cards []Card) {
	p.classic.place(draws, p.whittle(cards, p.rules.BoardSize(), dailySets))
}

// whittle cuts cards down to a board with about so many sets, and puts the rest aside unseen.
func (l *layout) whittle(cards []Card, size, sets int) []Card {
	for len(cards) > size {
		i := leastNeeded(cards, sets+len(cards)-1-size)
		l.spent = append(l.spent, cards[i])
		delete(l.sights, cards[i])
		cards = slices.Delete(cards, i, i+1)
	}
	return cards
}

// leastNeeded picks the card to drop: the first that leaves sets enough, or else the
// one that leaves most. So if the cards hold a set, those that are left do too.
func leastNeeded(cards []Card, enough int) int {
	best, most := 0, -1
	for i := range cards {
		left := len(pack.Set.Find(slices.Concat(cards[:i], cards[i+1:])))
		if left >= enough {
			return i
		}
		if left > most {
			best, most = i, left
		}
	}
	return best
}

func (p *puzzle) plan(mv move) (effect, error) {
	if i := indexOfSet(p.found, mv.Cards); i >= 0 {
		return nil, late{p.finders[i], "that set was found already", !p.rules.legacy()}
	}
	return p.judgeCards(mv, func() {
		p.found = append(p.found, slices.Clone(mv.Cards))
		p.finders = append(p.finders, p.win(mv))
	})
}

func (p *puzzle) advance() bool {
	if len(p.board) == 0 || len(p.claims()) > 0 {
		return false
	}
	text, by := "Every set on that board was found.", p.lastWin
	if len(p.found) == 0 {
		text, by = "That board held no set.", p.byNobody()
	}
	p.news.notice(nil, text)
	p.nextBoard(by)
	return true
}

func (p *puzzle) timers(func(time.Duration)) {}

func (p *puzzle) agreeNone() {
	p.news.notice(nil, "The board was given up with "+words.Plural(len(p.claims()), "set")+" left.")
	if p.rules.Daily != "" {
		p.outcome = givenUp
		return
	}
	p.nextBoard(p.byNobody())
}

func (p *puzzle) nextBoard(by mark) {
	if p.undealt() < p.rules.BoardSize() || p.rules.Daily != "" {
		p.outcome = playedOut
		return
	}
	for _, card := range p.board {
		p.spend(card, by)
	}
	p.board, p.found, p.finders = nil, nil, nil
	p.endCall()
	p.forgetBoard()
	// A call made on the old board must not hold the new one.
	p.lastWin = by
}

func (p *puzzle) show(v *View) {
	v.Found = cloneSets(p.found)
	v.ToFind = len(p.rules.claim().Find(p.board))
}

func (p *puzzle) hash(h *hasher) {
	p.classic.hash(h)
	h.sets(p.found)
	for _, finder := range p.finders {
		h.mark(finder)
	}
}
