package screen

import (
	"fmt"
	"time"

	"github.com/rivo/tview"

	"lanset/ui"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// nameColumn is the width of the names of tables and of the menu's lines.
const nameColumn = 19

// showHome lays out the title, the tables nearby and the menu.
func (f *front) showHome() *home {
	h, theme := &home{front: f}, &f.app.Theme
	title, advice, note := shell.NewText(), shell.NewText(), shell.NewText()
	advice.SetBorderPadding(0, 0, 1, 1)
	tables := f.app.NewTable(func(row int) { h.moveTo(row); h.offers()[0].Do(h.tell) })
	menu := f.app.NewTable(func(row int) { h.menu()[row].Run() })
	banner := tview.NewFlex().AddItem(shell.Centre(title, 0, 4), 18, 0, false).AddItem(f.sample(true), 0, 1, false)
	nearby := tview.NewPages().AddPage("advice", advice, true, true).AddPage("tables", tables, true, false)
	gap := tview.NewBox()
	rows := shell.Rows().AddItem(banner, 0, 0, false).AddItem(gap, 0, 0, false).
		AddItem(f.app.Heading("Tables nearby"), 1, 0, false).AddItem(nearby, 0, 0, false).
		AddItem(f.app.Heading("Play"), 1, 0, false).AddItem(menu, 0, 1, false).AddItem(note, 2, 0, false)

	refresh := func() {
		w, height := f.app.Size()
		height = min(height, 40)
		cards := f.app.Look.Fit((min(w-2, shell.MaxText)-19)/3, min(9, max(5, height-25))).H
		space := min(1, height-shell.MinHeight)
		rows.ResizeItem(banner, cards, 0).ResizeItem(gap, space, 0).ResizeItem(note, 1+space, 0).
			ResizeItem(nearby, min(height-cards-space-len(h.menu())-4-space, max(5, len(h.listings)+1)), 0)
		title.SetText(paint.Styled("l a n s e t\n", theme.Accent) + paint.Styled("Set on your LAN\n\n", theme.Text) +
			paint.Styled(paint.Fit("as "+h.player(), 16), theme.Dim))
		note.SetText(paint.Styled(h.note, theme.Warn))
		if nearby.SwitchToPage("tables"); len(h.listings) == 0 {
			nearby.SwitchToPage("advice")
			advice.SetText(h.advice())
		}
		h.fillTables(tables)
		h.fillMenu(menu)
	}
	h.view = f.app.Show(&shell.View{
		Body: shell.Centre(rows, shell.MaxText, 39), Refresh: refresh, Key: h.key, Offers: h.commands, Refuse: h.tell,
		OnTop: h.browse, OnClose: h.stopBrowsing,
	})
	return h
}

func (h *home) fillTables(table *tview.Table) {
	theme := &h.app.Theme
	table.Clear().SetSelectable(h.cursor() < len(h.listings), false).Select(min(h.cursor(), len(h.listings)-1), 0)
	for row, listing := range h.listings {
		detail := paint.Styled(about(listing), theme.Text)
		if listing.Problem != "" {
			detail = paint.Styled(listing.Problem, theme.Bad)
		}
		if listing.Locked {
			detail = paint.Styled("locked  ", theme.Warn) + detail
		}
		name := paint.Fit(listing.Name, 28) + " "
		shell.SetRow(table, row, shell.Cell("  ", theme.Text), shell.Cell(paint.Pad(name, max(nameColumn, paint.Width(name))), theme.Bold), tview.NewTableCell(detail))
	}
}

func (h *home) fillMenu(table *tview.Table) {
	theme, at := &h.app.Theme, h.cursor()-len(h.listings)
	table.Clear().SetSelectable(at >= 0, false).Select(max(at, 0), 0)
	for row, offer := range h.menu() {
		detail := offer.Help
		if offer.Binding == keys.History && h.record != "" {
			detail = h.record
		}
		shell.SetRow(table, row, shell.Cell(" "+offer.Label, theme.Accent),
			shell.Cell(fmt.Sprintf("%-*s", nameColumn, paint.Fit(offer.Name(), 36)), theme.Bold), shell.Cell(detail, theme.Dim))
	}
}

// advice stands in for an empty list of tables.
func (h *home) advice() string {
	theme := &h.app.Theme
	advice := paint.Styled("\nIf a friend has opened one, press "+keys.Address.Label+" and type the address that their lobby shows. "+
		"To find out what is in the way, quit and run: lanset doctor", theme.Dim)
	switch left := patience - time.Since(h.emptySince); {
	case h.browseErr != nil:
		return paint.Styled("Cannot look for tables: "+h.browseErr.Error(), theme.Warn) + advice
	case left > 0:
		h.app.WakeIn(left)
		return paint.Styled("Looking…", theme.Dim)
	}
	return paint.Styled("None so far.", theme.Text) + advice
}

func about(l ui.Listing) string {
	return phrase.Join(" · ", phrase.If(l.Classroom, "classroom"), phrase.If(l.Players > 0, phrase.Count(l.Players, "player")),
		phrase.If(l.Playing, "playing"), l.Rules, l.Addr)
}
