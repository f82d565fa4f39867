package learn

import (
	"slices"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

// spread is a few cards that are picked as in a game: by key, click or cursor.
type spread struct {
	app    *shell.App
	across int
	chosen func(engine.Card)

	slots   []engine.Card // row by row, with NoCard in a gap
	handRow int           // the row that has the hand's keys, or -1
	label   string        // of that row
	picks   []engine.Card
	cursor  int // -1 until an arrow is pressed
}

// lay puts down a board, and under it a hand, which may be empty.
func (s *spread) lay(board, hand []engine.Card, label string) {
	s.slots, s.handRow, s.label, s.picks, s.cursor = slices.Clone(board), -1, label, nil, -1
	if len(hand) > 0 {
		s.handRow = s.rows()
		s.slots = slices.Concat(board, slices.Repeat([]engine.Card{engine.NoCard}, s.handRow*s.across-len(board)), hand)
	}
}

func (s *spread) rows() int { return (len(s.slots) + s.across - 1) / s.across }

func (s *spread) point(slot int) {
	if slot >= 0 && slot < len(s.slots) && s.slots[slot] != engine.NoCard {
		s.chosen(s.slots[slot])
	}
}

// toggle picks a card or puts it back, and returns how many are picked.
func (s *spread) toggle(card engine.Card) int {
	if i := slices.Index(s.picks, card); i >= 0 {
		s.picks = slices.Delete(s.picks, i, i+1)
	} else {
		s.picks = append(s.picks, card)
	}
	return len(s.picks)
}

func (s *spread) keyOf(slot int) rune {
	layout := s.app.Settings.Keys()
	if slot/s.across == s.handRow {
		return layout[settings.HandRow][slot%s.across]
	}
	return layout[slot/s.across][slot%s.across]
}

// offer is Enter, for the card under the cursor.
func (s *spread) offer() keys.Offer {
	return keys.Offer{Binding: keys.Choose, As: "pick", Run: func() { s.point(s.cursor) }, Quiet: s.cursor < 0}
}

func (s *spread) key(ev *tcell.EventKey) bool {
	row, column, isCard := s.app.Settings.Keys().Find(ev.Rune())
	switch {
	case ev.Key() == tcell.KeyRune && isCard:
		if row == settings.HandRow {
			row = s.handRow
		} else if row == s.handRow {
			break
		}
		if column < s.across {
			s.point(row*s.across + column)
		}
	case keys.Cursor.Matches(ev) && s.cursor < 0:
		s.cursor = 0
	case keys.Cursor.Matches(ev):
		by := map[tcell.Key]int{tcell.KeyLeft: -1, tcell.KeyRight: 1, tcell.KeyUp: -s.across,
			tcell.KeyDown: s.across}[ev.Key()]
		s.cursor = max(0, min(s.cursor+by, len(s.slots)-1))
	default:
		return false
	}
	return true
}

// draw centres the cards between some lines of text, and returns the room for those.
func (s *spread) draw(c paint.Canvas, above, below int) (head, foot paint.Canvas) {
	size := s.app.Look.FitRow(s.slots[:s.across], c.W-2, (c.H-above-below)/max(2, s.rows()))
	head = c.Middle(min(c.W-2, max(s.across*size.W, shell.MinWidth)), above+max(2, s.rows())*size.H+below)
	c = head.Sub(0, above, c.W, s.rows()*size.H).Middle(s.across*size.W, c.H)
	c.Fill(s.app.Look.Table())
	for slot, card := range s.slots {
		place := c.Sub(slot%s.across*size.W, slot/s.across*size.H, size.W, size.H)
		if card != engine.NoCard {
			key := string(unicode.ToUpper(s.keyOf(slot)))
			s.app.Look.Draw(place, size, card,
				art.Marks{Key: key, Picked: slices.Contains(s.picks, card), Cursor: slot == s.cursor})
			s.app.OnClick(place.Rect, func() { s.point(slot) })
		} else if slot == s.cursor {
			place.Print(0, 0, "> <", c.Selected)
		}
	}
	if s.handRow >= 0 {
		c.Print(len(s.slots)%s.across*size.W, s.handRow*size.H+size.H/2-1, s.label, c.Accent)
	}
	return head, head.Sub(0, above+c.H, head.W, below)
}
