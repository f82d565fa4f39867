package engine

import (
	"slices"
	"time"
)

// dailySets is how many sets the daily puzzle aims to hold.
const dailySets = 6

// puzzle is a fixed board on which every set is to be found.
type puzzle struct {
	classic
	found   [][]Card
	finders []mark // by found set
}

func puzzleClaims(lying board, found [][]Card) [][]Card {
	return slices.DeleteFunc(findSets(lying), func(set []Card) bool { return indexOfSet(found, set) >= 0 })
}

func indexOfSet(sets [][]Card, set []Card) int {
	return slices.IndexFunc(sets, func(s []Card) bool { return sameCards(s, set) })
}

func (p *puzzle) lying() [][]Card { return puzzleClaims(p.m.round.board, p.found) }

func (p *puzzle) due() []draw {
	switch {
	case len(p.m.round.board) > 0:
		return nil
	case p.m.rules.Daily != "":
		return toBoard(maxBoard)
	}
	return toBoard(boardSize)
}

func (p *puzzle) place(draws []draw, cards []Card) {
	for len(cards) > boardSize {
		i := leastNeeded(cards)
		p.m.round.spent = append(p.m.round.spent, cards[i])
		p.m.round.sights[cards[i]] = sighting{}
		cards = slices.Delete(cards, i, i+1)
	}
	p.classic.place(draws, cards)
}

// leastNeeded picks the card to drop in whittling 21 cards down to the daily
// board: the first that leaves sets enough, or else the one that leaves most.
// The 21 hold a set, so the board does too.
func leastNeeded(cards []Card) int {
	enough := dailySets + len(cards) - 1 - boardSize
	best, most := 0, -1
	for i := range cards {
		left := len(findSets(slices.Concat(cards[:i], cards[i+1:])))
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
		return p.m.late(mv, p.finders[i], "that set was found already"), nil
	}
	return p.judge(mv, Why(mv.Cards), func() {
		p.found = append(p.found, slices.Clone(mv.Cards))
		p.finders = append(p.finders, p.m.win(mv))
	}), nil
}

func (p *puzzle) advance() bool {
	if len(p.m.round.board) == 0 || len(p.lying()) > 0 {
		return false
	}
	if len(p.found) == 0 {
		p.m.notice(NoSeat, "That board held no set.")
		p.nextBoard(p.m.byNobody())
		return true
	}
	p.m.notice(NoSeat, "Every set on that board was found.")
	p.nextBoard(p.m.round.lastWin)
	return true
}

func (p *puzzle) timers(func(time.Duration)) {}

func (p *puzzle) agreeNone() {
	p.m.notice(NoSeat, "The board was given up with "+plural(len(p.lying()), "set")+" left.")
	if p.m.rules.Daily != "" {
		p.m.endGame(true)
		return
	}
	p.nextBoard(p.m.byNobody())
}

func (p *puzzle) nextBoard(by mark) {
	m := p.m
	if m.undealt() < boardSize || m.rules.Daily != "" {
		m.endRound()
		return
	}
	for _, card := range m.round.board {
		m.spend(card, by)
	}
	m.round.board, p.found, p.finders = nil, nil, nil
	m.endCall()
	m.forgetBoard()
	// A call made on the old board must not hold the new one.
	m.round.lastWin = by
}

func (p *puzzle) show(v *View) {
	v.Found = cloneSets(p.found)
	v.ToFind = len(findSets(p.m.round.board))
}

func (p *puzzle) hash(h *hasher) {
	p.classic.hash(h)
	h.sets(p.found)
	for _, finder := range p.finders {
		h.mark(finder)
	}
}
