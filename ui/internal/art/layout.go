package art

import "lanset/ui/internal/paint"

// Size is one way to draw a card.
type Size struct {
	// W and H are the pitch in cells, with the gutter to the right and below.
	W, H int

	method method
	sheet  *sheet
	gap    int // between symbols
}

type method uint8

const (
	halves    method = iota // two pixels to a cell
	quadrants               // four
	letters                 // plain characters, side by side
	stacked                 // plain characters, one symbol to a line
)

// sizes run from best to worst. Letters come last, so a terminal with block
// characters falls back on them only when no picture fits.
var sizes = []Size{
	{38, 13, halves, px9x17, 2},
	{30, 11, halves, px7x13, 2},
	{30, 9, halves, px7x13, 2},
	{26, 9, halves, px7x13, 1},
	{22, 9, halves, px5x9, 1},
	{20, 7, halves, px5x9, 1},
	{20, 5, halves, px5x7, 1},
	{16, 7, quadrants, px8x9, 1},
	{16, 5, quadrants, px8x7, 1},
	{20, 4, halves, px5x5, 1},
	{16, 4, quadrants, px8x5, 1},
	{13, 7, quadrants, px6x9, 1},
	{13, 5, quadrants, px6x7, 1},
	{11, 7, quadrants, px5x9, 1},
	{11, 5, quadrants, px5x7, 1},
	{11, 4, quadrants, px5x5, 1},
	{28, 9, letters, text6x6, 2},
	{20, 7, letters, text4x4, 1},
	{20, 5, letters, text4x4, 1},
	{16, 7, letters, text4x4, 1},
	{16, 5, letters, text4x4, 1},
	{20, 4, letters, text4x3, 1},
	{16, 4, letters, text4x3, 1},
	{13, 6, stacked, text7x1, 0},
	{11, 6, stacked, text7x1, 0},
	{11, 5, stacked, text7x1, 0},
	{11, 4, stacked, text7x1, 0},
	{11, 3, letters, text3x1, 0},
	{11, 2, letters, text3x1, 0},
}

// Fit returns the best size whose pitch is at most w by h, or else the smallest.
func (l *Look) Fit(w, h int) Size {
	for _, size := range sizes {
		usable := size.method >= letters || !l.ascii && (size.method == halves || l.quadrants)
		if usable && size.W <= w && size.H <= h {
			return size
		}
	}
	return sizes[len(sizes)-1]
}

// The board is always three rows deep, as the letters of a keyboard are. Twelve
// cards fill four columns, and each three more add one. Slots beyond seven
// columns start another bank underneath.
const (
	Rows    = 3
	Columns = 7
	Bank    = Rows * Columns

	usualColumns = 4
	usualSlots   = Rows * usualColumns
)

// Place returns where a slot lies. Rows count on through the banks.
func Place(slot int) (column, row int) {
	top, s := slot/Bank*Rows, slot%Bank
	if s < usualSlots {
		return s % usualColumns, top + s/usualColumns
	}
	return s / Rows, top + s%Rows
}

// Slot is the inverse of Place.
func Slot(column, row int) int {
	first, r := row/Rows*Bank, row%Rows
	if column < usualColumns {
		return first + r*usualColumns + column
	}
	return first + column*Rows + r
}

// Grid is a board laid out in an area.
type Grid struct {
	Size
	Columns, Rows int
	// Top and Shown are the first row in view, and how many are.
	Top, Shown int
	x, y       int
}

// Board lays out slots in the middle of a w by h area. If not all the rows fit,
// those of bank are among the ones that do.
func (l *Look) Board(slots, bank, w, h int) Grid {
	g := Grid{Columns: usualColumns, Rows: Rows}
	for slot := range slots {
		column, row := Place(slot)
		g.Columns, g.Rows = max(g.Columns, column+1), max(g.Rows, row+1)
	}
	g.Size = l.Fit(w/g.Columns, h/g.Rows)
	g.Shown = min(g.Rows, h/g.H)
	g.Top = min(bank*Rows, g.Rows-g.Shown)
	g.x, g.y = (w-g.Columns*g.W+1)/2, (h-g.Shown*g.H)/2
	return g
}

// At returns a slot's part of the area, if it is in view.
func (g Grid) At(area paint.Canvas, slot int) (paint.Canvas, bool) {
	column, row := Place(slot)
	row -= g.Top
	return area.Sub(g.x+column*g.W, g.y+row*g.H, g.W, g.H), column < g.Columns && row >= 0 && row < g.Shown
}
