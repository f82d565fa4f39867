// Package screen shows a player's history.
package screen

import (
	"context"
	"fmt"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/history"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

const (
	maxWidth  = 156
	gamesPage = "Games"
)

type screen struct {
	app     *shell.App
	history *history.History // nil while it loads
	replay  func(path string, game int)

	tabs  *tview.Table
	pages *tview.Pages // named as the tabs are
	names []string
	size  [2]int // of the terminal, when the overview was laid out
}

// Show opens the history, and calls load in the background. replay is given
// the transcript and the number of a game that the player chooses, or 0 for the podium.
func Show(app *shell.App, load func(context.Context) *history.History, replay func(path string, game int)) {
	s := &screen{app: app, replay: replay, tabs: tview.NewTable(), pages: tview.NewPages()}
	s.tabs.SetSelectable(false, true).SetSelectedStyle(app.Theme.Selected).
		SetCell(0, 0, shell.Cell("History ", app.Theme.Accent).SetSelectable(false))
	s.tabs.SetSelectionChangedFunc(func(_, column int) { s.turnTo(column - 1) })
	s.say("Reading your games…")
	ctx, cancel := context.WithCancel(context.Background())
	app.Show(&shell.View{
		Body:    shell.Centre(shell.Rows().AddItem(s.tabs, 2, 0, false).AddItem(s.pages, 0, 1, false), maxWidth, 0),
		Refresh: s.refresh, Key: s.key, Note: s.note, OnClose: cancel,
		Offers: s.offers,
	})
	app.Go(func() {
		h := load(ctx)
		app.Post(func() { s.fill(h) })
	})
}

func (s *screen) say(text string) {
	s.pages.AddAndSwitchToPage("", shell.Centre(shell.NewText().SetTextAlign(tview.AlignCenter).SetText(text), 0, 1), true)
}

func (s *screen) fill(h *history.History) {
	if h.Report.Games == 0 && len(h.Skipped()) == 0 {
		s.say(history.NoGames)
		return
	}
	s.history = h
	add := func(name string, page tview.Primitive) {
		s.names = append(s.names, name)
		s.pages.AddPage(name, page, true, false)
		s.tabs.SetCell(0, len(s.names), shell.Cell(" "+name, s.app.Theme.Dim))
	}
	add("Overview", tview.NewBox())
	add(gamesPage, s.games(s.open))
	add("Modes", s.modes())
	add("Opponents", s.opponents())
	add("Best times", s.bests())
	if len(h.Skipped()) > 0 {
		add("Skipped", s.skipped())
	}
	s.tabs.Select(0, 1)
}

func (s *screen) open(row int) {
	if games := s.history.Report.History; row >= 1 && row <= len(games) {
		s.replay(games[len(games)-row].File, games[len(games)-row].Number)
	}
}

func (s *screen) offers() []keys.Offer {
	name, page := s.pages.GetFrontPage()
	if table, ok := page.(*tview.Table); ok && name == gamesPage && s.history.Report.Games > 0 {
		row, _ := table.GetSelection()
		games := s.history.Report.History
		return []keys.Offer{
			{Binding: keys.Choose, As: "replay", Run: func() { s.open(row) }},
			{Binding: keys.Podium, Run: func() { s.replay(games[len(games)-row].File, 0) }}, s.app.Back(),
		}
	}
	return []keys.Offer{s.app.Back()}
}

func (s *screen) at() int { _, column := s.tabs.GetSelection(); return column - 1 }

func (s *screen) turnTo(page int) {
	if page >= 0 && page < len(s.names) {
		s.pages.SwitchToPage(s.names[page])
	}
}

func (s *screen) refresh() {
	if w, h := s.app.Size(); s.history != nil && s.size != [2]int{w, h} {
		s.size = [2]int{w, h}
		s.pages.AddPage(s.names[0], s.overview(min(w-2, maxWidth), h-3), true, s.at() == 0)
	}
}

func (s *screen) key(ev *tcell.EventKey) bool {
	n := len(s.names)
	by, turns := map[tcell.Key]int{tcell.KeyRight: 1, tcell.KeyTab: 1, tcell.KeyLeft: n - 1,
		tcell.KeyBacktab: n - 1}[ev.Key()]
	if _, page := s.pages.GetFrontPage(); !turns && page != nil {
		if keys.Choose.Matches(ev) {
			return false // it is among the offers
		}
		page.InputHandler()(ev, func(tview.Primitive) {})
	} else if n > 0 {
		s.tabs.Select(0, 1+(s.at()+by)%n)
	}
	return false
}

func (s *screen) note() string {
	if s.history == nil {
		return ""
	}
	_, page := s.pages.GetFrontPage()
	if table, ok := page.(*tview.Table); ok {
		top, _ := table.GetOffset()
		if _, _, _, h := table.GetRect(); table.GetRowCount() > h {
			return fmt.Sprintf("↑↓ scroll · ←→ page · %d-%d of %d", top+1, top+h-1, table.GetRowCount()-1)
		}
	}
	if skipped := len(s.history.Skipped()); skipped > 0 && s.at() == 0 {
		return phrase.Count(skipped, "file") + " skipped: see the last page · ←→ page"
	}
	return "←→ page"
}
