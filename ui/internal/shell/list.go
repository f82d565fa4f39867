package shell

import (
	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// List is a table with one line of markup in each row. Its last column marks the ends that have more.
type List struct {
	*tview.Table
	titles int // the first rows, which neither scroll nor can be chosen
	choose func(at int)
}

// NewList returns a list whose rows are chosen by Enter or a click, and counted from
// below the titles. With a nil choose, it only scrolls.
func (a *App) NewList(titles int, choose func(at int)) *List {
	l := &List{tview.NewTable(), titles, choose}
	l.SetSelectable(choose != nil, false).SetWrapSelection(true, false).SetSelectedStyle(a.Theme.Selected).
		SetFixed(titles, 0).Select(titles, 0).SetSelectedFunc(func(int, int) { choose(l.At()) })
	l.SetBorderPadding(0, 0, 0, 1).SetInputCapture(l.key).SetMouseCapture(l.click)
	return l
}

// At is the row that the cursor is on.
func (l *List) At() int {
	row, _ := l.GetSelection()
	return max(0, row-l.titles)
}

// Enter offers to choose the row that the cursor is on.
func (l *List) Enter(as string) keys.Offer {
	return keys.Choose.DoesAs(as, func() { l.choose(l.At()) })
}

// Show draws the list with these rows, the titles first.
func (l *List) Show(c paint.Canvas, rows []string) {
	l.Clear()
	for row, markup := range rows {
		l.SetCell(row, 0, tview.NewTableCell(markup).SetExpansion(1).SetSelectable(row >= l.titles))
	}
	top, _ := l.GetOffset()
	if l.choose != nil {
		l.SetOffset(top, 0) // or a table that was once short would follow its end
		top = max(min(top, l.At()), l.At()+l.titles-c.H+1)
	}
	c.Place(l)
	moreMarks(c, min(top, len(rows)-c.H), len(rows))
}

func (l *List) key(ev *tcell.EventKey) *tcell.EventKey {
	switch {
	case l.At()+l.titles >= l.GetRowCount():
		return nil // with no row to select, tview would search for ever
	case ev.Key() == tcell.KeyTab:
		return tcell.NewEventKey(tcell.KeyDown, 0, 0)
	case ev.Key() == tcell.KeyBacktab:
		return tcell.NewEventKey(tcell.KeyUp, 0, 0)
	}
	return ev
}

func (l *List) click(action tview.MouseAction, ev *tcell.EventMouse) (tview.MouseAction, *tcell.EventMouse) {
	row, _ := l.CellAt(ev.Position())
	if action == tview.MouseLeftClick && l.choose != nil && l.InRect(ev.Position()) && row >= l.titles {
		l.Select(row, 0)
		l.choose(l.At())
	}
	return action, nil
}
