package play

import (
	"slices"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/read"
	"lanset/ui/internal/settings"
)

const (
	// settling is how long after a slot changes that a press on it may have been
	// meant for the card that was there before.
	settling = 700 * time.Millisecond
	// echo is how long a claim is shown as pending before the session lists it.
	echo = time.Second
)

// A spot is a place for a card: a slot of the board, or of the strip under it,
// which holds the hand in Tactical and the previous set in chain.
type spot struct {
	strip bool
	index int
}

// Picks are held by card, so they survive whatever happens to other cards.
type pick struct {
	card  engine.Card
	hasty bool // made as its slot changed
}

type occupant struct {
	card     engine.Card
	replaced time.Time
}

// picker is what the player has pointed at.
type picker struct {
	picks      []pick
	sent       []engine.Card
	sentAt     time.Time
	discarding bool
	bank       int // the 21 slots that have the card keys
	cursor     *spot

	occupants map[spot]occupant
	grid      art.Grid
	twoLines  bool      // of scores
	moved     time.Time // when the cards last changed places on the screen
}

func (s *Screen) stripCards() []engine.Card {
	if s.snap.View.Rules.Mode == engine.Chain {
		return s.snap.View.Chain
	}
	return s.me().Hand
}

func (s *Screen) cardAt(at spot) engine.Card {
	cards := s.snap.View.Board
	if at.strip {
		cards = s.stripCards()
	}
	if at.index >= len(cards) {
		return engine.NoCard
	}
	return cards[at.index]
}

func (s *Screen) banks() int { return max(1, (len(s.snap.View.Board)+art.Bank-1)/art.Bank) }

// track notes which slots have changed, and drops the picks that have gone.
func (s *Screen) track() {
	if s.occupants == nil {
		s.occupants = map[spot]occupant{}
	}
	board, strip := s.snap.View.Board, s.stripCards()
	for zone, cards := range [][]engine.Card{board, strip} {
		for i, card := range cards {
			at := spot{zone == 1, i}
			if before, had := s.occupants[at]; card != engine.NoCard && !had {
				s.occupants[at] = occupant{card: card}
			} else if card != engine.NoCard && card != before.card {
				s.occupants[at] = occupant{card, time.Now()}
			}
		}
	}
	s.picks = slices.DeleteFunc(s.picks, func(p pick) bool {
		return !slices.Contains(board, p.card) && !slices.Contains(strip, p.card)
	})
	s.discarding = s.discarding && s.can(engine.DoDiscard)
	s.bank = min(s.bank, s.banks()-1)
}

// cardKey handles the card keys and the arrows.
func (s *Screen) cardKey(ev *tcell.EventKey) bool {
	if keys.Cursor.Matches(ev) {
		s.moveCursor(ev.Key())
		return true
	}
	row, column, ok := s.app.Settings.Get().Keys().Find(ev.Rune())
	switch {
	case ev.Key() != tcell.KeyRune || !ok:
		return false
	case row == settings.HandRow:
		s.point(spot{true, column}, false)
	default:
		s.point(spot{false, art.Slot(column, s.bank*art.Rows+row)}, false)
	}
	return true
}

func (s *Screen) moveCursor(key tcell.Key) {
	if s.cursor == nil {
		s.cursor = &spot{index: s.bank * art.Bank}
		return
	}
	rows, held := max(s.grid.Rows, art.Rows), len(s.stripCards())
	column, row := art.Place(s.cursor.index)
	if s.cursor.strip {
		column, row = s.cursor.index, rows
	}
	switch key {
	case tcell.KeyLeft:
		column--
	case tcell.KeyRight:
		column++
	case tcell.KeyUp:
		row--
	default:
		row++
	}
	if row >= rows && held > 0 {
		s.cursor = &spot{true, max(0, min(column, held-1))}
		return
	}
	row = max(0, min(row, rows-1))
	s.cursor, s.bank = &spot{false, art.Slot(max(0, min(column, s.grid.Columns-1)), row)}, row/art.Rows
}

// point picks, unpicks or discards the card in a spot.
func (s *Screen) point(at spot, clicked bool) {
	card := s.cardAt(at)
	picked := slices.IndexFunc(s.picks, func(p pick) bool { return p.card == card })
	switch {
	case card == engine.NoCard || !s.onBoard():
	case s.snap.View.You == engine.NoSeat || s.me().Dead:
		s.refuse(s.why(engine.DoClaim))
	case s.discarding && at.strip:
		s.discarding = false
		s.send(engine.DoDiscard, []engine.Card{card})
	case s.discarding:
		s.refuse("Discard from your hand, or press " + keys.Back.Label + " to pick a set instead.")
	case picked >= 0:
		s.picks = slices.Delete(s.picks, picked, picked+1)
	case s.full():
		s.refuse("You have picked enough: " + keys.Unpick.Label + " clears your picks.")
	default:
		hasty := time.Since(s.occupants[at].replaced) < settling || clicked && time.Since(s.moved) < settling
		s.picks = append(s.picks, pick{card, hasty})
		s.forget(forYou)
		if s.full() && !s.confirms() {
			s.claim()
		}
	}
}

func (s *Screen) full() bool { return len(s.picks) > 0 && len(s.picks) >= s.snap.View.Pick }

// confirms reports whether a claim waits for Enter: when a slip would put the
// player out, or when they have picked ahead of their turn.
func (s *Screen) confirms() bool {
	rules := s.snap.View.Rules
	return rules.Mode == engine.Tactical && (rules.Penalty == "death" || !s.can(engine.DoClaim))
}

func (s *Screen) claim() {
	var cards []engine.Card
	hasty := false
	for _, p := range s.picks {
		cards, hasty = append(cards, p.card), hasty || p.hasty
	}
	s.picks = nil
	if hasty && !read.Valid(s.snap.View, cards) {
		s.refuse("A card changed just as you picked it. No penalty: pick again.")
		return
	}
	s.send(engine.DoClaim, cards)
}

func (s *Screen) send(verb engine.Verb, cards []engine.Card) {
	s.sent, s.sentAt = cards, time.Now()
	s.do(engine.Action{Verb: verb, Cards: cards})
}

// pending returns the cards that are played but not yet final.
func (s *Screen) pending() []engine.Card {
	var cards []engine.Card
	if left := echo - time.Since(s.sentAt); s.sent != nil && left > 0 {
		s.app.WakeIn(left)
		cards = slices.DeleteFunc(slices.Clone(s.sent), func(card engine.Card) bool {
			return len(s.sent) == 1 && !slices.Contains(s.me().Hand, card) // a discard that has landed
		})
	}
	for _, action := range s.snap.Pending {
		cards = append(cards, action.Cards...)
	}
	return cards
}
