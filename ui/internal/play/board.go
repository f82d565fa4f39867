package play

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

const (
	handSize = 5
	// lowestPicture is the rows that a card needs to be more than letters.
	lowestPicture = 4
	// leastRows fits a board and a hand of those.
	leastRows = (art.Rows + 1) * lowestPicture
	// maxFeedRows is the most that the log takes from a tall terminal.
	maxFeedRows = 10
)

// drawGame shares out the rows. It measures by a board of twelve, so that only
// the cards change size as the board grows.
func (s *Screen) drawGame(c paint.Canvas) {
	v, look := s.snap.View, s.app.Look
	tactical := v.Rules.Mode == engine.Tactical
	// The second line stays for the round, or the cards would jump with each score.
	s.twoLines = s.twoLines || s.crowded(c.W-2, c.H < 28)
	top := 1
	if s.twoLines && (tactical || c.H > shell.MinHeight-2) {
		top = 2
	}
	rows := c.H - top
	s.drawHeader(c.Sub(1, 0, c.W-2, top))

	var strip art.Size
	open := s.openHands()
	shown := 0
	if tactical || v.Rules.Mode == engine.Chain {
		rows-- // the caption
		shown = min(len(open), rows-leastRows)
		if tactical && v.You == engine.NoSeat {
			shown = min(len(open), rows-leastRows*3/4)
		} else {
			strip = look.Fit(c.W/handSize, s.stripRows(rows-shown))
		}
		rows -= shown + strip.H
	}
	feedRows := min(maxFeedRows, rows-art.Rows*look.Fit(c.W/4, rows/art.Rows).H)
	if feedRows < 4 || s.banks() > 1 {
		feedRows = 0
	}
	rows -= feedRows

	s.drawOpenHands(c.Sub(1, top, c.W-2, shown), open)
	y := top + shown
	board := c.Sub(0, y, c.W, rows)
	s.drawBoard(board)
	y += rows
	if tactical {
		s.drawTurn(c.Sub(1, y, c.W-2, 1))
	} else if v.Rules.Mode == engine.Chain {
		s.drawChainCaption(c.Sub(1, y, c.W-2, 1))
	}
	s.drawStrip(c.Sub(0, y+1, c.W, strip.H), strip)
	s.drawFeed(c.Sub(1, c.H-feedRows, c.W-2, feedRows-1))
	s.drawInterval(board)
}

// stripRows is the hand's share of the rows: a quarter, or less if that keeps a
// large board in pictures.
func (s *Screen) stripRows(rows int) int {
	if spare := rows - s.banks()*art.Rows*lowestPicture; spare >= lowestPicture {
		return min(rows/4, spare)
	}
	return rows / 4
}

func (s *Screen) drawBoard(c paint.Canvas) {
	c.Fill(s.app.Look.Table())
	v := s.snap.View
	grid := s.app.Look.Board(len(v.Board), s.bank, c.W, c.H)
	if (grid.Size != s.grid.Size || grid.Columns != s.grid.Columns || grid.Rows != s.grid.Rows) && s.grid.Columns > 0 {
		s.moved = time.Now()
	}
	s.grid = grid
	hidden := v.Phase == engine.Paused && !s.anyCard()
	for slot := range s.banks() * art.Bank {
		if place, ok := grid.At(c, slot); ok && hidden && slot < len(v.Board) {
			s.app.Look.Draw(place, grid.Size, engine.NoCard, art.Marks{})
		} else if ok {
			s.drawSpot(place, grid.Size, spot{false, slot})
		}
	}
}

func faceUp(card engine.Card) bool { return card != engine.NoCard }

func (s *Screen) anyCard() bool {
	return slices.ContainsFunc(s.snap.View.Board, faceUp) || slices.ContainsFunc(s.stripCards(), faceUp)
}

func (s *Screen) drawStrip(c paint.Canvas, size art.Size) {
	if c.H == 0 {
		return
	}
	c.Fill(s.app.Look.Table())
	across := handSize
	if s.snap.View.Rules.Mode == engine.Chain {
		across = 3
	}
	left := (c.W - across*size.W + 1) / 2
	for i := range across {
		place := c.Sub(left+i*size.W, 0, size.W, size.H)
		if cards := s.stripCards(); i < len(cards) && cards[i] == engine.NoCard {
			s.app.Look.Draw(place, size, engine.NoCard, art.Marks{})
		} else {
			s.drawSpot(place, size, spot{true, i})
		}
	}
}

