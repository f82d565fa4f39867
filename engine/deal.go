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

// deals is what the table has asked of the dealer.
type deals struct {
	decks int      // how many have been begun
	open  *request // or nil
}

func toBoard(n int) []draw { return slices.Repeat([]draw{{seat: NoSeat}}, n) }

// ask opens a request for the cards that are due, unless one is open.
func (r *round) ask() {
	if r.deals.open != nil || r.dealAt != 0 || r.heldUntil() != 0 {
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
		r.deals.open = &request{deck: r.deals.decks, size: len(r.rules.deck().Cards), sealed: sealed, draws: draws}
	}
}

// Want reports the cards that are due. The request stays the same until Deal or
// Abandon answers it, even if its round ends meanwhile.
func (m *Match) Want() (game.Request, bool) {
	if m.deals.open == nil {
		return game.Request{}, false
	}
	want := game.Request{
		Deck: m.deals.open.deck, Size: m.deals.open.size, Sealed: m.deals.open.sealed,
		Draws: make([]game.Draw, len(m.deals.open.draws)),
	}
	if m.rules.Daily != "" {
		want.Seed = "lanset daily " + m.rules.Daily
	}
	for i, d := range m.deals.open.draws {
		want.Draws[i] = game.Draw{Position: d.position, Holder: d.holder}
	}
	return want, true
}

// Deal answers Want. Cards that no deck could give end the round, as Abandon does.
func (m *Match) Deal(faces []int, at time.Duration) {
	if asked := m.takeRequest(at); asked != nil {
		if m.round.deal(asked, faces); !m.game.shown && m.round.outcome == undecided {
			m.game.shown, m.game.began = true, m.clock.play
			m.clock.limit = choose(m.rules.TimeLimit == 0, 0, m.clock.play+m.rules.TimeLimit)
		}
	}
	m.settle()
}

// Abandon answers Want when the deck is lost. The round is scored as it stands.
func (m *Match) Abandon(at time.Duration) {
	if m.takeRequest(at) != nil {
		m.round.abandon("Too few players remain to open the deck")
	}
	m.settle()
}

// takeRequest closes the open request, and returns its draws if their round goes on.
func (m *Match) takeRequest(at time.Duration) []draw {
	want := m.deals.open
	m.advanceTo(at)
	if want == nil {
		return nil
	}
	m.deals.open = nil
	if m.game.stage != running || want.deck != m.deals.decks {
		return nil
	}
	return want.draws
}

func (r *round) deal(asked []draw, faces []int) {
	draws, cards, ok := r.readFaces(asked, faces)
	if !ok {
		r.abandon("The deal gave impossible cards")
		return
	}
	for i, d := range draws {
		if !d.again {
			r.dealt++
		}
		if cards[i] != NoCard {
			r.sights[cards[i]] = sighting{seen: true}
		}
	}
	r.flow.place(draws, cards)
	r.openRace()
}

func (r *round) abandon(reason string) {
	r.news.tell(nil, News{Event: Abandoned, Text: reason + ", so the round is scored as it stands."})
	r.outcome = playedOut
}

// readFaces turns an answer into cards. It leaves out a card that was to be
// exposed, but has left its hand since.
func (r *round) readFaces(asked []draw, faces []int) (draws []draw, cards []Card, ok bool) {
	if len(faces) != len(asked) {
		return nil, nil, false
	}
	for i, d := range asked {
		if d.again && r.seats[d.seat].hand.index(d.position) < 0 {
			continue
		}
		card := NoCard
		if !d.private {
			card = r.rules.deck().Card(faces[i])
			if card == NoCard || r.sights[card].seen || slices.Contains(cards, card) {
				return nil, nil, false
			}
		}
		draws, cards = append(draws, d), append(cards, card)
	}
	return draws, cards, true
}
