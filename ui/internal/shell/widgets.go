package shell

import (
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

// MaxText is the widest that a column of text grows.
const MaxText = 110

// Widgets start in the default colours, which terminal.Terminal turns into the
// theme's, and a border looks the same with the focus as without.
func init() {
	tview.Styles = tview.Theme{}
	b := &tview.Borders
	b.TopLeft, b.TopRight, b.BottomLeft, b.BottomRight = '╭', '╮', '╰', '╯'
	b.TopLeftFocus, b.TopRightFocus, b.BottomLeftFocus, b.BottomRightFocus = '╭', '╮', '╰', '╯'
	b.HorizontalFocus, b.VerticalFocus = b.Horizontal, b.Vertical
}

// Rows stacks its items from the top.
func Rows() *tview.Flex { return tview.NewFlex().SetDirection(tview.FlexRow) }

// NewText shows markup, which paint.Styled makes.
func NewText() *tview.TextView { return tview.NewTextView().SetDynamicColors(true) }

// Heading is one line: a title, with a rule to the end.
func (a *App) Heading(title string) *tview.TextView {
	const widest = 160 // of any screen's column
	return NewText().SetWrap(false).SetText(a.Theme.Heading(title, widest))
}

func newInput(limit int) *tview.InputField {
	return tview.NewInputField().SetAcceptanceFunc(tview.InputFieldMaxLength(limit))
}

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

// NewTable returns a table whose rows are chosen by Enter or a click. With a nil
// choose, it only scrolls. Its last column marks the ends that have more.
func (a *App) NewTable(choose func(row int)) *tview.Table {
	t := tview.NewTable().SetSelectable(choose != nil, false).SetWrapSelection(true, false).SetSelectedStyle(a.Theme.Selected)
	t.SetSelectedFunc(func(row, _ int) { choose(row) })
	t.SetInputCapture(func(ev *tcell.EventKey) *tcell.EventKey {
		if row, _ := t.GetSelection(); row >= t.GetRowCount() {
			return nil // with no row to select, tview would search for ever
		}
		if arrow, ok := map[tcell.Key]tcell.Key{tcell.KeyTab: tcell.KeyDown, tcell.KeyBacktab: tcell.KeyUp}[ev.Key()]; ok {
			return tcell.NewEventKey(arrow, 0, 0)
		}
		return ev
	})
	t.SetMouseCapture(func(action tview.MouseAction, ev *tcell.EventMouse) (tview.MouseAction, *tcell.EventMouse) {
		row, _ := t.CellAt(ev.Position())
		if action == tview.MouseLeftClick && choose != nil && t.InRect(ev.Position()) && row >= 0 && !t.GetCell(row, 0).NotSelectable {
			t.Select(row, 0)
			choose(row)
		}
		return action, nil
	})
	t.SetDrawFunc(func(screen tcell.Screen, x, y, w, h int) (int, int, int, int) {
		top, _ := t.GetOffset()
		if at, _ := t.GetSelection(); choose != nil {
			t.SetOffset(top, 0) // or a table that was once short would follow its end
			top = max(min(top, at), at-h+1)
		}
		moreMarks(a.Canvas(screen, t), min(top, t.GetRowCount()-h), t.GetRowCount())
		return x, y, max(0, w-1), h
	})
	return t
}

// moreMarks shows which ends of n rows are out of sight, when top is the first in sight.
func moreMarks(c paint.Canvas, top, n int) {
	if top > 0 {
		c.Cell(c.W-1, 0, "↑", c.Accent)
	}
	if max(top, 0)+c.H < n {
		c.Cell(c.W-1, c.H-1, "↓", c.Accent)
	}
}

// Canvas is a primitive's area, for drawing by hand.
func (a *App) Canvas(screen tcell.Screen, p tview.Primitive) paint.Canvas {
	c := paint.New(screen, &a.Theme).Sub(p.GetRect())
	if a.term.Dimmed {
		c.Theme = c.In(c.Faint())
	}
	return c
}

// transparent is a box that draws nothing. tview makes one only for its layouts.
func transparent() *tview.Box { return tview.NewFlex().Box }

// Drawn is a primitive that is drawn by hand, such as cards or a chart. It does
// not clear its area, since every frame starts blank.
func (a *App) Drawn(draw func(paint.Canvas)) *tview.Box {
	box := transparent()
	return box.SetDrawFunc(func(screen tcell.Screen, x, y, w, h int) (int, int, int, int) {
		draw(a.Canvas(screen, box))
		return x, y, w, h
	})
}

// Cards draws a row of cards, as large as its space allows.
func (a *App) Cards(cards func() []engine.Card, atRight bool) tview.Primitive {
	return a.Drawn(func(c paint.Canvas) {
		row := cards()
		size := a.Look.FitRow(row, c.W, c.H)
		if width := len(row) * size.W; atRight {
			c = c.Sub(c.W-width, 0, width, c.H)
		}
		a.Look.DrawRow(c, size, row)
	})
}

// Centred keeps a primitive in the middle of its space, with a margin at each side.
type Centred struct {
	tview.Primitive
	// W and H are the most that it takes, or 0 for all.
	W, H int
}

// Centre returns p, at most w wide and h tall.
func Centre(p tview.Primitive, w, h int) *Centred { return &Centred{p, w, h} }

// TextColumn centres p at a width that reads well.
func TextColumn(p tview.Primitive) *Centred { return Centre(p, MaxText, 0) }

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

// dialog is rows in a titled border.
func (a *App) dialog(title string) *tview.Flex {
	rows := Rows()
	rows.Box = tview.NewBox() // a Flex's own is transparent
	rows.SetBorder(true).SetBorderStyle(a.Theme.Dim).SetBorderPadding(0, 0, 1, 1).SetTitleAlign(tview.AlignLeft)
	if title != "" {
		rows.SetTitle(paint.Styled("─", a.Theme.Dim) + paint.Styled(" "+paint.Fit(title, 46)+" ", a.Theme.Accent))
	}
	return rows
}

// Place draws a primitive on a canvas.
func Place(c paint.Canvas, p tview.Primitive) {
	if c.W > 0 && c.H > 0 {
		p.SetRect(c.X, c.Y, c.W, c.H)
		p.Draw(c.Screen)
	}
}

// Write draws lines of markup on a canvas, unwrapped.
func Write(c paint.Canvas, markup ...string) {
	Place(c, NewText().SetWrap(false).SetText(strings.Join(markup, "\n")))
}
