package art

import (
	"slices"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

// Size is a card's pitch in cells, with the gutter to its right and below it.
type Size struct {
	W, H int
	// flush leaves out the gutter below, so that a single row of three lines can be pictures.
	// Rows of such cards are told apart by shading every other.
	flush bool
}

// The pitches of pictures and of plain characters, from best to worst.
var (
	pictureSizes = sizes(false, [][2]int{
		{38, 13}, {30, 11}, {30, 9}, {26, 9}, {26, 8}, {22, 9}, {20, 7}, {20, 6}, {16, 7}, {16, 6}, {20, 5}, {16, 5},
		{13, 7}, {13, 6}, {20, 4}, {13, 5}, {16, 4}, {11, 7}, {11, 6}, {11, 5}, {13, 4}, {11, 4},
	})
	flushSizes  = sizes(true, [][2]int{{20, 3}, {16, 3}, {13, 3}, {11, 3}})
	packedSizes = slices.Concat(sizes(true, [][2]int{{13, 6}, {11, 6}}), flushSizes)
	letterSizes = sizes(false, [][2]int{
		{28, 9}, {20, 7}, {20, 6}, {20, 5}, {16, 7}, {16, 6}, {16, 5}, {20, 4}, {16, 4},
		{13, 6}, {11, 6}, {11, 5}, {11, 4}, {16, 3}, {11, 3}, {11, 2},
	})
)

func sizes(flush bool, pitches [][2]int) (all []Size) {
	for _, pitch := range pitches {
		all = append(all, Size{pitch[0], pitch[1], flush})
	}
	return all
}

// Fit returns the best size that is at most w by h, or else the smallest.
func (l *Look) Fit(w, h int) Size { return l.fit(pictureSizes, usualCard, w, h) }

// FitRow is Fit for cards that lie side by side in a w by h area.
func (l *Look) FitRow(cards []engine.Card, w, h int) Size {
	like := usualCard
	for _, card := range cards {
		if card != engine.NoCard {
			like = card
		}
	}
	return l.fit(slices.Concat(pictureSizes, flushSizes), like, w/max(1, len(cards)), h)
}

// FitsRow reports whether FitRow can show cards whole, and as pictures if the terminal has them.
func (l *Look) FitsRow(cards []engine.Card, w, h int) bool {
	size := l.FitRow(cards, w, h)
	return len(cards) > 0 && size.W*len(cards) <= w && size.H <= h && (l.theme.ASCII || l.Pictured(size, cards[0]))
}

func (l *Look) fit(pictures []Size, card engine.Card, w, h int) Size {
	for _, size := range pictures {
		if size.W <= w && size.H <= h && l.Pictured(size, card) {
			return size
		}
	}
	for _, size := range letterSizes {
		if size.W <= w && size.H <= h {
			return size
		}
	}
	return letterSizes[len(letterSizes)-1]
}

// The board is always three rows deep, as the letters of a keyboard are. Slots
// beyond seven columns start another bank underneath, which fills row by row.
const (
	Rows    = 3
	Columns = 7
	Bank    = Rows * Columns
)

// Layout is how many columns the first cards fill, row by row. Each three cards
// after those add a column.
type Layout int

// LayoutFor returns the layout of a game that starts with so many cards.
func LayoutFor(cards int) Layout { return Layout(max(2, min(4, (cards+Rows-1)/Rows))) }

// Place returns where a slot lies. Rows count on through the banks.
func (l Layout) Place(slot int) (column, row int) {
	switch {
	case slot >= Bank:
		return slot % Columns, slot / Columns
	case slot < Rows*int(l):
		return slot % int(l), slot / int(l)
	}
	return slot / Rows, slot % Rows
}

// Slot is the inverse of Place.
func (l Layout) Slot(column, row int) int {
	switch {
	case row >= Rows:
		return row*Columns + column
	case column < int(l):
		return row*int(l) + column
	}
	return column*Rows + row
}

// Extent is the columns and rows that so many slots take.
func (l Layout) Extent(slots int) (columns, rows int) {
	columns = int(l)
	for slot := range slots {
		column, row := l.Place(slot)
		columns, rows = max(columns, column+1), max(rows, row+1)
	}
	return columns, rows
}

// Grid is a board laid out in an area.
type Grid struct {
	Size
	Columns, Rows int
	// Top and Shown are the first row in view, and how many are.
	Top, Shown int
	layout     Layout
	x, y       int
}

// Board lays out slots for a deck's cards in the middle of a w by h area. If not
// all the rows fit, those of bank are among the ones that do.
func (l *Look) Board(deck engine.Deck, layout Layout, slots, bank, w, h int) Grid {
	g := Grid{layout: layout}
	g.Columns, g.Rows = layout.Extent(slots)
	choices := pictureSizes
	if l.Packs() {
		choices = slices.Concat(choices, packedSizes)
	}
	g.Size = l.fit(choices, deck.Cards()[0], w/g.Columns, h/g.Rows)
	g.Shown = min(g.Rows, h/g.H)
	g.Top = min(bank*Rows, g.Rows-g.Shown)
	g.x, g.y = (w-g.Columns*g.W+1)/2, (h-g.Shown*g.H)/2
	return g
}

// Shaded reports whether a slot's card needs Marks.Shaded.
func (g Grid) Shaded(slot int) bool {
	_, row := g.layout.Place(slot)
	return g.flush && row%2 == 1
}

// At returns a slot's part of the area, if it is in view.
func (g Grid) At(area paint.Canvas, slot int) (paint.Canvas, bool) {
	column, row := g.layout.Place(slot)
	row -= g.Top
	return area.Sub(g.x+column*g.W, g.y+row*g.H, g.W, g.H), column < g.Columns && row >= 0 && row < g.Shown
}
