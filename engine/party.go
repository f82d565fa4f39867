package engine

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"lanset/engine/internal/pack"
	"lanset/engine/internal/words"
)

const (
	// A party's board is cut down to about partySets sets, and dealt again with fewer than leastSets.
	partySets, leastSets = 5, 3
	// A first set scores from twice bellPoints, at once, down to bellPoints at the bell.
	bellPoints = 5
	maxReveal  = 6 * time.Second
)

var errNoCalls = errors.New("in a party nobody calls, and every board holds sets: just pick one")

// party is one board on which everyone scores. Each board is a round.
type party struct {
	classic
	finds               []Find        // in the order in which they were first found
	bellAt, revealUntil time.Duration // in play
}

func (p *party) due() []draw { return toBoard(choose(len(p.board) == 0, maxBoard, 0)) }

func (p *party) place(draws []draw, cards []Card) {
	cards = p.whittle(cards, p.rules.BoardSize(), partySets)
	if len(pack.Set.Find(cards)) < leastSets {
		p.decks++
		p.layout = layout{sights: sightings{}}
		return
	}
	p.classic.place(draws, cards)
	p.bellAt = p.clock.play + p.rules.BoardTime
}

// foundBy lists the sets that a seat has found.
func (p *party) foundBy(seat int) [][]Card {
	finds := filter(p.finds, func(f Find) bool { return slices.Contains(f.Seats, seat) })
	return each(finds, func(f Find) []Card { return slices.Clone(f.Cards) })
}

func (p *party) allows(s *seat, verb Verb) error {
	if verb == DoCall || verb == DoNoSet {
		return errNoCalls
	}
	if p.revealUntil != 0 {
		return errors.New("the bell has rung: wait for the next board")
	}
	return p.classic.allows(s, verb)
}

// left is how long before the bell a move was made.
func (p *party) left(mv move) time.Duration {
	return min(p.clock.fromPlay(p.bellAt)-mv.at, p.rules.BoardTime)
}

func (p *party) plan(mv move) (effect, error) {
	switch {
	case p.revealUntil != 0 || p.left(mv) <= 0:
		return nil, late{why: "the bell came first"}
	case indexOfSet(p.foundBy(mv.Seat), mv.Cards) >= 0:
		return nil, late{why: "that set was found already"}
	}
	return p.judgeCards(mv)
}

func (p *party) take(mv move) {
	left, whole := p.left(mv), p.rules.BoardTime
	early := int((2*bellPoints*left + whole) / (2 * whole)) // rounded
	p.score(mv, choose(p.foundBy(mv.Seat) == nil, bellPoints+early, 1))
	i := p.indexOf(mv.Cards)
	if i < 0 {
		looked := max(0, whole-left-mv.waited) // unlike a reaction, a pause does not restart this
		i, p.finds = len(p.finds), append(p.finds, Find{Cards: mv.Cards, Time: looked})
	}
	p.finds[i].Seats = append(p.finds[i].Seats, mv.Seat)
}

func (p *party) indexOf(set []Card) int {
	return slices.IndexFunc(p.finds, func(f Find) bool { return sameCards(f.Cards, set) })
}

// punish doubles the wait each time, so that guessing does not pay.
func (p *party) punish(s *seat) {
	s.waitUntil = p.clock.play + wrongWait<<s.hand.misses
	s.hand.misses++
}

// allFound reports whether nobody is still looking.
func (p *party) allFound() bool {
	sets := len(p.claims())
	looking := func(s *seat) bool {
		return s.plays() && s.present() && len(p.foundBy(s.Seat)) < sets
	}
	// A class's tables all wait for the bell, so that they finish together.
	return !p.rules.Class && len(p.finds) == sets && !slices.ContainsFunc(p.seats, looking)
}

func (p *party) advance() bool {
	switch now := p.clock.play; {
	case p.revealUntil != 0 && now >= p.revealUntil:
		p.outcome = playedOut
	case p.revealUntil == 0 && p.bellAt != 0 && (now >= p.bellAt || p.allFound()):
		p.revealUntil, p.complete = now+min(maxReveal, p.rules.BoardTime/4), true
		p.forgetBoard()
		p.event(nil, Bell, "The bell! This board held "+words.Plural(len(p.claims()), "set")+".")
	default:
		return false
	}
	return true
}

func (p *party) timers(note alarm) { note(cmp.Or(p.revealUntil, p.bellAt)) }

func (p *party) show(v *View) {
	sets := p.claims()
	v.Found, v.ToFind = p.foundBy(v.You), len(sets)
	for _, f := range p.finds {
		for _, seat := range f.Seats {
			v.Seats[seat].Found++
		}
	}
	if p.revealUntil == 0 {
		v.BellAt = p.clock.fromPlay(p.bellAt)
		return
	}
	v.Revealed = each(p.finds, func(f Find) Find { return Find{slices.Clone(f.Cards), slices.Clone(f.Seats), f.Time} })
	for _, set := range sets {
		if p.indexOf(set) < 0 {
			v.Revealed = append(v.Revealed, Find{Cards: set})
		}
	}
	if v.Phase == Playing {
		v.Phase, v.RevealUntil = Reveal, p.clock.fromPlay(p.revealUntil)
	}
}

func (p *party) hash(h *hasher) {
	p.classic.hash(h)
	h.times(p.bellAt, p.revealUntil)
	h.ints(len(p.finds))
	for _, f := range p.finds {
		h.cards(f.Cards)
		h.times(f.Time)
		h.list(f.Seats)
	}
}
