package screen

import (
	"cmp"
	"fmt"

	"github.com/rivo/tview"

	"lanset/ui"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

// nameColumn is the width of the names of tables and of the menu's lines.
const nameColumn = 19

func (f *front) showHome() *home {
	h := &home{front: f}
	h.tables = f.app.NewList(0, func(row int) { h.lines()[row].Do(h.tell) })
	h.items = f.app.NewList(0, func(row int) { h.menu()[row].Run() })
	h.view = f.app.Show(&shell.View{
		Body: tview.NewFlex().AddItem(h.tables, 0, 1, false).AddItem(h.items, 0, 1, false), Draw: h.draw,
		Key: h.key, Offers: h.offers, Refuse: h.tell, OnTop: h.browse, OnClose: h.stopBrowsing,
	})
	return h
}

// draw lays out the title, the tables nearby and the menu.
func (h *home) draw(c paint.Canvas) {
	const titleWidth = 18
	c = c.Column().Middle(c.W, min(c.H, 39))
	h.view.Body.SetRect(c.X, c.Y, c.W, c.H) // so that clicks reach the lists
	size, space := h.app.Look.Fit((c.W-titleWidth-1)/3, min(9, max(5, c.H-24))), min(1, c.H+1-shell.MinHeight)
	banner := c.Take(size.H + space)
	h.app.Look.DrawRow(banner.After(c.W-3*size.W), size, sample)
	title := banner.Below((size.H - 3) / 2).Left(titleWidth - 1)
	title.Print(1, 0, "l a n s e t", c.Accent)
	title.Print(1, 1, "Set on your LAN", c.Text)
	title.Print(1, 3, "as "+h.player(), c.Dim)
	c.TakeEnd(1+space).Say(h.note, c.Warn)

	var tables, menu []string
	names := nameColumn
	for _, listing := range h.listings {
		names = max(names, min(typeset.Width(listing.Name), 28)+1)
	}
	for _, t := range h.listings {
		about, style := phrase.Join(" · ", append(ui.About(t), t.Addr)...), c.Text
		if t.Problem != nil {
			style = c.Bad
		}
		tables = append(tables, paint.Styled("   "+typeset.Pad(t.Name, names)+" ", c.Bold)+
			paint.Styled(phrase.If(t.Locked, "locked  "), c.Warn)+paint.Styled(about, style))
	}
	for _, offer := range h.menu() {
		name := fmt.Sprintf(" %-*s ", nameColumn, typeset.Fit(offer.Name(), 36))
		menu = append(menu, paint.Styled(" "+offer.Label, c.Accent)+paint.Styled(name, c.Bold)+
			paint.Styled(cmp.Or(phrase.If(offer.Binding == keys.History, h.record), offer.Help), c.Dim))
	}
	at, nearby := h.cursor(), c.Take(1+min(c.H-len(menu)-2, max(5, len(tables)+1))).Heading(0, "Tables nearby")
	h.tables.SetSelectable(at < len(tables), false).Select(min(at, len(tables)-1), 0)
	h.items.SetSelectable(at >= len(tables), false).Select(max(at-len(tables), 0), 0)
	h.tables.Show(nearby, tables)
	h.items.Show(c.Heading(0, "Play"), menu)
	if len(tables) == 0 {
		h.advise(nearby.After(1))
	}
}

// advise stands in for an empty list of tables.
func (h *home) advise(c paint.Canvas) {
	switch {
	case h.browseErr != nil:
		c.Put("Cannot look for tables: "+h.browseErr.Error(), c.Warn)
	case h.app.Within(patience, h.emptySince):
		c.Put("Looking…", c.Dim)
		return
	default:
		c.Put("None so far.", c.Text)
	}
	c.Paragraph(1,
		"If a friend has opened one, press "+keys.Address.Label+" and type the address that their lobby shows. "+
			"To find out what is in the way, quit and run: lanset doctor", c.Dim)
}