func (s *Screen) drawSpot(c paint.Canvas, size art.Size, at spot) {
	card := s.cardAt(at)
	marks := art.Marks{
		Key:     s.keyOf(at),
		Picked:  slices.ContainsFunc(s.picks, func(p pick) bool { return p.card == card }),
		Pending: slices.Contains(s.pending(), card),
		Hinted:  slices.Contains(s.snap.View.Hint, card),
		Cursor:  s.cursor != nil && *s.cursor == at,
		Discard: s.discarding && at.strip,
		Latest:  s.isNew(at),
	}
	if card != engine.NoCard {
		s.app.Look.Draw(c, size, card, marks)
		s.app.OnClick(c.Rect, func() { s.point(at, true) })
	} else if s.app.Look.DrawGap(c, size); marks.Cursor {
		c.Print(0, 0, "> <", c.Selected)
	}
}

// isNew is true of the latest discard, and for a moment of a card that has
// replaced another, so that the eye knows where to look again.
func (s *Screen) isNew(at spot) bool {
	if v := s.snap.View; v.Rules.Mode == engine.Tactical {
		return s.cardAt(at) == v.Discarded
	}
	left := 2*settling - time.Since(s.occupants[at].replaced)
	if left > 0 {
		s.app.WakeIn(left)
	}
	return left > 0 && !at.strip
}

// keyOf is the label of a spot, which is blank outside the bank that has the keys.
func (s *Screen) keyOf(at spot) string {
	layout := s.app.Settings.Get().Keys()
	key := ' '
	if column, row := art.Place(at.index); at.strip && at.index < len(layout.Hand) {
		key = layout.Hand[at.index]
	} else if !at.strip && row/art.Rows == s.bank {
		key = layout.Board[row%art.Rows][column]
	}
	return string(unicode.ToUpper(key))
}

// keysOf spells cards on the board by their keys, such as "QSC".
func (s *Screen) keysOf(cards []engine.Card) string {
	var text strings.Builder
	for slot, card := range s.snap.View.Board {
		if slices.Contains(cards, card) {
			text.WriteString(s.keyOf(spot{false, slot}))
		}
	}
	return text.String()
}

func (s *Screen) drawChainCaption(c paint.Canvas) {
	if len(s.snap.View.Chain) == 0 {
		c.Centre(0, "Any set starts the chain.", c.Dim)
	} else {
		c.Centre(0, "The last set. Use exactly one of its cards, and two from the board.", c.Text)
	}
}

// drawInterval covers a board that has nothing to show.
func (s *Screen) drawInterval(c paint.Canvas) {
	v, link := s.snap.View, s.snap.Link
	switch {
	case v.Phase == engine.Paused && len(link.Waiting) == 0:
		box := c.Middle(52, 5).Frame("Paused")
		box.Centre(1, "The cards are hidden. "+keys.Pause.Label+" votes to go on.", c.Text)
	case v.Phase == engine.Dealing && !s.anyCard():
		box := c.Middle(52, 6).Frame("Dealing")
		if link.DealTotal <= 0 {
			box.Centre(1, "Shuffling…", c.Text)
			return
		}
		box.Centre(1, fmt.Sprintf("%s: %d of %d", paint.Capital(link.DealStage), link.DealDone, link.DealTotal), c.Text)
		done := max(0, min(box.W, box.W*link.DealDone/link.DealTotal))
		box.Print(0, 2, strings.Repeat("█", done)+strings.Repeat("░", box.W-done), c.Accent)
	}
}

// drawCards draws a row of cards that are only to be looked at.
func (s *Screen) drawCards(c paint.Canvas, size art.Size, cards []engine.Card) {
	c.Sub(0, 0, len(cards)*size.W, size.H).Fill(s.app.Look.Table())
	for i, card := range cards {
		s.app.Look.Draw(c.Sub(i*size.W, 0, size.W, size.H), size, card, art.Marks{})
	}
}
