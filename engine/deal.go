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
	again    bool // it is in that hand already, and is to be shown to all, or to its holder
	position int  // in the deck; ask fills it in for a new card
	holder   int  // the peer that may see it, or game.Everyone; ask fills it in
}

// request is the one open question to the dealer.
type request struct {
	deck   int
	size   int // of that deck, whose rules may have changed since
	sealed bool
	draws  []draw
}

func toBoard(n int) []draw { return slices.Repeat([]draw{{seat: NoSeat}}, n) }

// ask opens a request for the cards that are due, unless one is open.
func (r *round) ask() {
	if r.asked != nil || r.dealAt != 0 || r.heldUntil() != 0 {
		return
	}
	draws, next := r.flow.due(), r.dealt
	for i := range draws {
		d := &draws[i]
		d.holder = game.Everyone
		if d.private {
			d.holder = r.seats[d.seat].Peer.Number
		}
		if !d.again {
			d.position, next = next, next+1
		}
	}
	if len(draws) > 0 {
		sealed := r.rules.tactical() && !r.rules.OpenHands
		r.asked = &request{deck: r.decks, size: len(r.rules.deck().Cards), sealed: sealed, draws: draws}
	}
}

// Want reports the cards that are due. The request stays the same until Deal or
// Abandon answers it, even if its round ends meanwhile.
func (m *Match) Want() (want game.Request, ok bool) {
	asked := m.asked
	if asked == nil {
		return want, false
	}
	return game.Request{
		Deck: asked.deck, Size: asked.size, Sealed: asked.sealed,
		Seed:  choose(m.rules.Daily == "", "", "lanset daily "+m.rules.Daily),
		Draws: each(asked.draws, func(d draw) game.Draw { return game.Draw{Position: d.position, Holder: d.holder} }),
	}, true
}

// Deal answers Want. Cards that no deck could give end the round, as Abandon does.
func (m *Match) Deal(faces []int, at time.Duration) {
	m.answer(faces, at, "The deal gave impossible cards")
}

// Abandon answers Want when the deck is lost. The round is scored as it stands.
func (m *Match) Abandon(at time.Duration) {
	m.answer(nil, at, "Too few players remain to open the deck")
}

// answer closes the open request. If the faces do not fit it, the round ends for a reason.
func (m *Match) answer(faces []int, at time.Duration, reason string) {
	asked := m.asked
	m.catchUp(at)
	if asked != nil {
		m.asked = nil
	}
	switch {
	case asked == nil || m.game.stage != running || asked.deck != m.decks: // its round is over
	case !m.round.deal(asked.draws, faces):
		m.event(nil, Abandoned, reason+", so the round is scored as it stands.")
		m.round.outcome = playedOut
	case !m.game.shown:
		m.game.shown, m.game.began = true, m.clock.play
		m.clock.limit = choose(m.rules.TimeLimit == 0, 0, m.clock.play+m.rules.TimeLimit)
	}
	m.settle()
}

// deal lays out an answer, or reports false if no deck could give it.
func (r *round) deal(asked []draw, faces []int) bool {
	if len(faces) != len(asked) {
		return false
	}
	var draws []draw
	var cards []Card
	for i, d := range asked {
		if d.again && r.seats[d.seat].hand.index(d.position) < 0 {
			continue // it was to be exposed, but has left its hand since
		}
		card := choose(d.private, NoCard, r.rules.deck().Card(faces[i]))
		if !d.private && (card == NoCard || r.sights.has(card) || slices.Contains(cards, card)) {
			return false
		}
		draws, cards = append(draws, d), append(cards, card)
	}
	for i, d := range draws {
		if !d.again {
			r.dealt++
		}
		if !d.private {
			r.sights[cards[i]] = mark{}
		}
	}
	r.flow.place(draws, cards)
	r.openRace()
	return true
}
