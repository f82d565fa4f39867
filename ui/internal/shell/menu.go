package shell

import (
	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// Item is one line of a Menu.
type Item struct {
	Name, Detail string
	Why          string        // if set, why it cannot be chosen
	Key          *keys.Binding // if set, also chooses it
	Run          func()
}

// Menu is a dialog with some text and a choice. It closes before an item runs.
type Menu struct {
	Title, Text string
	Items       []Item
	At          int // the item that the cursor starts on
}

// Tell shows a message until the player dismisses it.
func (a *App) Tell(title, text string) {
	a.Ask(Menu{Title: title, Text: text, Items: []Item{{Name: "OK"}}})
}

// Ask shows a menu.
func (a *App) Ask(m Menu) *View {
	choose := func(row int) {
		if item := m.Items[row]; item.Why == "" {
			if a.Pop(); item.Run != nil {
				item.Run()
			}
		}
	}
	text, list, why := NewText().SetText(paint.Escape(m.Text)), a.NewTable(choose), NewText()
	names, details, whyRows := 0, 0, 0
	var shortcuts []keys.Offer
	for row, item := range m.Items {
		names, details = max(names, paint.Width(item.Name)), max(details, paint.Width(item.Detail))
		style := a.Theme.Bold
		if item.Why != "" {
			style, whyRows = a.Theme.Dim, 2
		}
		if item.Key != nil {
			shortcuts = append(shortcuts, keys.Offer{Binding: item.Key, Run: func() { choose(row) }})
		}
		SetRow(list, row, Cell(" "+item.Name+"  ", style), Cell(item.Detail, a.Theme.Dim))
	}
	list.Select(m.At, 0)
	at := func() int { row, _ := list.GetSelection(); return row }

	rows := a.dialog(m.Title).AddItem(text, 0, 0, false).AddItem(list, 0, 1, true).AddItem(why, whyRows, 0, false)
	box := Centre(rows, 0, 0)
	return a.Show(&View{
		Body: box, Floats: true,
		Refresh: func() {
			w, h := a.Size()
			width, textRows := min(w-6, max(names+details+6, 50)), 0
			if m.Text != "" {
				textRows = min(len(tview.WordWrap(paint.Escape(m.Text), width)), h/2) + 1
			}
			rows.ResizeItem(text, textRows, 0)
			box.W, box.H = width+4, min(h-2, textRows+len(m.Items)+whyRows+2)
			why.SetText(paint.Styled(m.Items[at()].Why, a.Theme.Warn))
		},
		Key: func(ev *tcell.EventKey) bool { return keys.Dispatch(shortcuts, ev, nil) },
		Offers: func() []keys.Offer {
			return []keys.Offer{{Binding: keys.Choose, Run: func() { choose(at()) }}, a.Back()}
		},
	})
}
