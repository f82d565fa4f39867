package engine

import (
	"slices"
	"time"

	"lanset/engine/game"
)

// draw is one card that a mode asks for.
type draw struct {
	seat     int  // whose hand it is for, or NoSeat for the board
	private  bool // only that seat may see it
	again    bool // it is in that hand already, and is to be shown to all
	position int  // in the deck; ask fills it in for a new card
	holder   int  // the peer that may see it, or game.Everyone; ask fills it in
}

// request is the one open question to the dealer.
type request struct {
	deck  int
	draws []draw
}

func toBoard(n int) []draw {
	return slices.Repeat([]draw{{seat: NoSeat}}, max(n, 0))
}

func (r Rules) deckSize() int {
	if r.Mini {
		return 27
	}
	return 81
}

// card maps a dealer's face to a card, or to NoCard if there is no such face.
func (r Rules) card(face int) Card {
	switch {
	case face < 0 || face >= r.deckSize():
		return NoCard
	case r.Mini:
		return Card(face/3*9 + face%3) // the digit for shading stays 0: filled
	}
	return Card(face)
}

// undealt counts the cards in the deck, those that are asked for included.
func (m *Match) undealt() int { return m.rules.deckSize() - m.round.dealt }

// coming counts the new cards of this round that are asked for.
func (m *Match) coming() int {
	n := 0
	if m.want != nil && m.want.deck == m.decks {
		for _, d := range m.want.draws {
			if !d.again {
				n++
			}
		}
	}
	return n
}

func (m *Match) ask() {
	if m.want != nil {
		return
	}
	draws := m.mode.due()
	if len(draws) == 0 {
		return
	}
	next := m.round.dealt
	for i := range draws {
		d := &draws[i]
		if !d.again {
			d.position = next
			next++
		}
		d.holder = game.Everyone
		if d.private {
			d.holder = m.seats[d.seat].peer
		}
	}
	m.want = &request{deck: m.decks, draws: draws}
}

// Want reports the cards that are due. The request stays the same until Deal or
// Abandon answers it, even if its round ends meanwhile.
func (m *Match) Want() (game.Request, bool) {
	if m.want == nil {
		return game.Request{}, false
	}
	want := game.Request{
		Deck: m.want.deck, Size: m.rules.deckSize(), Sealed: m.rules.Mode == Tactical && !m.rules.OpenHands,
		Draws: make([]game.Draw, len(m.want.draws)),
	}
	if m.rules.Daily != "" {
		want.Seed = "lanset daily " + m.rules.Daily
	}
	for i, d := range m.want.draws {
		want.Draws[i] = game.Draw{Position: d.position, Holder: d.holder}
	}
	return want, true
}

// Deal answers Want. Faces that no deck could give end the round, as Abandon does.
func (m *Match) Deal(faces []int, at time.Duration) {
	m.answer(at, func(asked []draw) {
		draws, cards, ok := m.readFaces(asked, faces)
		if !ok {
			m.abandon("The deal gave impossible cards")
			return
		}
		for i, d := range draws {
			if !d.again {
				m.round.dealt++
			}
			if cards[i] != NoCard {
				m.round.sights[cards[i]].seen = true
			}
		}
		if !m.game.shown {
			m.game.shown, m.game.began = true, m.now
		}
		m.mode.place(draws, cards)
		m.openRace()
	})
}

// Abandon answers Want when the deck is lost. The round is scored as it stands.
func (m *Match) Abandon(at time.Duration) {
	m.answer(at, func([]draw) { m.abandon("Too few players remain to open the deck") })
}

func (m *Match) answer(at time.Duration, use func([]draw)) {
	want := m.want
	m.advanceTo(at)
	if want == nil {
		return
	}
	m.want = nil
	if m.stage == running && want.deck == m.decks {
		use(want.draws)
	}
	m.settle()
}

func (m *Match) abandon(reason string) {
	m.notice(NoSeat, reason+", so the round is scored as it stands.")
	m.endRound()
}

// readFaces turns an answer into cards. It leaves out a card that was to be
// exposed, but has left its hand since.
func (m *Match) readFaces(asked []draw, faces []int) (draws []draw, cards []Card, ok bool) {
	if len(faces) != len(asked) {
		return nil, nil, false
	}
	for i, d := range asked {
		if d.again && m.seats[d.seat].hand.index(d.position) < 0 {
			continue
		}
		card := NoCard
		if !d.private {
			card = m.rules.card(faces[i])
			if card == NoCard || m.round.sights[card].seen || slices.Contains(cards, card) {
				return nil, nil, false
			}
		}
		draws, cards = append(draws, d), append(cards, card)
	}
	return draws, cards, true
}
