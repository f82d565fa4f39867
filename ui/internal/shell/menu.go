package shell

import (
	"slices"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/typeset"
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
	Picture func(paint.Canvas)
	Field   *Field
}

// menu is a Menu on the screen.
type menu struct {
	Menu
	app   *App
	list  *List
	input *Fields
}

// Tell shows a message until the player dismisses it.
func (a *App) Tell(title, text string) {
	a.Ask(Menu{Title: title, Text: text, Items: []Item{{Name: "OK"}}})
}

// Ask shows a menu.
func (a *App) Ask(asked Menu) *View {
	m := &menu{Menu: asked, app: a}
	m.list = a.NewList(0, m.choose)
	m.list.Select(m.At, 0)
	if m.Field != nil {
		m.input = a.NewFields(typeset.Width(m.Field.Label)+3, func() []Field { return []Field{*m.Field} })
	}
	return a.Show(&View{
		Body: m.list, Draw: m.draw, Floats: true, Key: m.key, fields: m.input,
		Offers: func() []keys.Offer {
			return []keys.Offer{m.list.Enter(""), a.Back()}
		},
	})
}

func (m *menu) choose(row int) {
	if row < len(m.Items) && m.Items[row].Why == "" {
		if m.app.Pop(); m.Items[row].Run != nil {
			m.Items[row].Run()
		}
	}
}

func (m *menu) key(ev *tcell.EventKey) bool {
	row := slices.IndexFunc(m.Items, func(item Item) bool { return item.Key != nil && item.Key.Matches(ev) })
	if row >= 0 {
		m.choose(row)
		return true
	}
	if m.input == nil || keys.Choose.Matches(ev) || keys.Back.Matches(ev) {
		return false
	}
	if to, moved := Step(ev, m.list.At(), len(m.Items)); moved {
		m.list.Select(to, 0)
	} else {
		m.input.key(ev)
	}
	return true
}

// follow takes in new items. A cursor that has been moved stays on its own.
func (m *menu) follow(items []Item) {
	if at := m.list.At(); at > 0 {
		m.list.Select(max(0, slices.IndexFunc(items, func(item Item) bool { return item.Name == m.Items[at].Name })), 0)
	}
	m.Items = items
}

func (m *menu) draw(c paint.Canvas) {
	if m.Live != nil {
		m.follow(m.Live())
	}
	var names, details, pictureRows, fieldRows, whyRows int
	for _, item := range m.Items {
		names, details = max(names, typeset.Width(item.Name)), max(details, typeset.Width(item.Detail))
		whyRows = max(whyRows, 2*min(1, len(item.Why)))
	}
	width := min(c.W-6, max(names+details+6, 50))
	if m.Picture != nil {
		width, pictureRows = c.Column().W-4, min((c.H+1)/4, 10)+1
	}
	if m.Field != nil {
		fieldRows = 2
	}
	textRows := min(len(typeset.Wrap(m.Text, width))+1, c.H/2+1) * min(1, len(m.Text))
	c = c.Dialog(m.Title, width, textRows+pictureRows+fieldRows+len(m.Items)+whyRows)
	c.Take(textRows).Say(m.Text, c.Text)
	if m.Picture != nil {
		m.Picture(c.Take(pictureRows))
	}
	if m.input != nil {
		m.input.Draw(c.Take(fieldRows))
	}
	c.TakeEnd(whyRows).Say(m.Items[m.list.At()].Why, c.Warn)
	var rows []string
	for _, item := range m.Items {
		style := c.Bold
		if item.Why != "" {
			style = c.Dim
		}
		rows = append(rows, paint.Styled(" "+typeset.Pad(item.Name, names+3), style)+paint.Styled(item.Detail, c.Dim))
	}
	m.list.Show(c, rows)
}
