package shell

import (
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/paint"
)

// Widgets start in the default colours, which terminal.Terminal turns into the
// theme's, and a border looks the same with the focus as without.
func init() {
	tview.Styles = tview.Theme{}
	b := &tview.Borders
	b.TopLeft, b.TopRight, b.BottomLeft, b.BottomRight = '╭', '╮', '╰', '╯'
	b.TopLeftFocus, b.TopRightFocus, b.BottomLeftFocus, b.BottomRightFocus = '╭', '╮', '╰', '╯'
	b.HorizontalFocus, b.VerticalFocus = b.Horizontal, b.Vertical
}

// NewText shows markup, which paint.Styled makes.
func NewText() *tview.TextView { return tview.NewTextView().SetDynamicColors(true) }

func newInput(limit int) *tview.InputField {
	return tview.NewInputField().SetAcceptanceFunc(tview.InputFieldMaxLength(limit))
}

// NewTable returns a table whose rows are chosen by Enter or a click. With a nil
// choose, it only scrolls. Its last column marks the ends that have more.
func (a *App) NewTable(choose func(row int)) *tview.Table {
	t := tview.NewTable().SetSelectable(choose != nil, false).SetWrapSelection(true, false).
		SetSelectedStyle(a.Theme.Selected)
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
		onRow := t.InRect(ev.Position()) && row >= 0 && !t.GetCell(row, 0).NotSelectable
		if action == tview.MouseLeftClick && choose != nil && onRow {
			t.Select(row, 0)
			choose(row)
		}
		return action, nil
	})
	t.SetDrawFunc(func(screen tcell.Screen, x, y, w, h int) (int, int, int, int) {
		top, _ := t.GetOffset()
		if at, _ := t.GetSelection(); choose != nil {
			t.SetOffset(top, 0) // or a table that was once short would follow its end
			last := at
			if t.GetCell(0, 0).NotSelectable { // a title, which does not scroll
				last--
			}
			top = max(min(top, last), at-h+1)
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

// Fill gives a table one line of markup for each row. Its fixed rows cannot be chosen.
func Fill(table *tview.Table, fixed int, rows ...string) *tview.Table {
	table.Clear().SetFixed(fixed, 0)
	for row, markup := range rows {
		table.SetCell(row, 0, tview.NewTableCell(markup).SetExpansion(1).SetSelectable(row >= fixed))
	}
	return table
}

// Selected is the row that a table's cursor is on.
func Selected(table *tview.Table) int { row, _ := table.GetSelection(); return row }

// Dialog draws a titled border in the middle of a canvas, and returns the room inside, of w by h if that fits.
func Dialog(c paint.Canvas, title string, w, h int) paint.Canvas {
	c = c.Middle(min(w+4, c.W-2), min(h+2, c.H))
	box := tview.NewBox().SetBorder(true).SetBorderStyle(c.Dim).SetTitleAlign(tview.AlignLeft)
	if title != "" {
		box.SetTitle(paint.Styled("─", c.Dim) + paint.Styled(" "+paint.Fit(title, 46)+" ", c.Accent))
	}
	Place(c, box)
	return c.Sub(2, 1, c.W-4, c.H-2)
}
