package play

import (
	"slices"
	"time"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/phrase"
)

const (
	// settling is how long after a slot changes that a press on it may have been
	// meant for the card that was there before.
	settling = 700 * time.Millisecond
	// echo is how long a claim is shown as pending before the session lists it.
	echo = time.Second
	// glimpse is how long the cards of a claim stay turned up in Memory.
	glimpse = 2 * time.Second
)

// A spot is a place for a card: a slot of the board, or of the hand under it.
// In chain, the previous set lies in the hand's place.
type spot struct {
	hand  bool
	index int
}

type occupant struct {
	card     engine.Card
	replaced time.Time
	dealt    bool // and not just moved here by a shuffle
}

// picker turns pointing at cards into claims and discards. It holds picks by
// card, so they survive whatever happens to other cards.
type picker struct {
	t          *client
	do         func(engine.Action) // takes each claim and discard
	picks      []engine.Card
	hasty      map[engine.Card]bool // picked just as its slot changed
	occupants  map[spot]occupant
	sent       []engine.Card
	sentAt     time.Time
	answered   bool // what was sent has had its verdict
	discarding bool
	calling    string // what is at stake in a call that waits to be confirmed
}

func newPicker(t *client) *picker {
	return &picker{t: t, do: t.do, hasty: map[engine.Card]bool{}, occupants: map[spot]occupant{}}
}

func (p *picker) hand() []engine.Card {
	if p.t.Chain() {
		return p.t.View.Chain
	}
	return p.t.Me().Hand
}

func (p *picker) cardAt(at spot) engine.Card {
	cards := p.t.View.Board
	if at.hand {
		cards = p.hand()
	}
	if at.index >= len(cards) {
		return engine.NoCard
	}
	return cards[at.index]
}

// track notes which slots have changed, and drops the picks that have gone.
func (p *picker) track() {
	lay := map[engine.Card]bool{}
	for _, before := range p.occupants {
		lay[before.card] = true
	}
	for zone, cards := range [][]engine.Card{p.t.View.Board, p.hand()} {
		for i, card := range cards {
			at := spot{zone == 1, i}
			switch before, had := p.occupants[at]; {
			case card == engine.NoCard:
			case !had:
				p.occupants[at] = occupant{card: card}
			case card != before.card:
				p.occupants[at] = occupant{card, time.Now(), !lay[card]}
			}
		}
	}
	p.picks = slices.DeleteFunc(p.picks, func(card engine.Card) bool { return !slices.Contains(p.t.Reach(), card) })
	p.discarding = p.discarding && p.t.Can(engine.DoDiscard)
	p.calling = phrase.If(p.t.Can(engine.DoCall), p.calling)
}

// point picks, unpicks or discards the card in a spot. moved says that the
// cards have only just changed places under the mouse.
func (p *picker) point(at spot, moved bool) {
	t, card := p.t, p.cardAt(at)
	picked := slices.Index(p.picks, card)
	p.calling = ""
	switch {
	case card == engine.NoCard || !t.onBoard():
	case t.View.You == engine.NoSeat || t.Me().Dead:
		t.feed.refuse(t.Why(engine.DoClaim))
	case p.discarding && at.hand:
		p.discarding = false
		p.send(engine.DoDiscard, []engine.Card{card})
	case p.discarding:
		t.feed.refuse("Discard from your hand, or press " + keys.Back.Label + " to pick a set instead.")
	case picked >= 0 && p.binding():
		t.feed.refuse("A card that is turned up cannot be put back.")
	case p.binding() && !t.Can(engine.DoClaim): // or waiting would be a free look
		t.feed.refuse(t.Why(engine.DoClaim))
	case picked >= 0:
		p.picks = slices.Delete(p.picks, picked, picked+1)
	case p.full():
		t.feed.refuse("You have picked enough: " + keys.Unpick.Label + " clears your picks.")
	default:
		p.picks, p.hasty[card] = append(p.picks, card), moved || time.Since(p.occupants[at].replaced) < settling
		t.feed.dismiss()
		if p.full() && !p.confirms() {
			p.claim()
		}
	}
}

func (p *picker) clear() { p.picks, p.discarding, p.calling = nil, false, "" }

// binding reports whether picks cannot be taken back, as in Memory.
func (p *picker) binding() bool { return p.t.View.Rules.Flow() == engine.MemoryFlow }

// faceDown reports whether this player is not to see a card.
func (p *picker) faceDown(card engine.Card) bool {
	if p.t.session == nil || !slices.Contains(p.t.FaceDown(), card) {
		return false
	}
	glimpsed := slices.Contains(p.sent, card) && p.t.app.Within(glimpse, p.sentAt)
	return !glimpsed && !slices.Contains(slices.Concat(p.picks, p.pending()), card)
}

func (p *picker) full() bool { return len(p.picks) > 0 && len(p.picks) >= p.t.View.Pick }

// confirms reports whether a claim waits for Enter: when a slip would put the
// player out, or when they have picked ahead of their turn.
func (p *picker) confirms() bool {
	return p.t.Tactical() && (p.t.Status().Stakes != "" || !p.t.Can(engine.DoClaim))
}

func (p *picker) claim() {
	cards := p.picks
	p.picks = nil
	if slices.ContainsFunc(cards, func(card engine.Card) bool { return p.hasty[card] }) && !p.t.Valid(cards) {
		p.t.feed.refuse("A card changed just as you picked it. No penalty: pick again.")
		return
	}
	p.send(engine.DoClaim, cards)
}

func (p *picker) send(verb engine.Verb, cards []engine.Card) {
	p.sent, p.sentAt, p.answered = cards, time.Now(), false
	p.do(engine.Play(verb, cards...))
}

// pending returns the cards that are played but not yet final.
func (p *picker) pending() (cards []engine.Card) {
	discardLanded := len(p.sent) == 1 && !slices.Contains(p.hand(), p.sent[0])
	if !p.answered && !discardLanded && p.t.app.Within(echo, p.sentAt) {
		cards = slices.Clone(p.sent)
	}
	for _, action := range p.t.Pending {
		cards = append(cards, action.Cards...)
	}
	return cards
}
