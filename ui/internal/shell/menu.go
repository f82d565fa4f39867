package shell

import (
	"slices"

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

	// Live, if set, supplies Items at each frame.
	Live func() []Item
	// Picture and Field, if set, stand between the text and the items. Field takes what is typed.
	Picture tview.Primitive
	Field   *Field
}

// menu is a Menu on the screen.
type menu struct {
	Menu
	app       *App
	box       *Centred
	rows      *tview.Flex
	text, why *tview.TextView
	list      *tview.Table
	input     *Fields
}

// Tell shows a message until the player dismisses it.
func (a *App) Tell(title, text string) {
	a.Ask(Menu{Title: title, Text: text, Items: []Item{{Name: "OK"}}})
}

// Ask shows a menu.
func (a *App) Ask(asked Menu) *View {
	m := &menu{Menu: asked, app: a, text: NewText().SetText(paint.Escape(asked.Text)), why: NewText()}
	m.list = a.NewTable(m.choose).Select(m.At, 0)
	m.rows = a.dialog(m.Title).AddItem(m.text, 0, 0, false)
	if m.Picture != nil {
		m.rows.AddItem(m.Picture, 0, 0, false)
	}
	if m.Field != nil {
		m.input = a.NewFields(paint.Width(m.Field.Label)+3, func() []Field { return []Field{*m.Field} })
		m.rows.AddItem(m.input, 2, 0, false)
	}
	m.box = Centre(m.rows.AddItem(m.list, 0, 1, true).AddItem(m.why, 0, 0, false), 0, 0)
	return a.Show(&View{
		Body: m.box, Floats: true, Refresh: m.refresh, Key: m.key, fields: m.input,
		Offers: func() []keys.Offer {
			return []keys.Offer{{Binding: keys.Choose, Run: func() { m.choose(m.at()) }}, a.Back()}
		},
	})
}

func (m *menu) at() int { row, _ := m.list.GetSelection(); return row }

func (m *menu) choose(row int) {
	if row < len(m.Items) && m.Items[row].Why == "" {
		if m.app.Pop(); m.Items[row].Run != nil {
			m.Items[row].Run()
		}
	}
}

func (m *menu) key(ev *tcell.EventKey) bool {
	if row := slices.IndexFunc(m.Items, func(item Item) bool { return item.Key != nil && item.Key.Matches(ev) }); row >= 0 {
		m.choose(row)
		return true
	}
	if m.input == nil || keys.Choose.Matches(ev) || keys.Back.Matches(ev) {
		return false
	}
	if to, moved := Step(ev, m.at(), len(m.Items)); moved {
		m.list.Select(to, 0)
	} else {
		m.input.key(ev)
	}
	return true
}

// follow takes in new items. A cursor that has been moved stays on its own.
func (m *menu) follow(items []Item) {
	if at := m.at(); at > 0 {
		m.list.Select(max(0, slices.IndexFunc(items, func(item Item) bool { return item.Name == m.Items[at].Name })), 0)
	}
	m.Items = items
}

func (m *menu) refresh() {
	if m.Live != nil {
		m.follow(m.Live())
	}
	theme := &m.app.Theme
	names, details, textRows, middleRows, whyRows := 0, 0, 0, 0, 0
	m.list.Clear()
	for row, item := range m.Items {
		names, details = max(names, paint.Width(item.Name)), max(details, paint.Width(item.Detail))
		style := theme.Bold
		if item.Why != "" {
			style, whyRows = theme.Dim, 2
		}
		SetRow(m.list, row, Cell(" "+item.Name+"  ", style), Cell(item.Detail, theme.Dim))
	}
	m.why.SetText(paint.Styled(m.Items[m.at()].Why, theme.Warn))

	w, h := m.app.Size()
	width := min(w-6, max(names+details+6, 50))
	if m.Picture != nil {
		width, middleRows = min(w-6, MaxText), min(h/4, 10)+1
		m.rows.ResizeItem(m.Picture, middleRows, 0)
	}
	if m.Field != nil {
		middleRows += 2
	}
	if m.Text != "" {
		textRows = min(len(tview.WordWrap(paint.Escape(m.Text), width)), h/2) + 1
	}
	m.rows.ResizeItem(m.text, textRows, 0).ResizeItem(m.why, whyRows, 0)
	m.box.W, m.box.H = width+4, min(h-2, textRows+middleRows+len(m.Items)+whyRows+2)
}
