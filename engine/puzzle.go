package engine

import (
	"slices"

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

func (p *puzzle) claims() [][]Card { return p.rules.claims(p.board, nil, p.found) }

func (p *puzzle) due() []draw {
	if len(p.board) > 0 {
		return nil
	}
	return toBoard(choose(p.rules.Daily == "", p.rules.BoardSize(), maxBoard))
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
		left := len(pack.Set.Find(cards[:i], cards[i+1:]))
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
	return p.judgeCards(mv)
}

func (p *puzzle) take(mv move) {
	p.found, p.finders = append(p.found, mv.Cards), append(p.finders, p.win(mv))
}

func (p *puzzle) advance() bool {
	if len(p.board) == 0 || len(p.claims()) > 0 {
		return false
	}
	text, by := "Every set on that board was found.", p.lastWin
	if len(p.found) == 0 {
		text, by = "That board held no set.", p.byNobody()
	}
	p.notice(nil, text)
	p.nextBoard(by)
	return true
}

func (p *puzzle) timers(alarm) {}

func (p *puzzle) agreeNone() {
	p.notice(nil, "The board was given up with "+words.Plural(len(p.claims()), "set")+" left.")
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
	v.ToFind = len(p.classic.claims())
}

func (p *puzzle) hash(h *hasher) {
	p.classic.hash(h)
	h.sets(p.found)
	for _, finder := range p.finders {
		h.mark(finder)
	}
}
