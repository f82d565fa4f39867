package shell

import (
	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/paint"
)

// Rows stacks its items from the top.
func Rows() *tview.Flex { return tview.NewFlex().SetDirection(tview.FlexRow) }

// Cell is a table's cell with anybody's text.
func Cell(text string, style tcell.Style) *tview.TableCell {
	return tview.NewTableCell(paint.Styled(text, style))
}

// SetRow fills a row of a table. Its last cell takes the spare width.
func SetRow(table *tview.Table, row int, cells ...*tview.TableCell) {
	cells[len(cells)-1].SetExpansion(1)
	for column, cell := range cells {
		table.SetCell(row, column, cell)
	}
}

// Centred keeps a primitive in the middle of its space, with a margin at each side.
type Centred struct {
	tview.Primitive
	// W and H are the most that it takes, or 0 for all.
	W, H int
}

// Centre returns p, at most w wide and h tall.
func Centre(p tview.Primitive, w, h int) *Centred { return &Centred{p, w, h} }

// SetRect places the primitive within the space.
func (c *Centred) SetRect(x, y, width, height int) {
	w, h := max(0, width-2), height
	if c.W > 0 {
		w = min(w, c.W)
	}
	if c.H > 0 {
		h = min(h, c.H)
	}
	c.Primitive.SetRect(x+(width-w)/2, y+(height-h+1)/2, w, h)
}
