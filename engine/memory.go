package engine

import (
	"slices"
	"time"
)

// How long a card of Memory is shown.
const (
	firstBoardShown = 20 * time.Second
	newCardShown    = 3 * time.Second
)

// memory is Classic with the cards face down. Everyone has seen each face, so a
// View holds them all and says which to hide; picks are the front end's business.
type memory struct {
	classic
	shown []showing // the cards that are still face up
}

type showing struct {
	card  Card
	until time.Duration // in play
}

func (m *memory) place(draws []draw, cards []Card) {
	until := m.clock.play + choose(m.dealt == len(cards), firstBoardShown, newCardShown)
	for _, card := range cards {
		m.shown = append(m.shown, showing{card, until})
	}
	m.classic.place(draws, cards)
}

// take leaves the gaps open, since a card that moved face down would be lost.
func (m *memory) take(mv move) { m.lift(mv) }

func (m *memory) punish(*seat) {}

func (m *memory) advance() bool {
	m.shown = slices.DeleteFunc(m.shown, func(s showing) bool { return s.until <= m.clock.play || !m.board.has(s.card) })
	return m.classic.advance()
}

func (m *memory) timers(note alarm) {
	for _, s := range m.shown {
		note(s.until)
	}
	m.classic.timers(note)
}

func (m *memory) show(v *View) {
	v.FaceDown = each(m.board, func(card Card) bool {
		return card != NoCard && !slices.ContainsFunc(m.shown, func(s showing) bool { return s.card == card })
	})
	for _, s := range m.shown {
		v.FlipAt = sooner(v.FlipAt, m.clock.fromPlay(s.until))
	}
}

func (m *memory) hash(h *hasher) {
	m.classic.hash(h)
	h.ints(len(m.shown))
	for _, s := range m.shown {
		h.ints(int(s.card))
		h.times(s.until)
	}
}
