// Package screen shows a player's history.
package screen

import (
	"context"
	"fmt"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/history"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

const maxWidth = 156

// The pages. The last is there only if a file was skipped.
var pages = []string{"Overview", "Games", "Modes", "Opponents", "Best times", "Skipped"}

const gamesPage = 1

type screen struct {
	app *shell.App
	*history.History
	open func(path string, game int)

	empty string // what stands in for no games
	page  int
	view  *shell.View
	list  *tview.Table // of any page but the first
}

// Show opens the history, and calls load in the background. open is given the transcript
// and the number of a game that the player chooses, or 0 for its podium.
func Show(app *shell.App, load func(context.Context) *history.History, open func(path string, game int)) {
	s := &screen{app: app, History: new(history.History), open: open, empty: "Reading your games…"}
	ctx, cancel := context.WithCancel(context.Background())
	s.view = app.Show(&shell.View{Draw: s.draw, Key: s.key, Note: s.note, Offers: s.offers, OnClose: cancel})
	s.turnTo(0)
	app.Go(func() {
		h := load(ctx)
		app.Post(func() { s.History, s.empty = h, history.NoGames })
	})
}

func (s *screen) pages() []string { return pages[:len(pages)-1+min(1, len(s.Skipped))] }

func (s *screen) turnTo(page int) {
	if s.page, s.list = page, s.app.NewTable(nil); page == gamesPage {
		s.list = s.app.NewTable(func(int) { s.offers()[0].Run() }).Select(1, 0)
	}
	s.view.Body = s.list
}

func (s *screen) draw(c paint.Canvas) {
	c = c.Middle(min(c.W-2, maxWidth), c.H)
	tabs := c.Take(2)
	x := tabs.Print(0, 0, "History ", c.Accent)
	if s.Games == 0 && len(s.Skipped) == 0 {
		c.Centre(c.H/2, s.empty, c.Text)
		return
	}
	for page, name := range s.pages() {
		style := c.Dim
		if page == s.page {
			style = c.Selected
		}
		s.app.OnClick(tabs.Sub(x, 0, len(name)+2, 1).Rect, func() { s.turnTo(page) })
		x = tabs.Print(x, 0, " "+name+" ", style)
	}
	if s.page == 0 {
		s.overview(c)
	} else {
		[]func(paint.Canvas, *tview.Table){s.games, s.modes, s.opponents, s.bests, s.skipped}[s.page-1](c, s.list)
	}
}

func (s *screen) offers() []keys.Offer {
	games, row := s.Played, shell.Selected(s.list)
	if s.page != gamesPage || row < 1 || row > len(games) {
		return []keys.Offer{s.app.Back()}
	}
	game := games[len(games)-row]
	return []keys.Offer{
		{Binding: keys.Choose, As: "replay", Run: func() { s.open(game.File, game.Number) }},
		{Binding: keys.Podium, Run: func() { s.open(game.File, 0) }}, s.app.Back(),
	}
}

func (s *screen) key(ev *tcell.EventKey) bool {
	n := len(s.pages())
	by, turns := map[tcell.Key]int{tcell.KeyRight: 1, tcell.KeyTab: 1, tcell.KeyLeft: -1, tcell.KeyBacktab: -1}[ev.Key()]
	if turns {
		s.turnTo((s.page + by + n) % n)
	}
	return turns
}

func (s *screen) note() string {
	top, _ := s.list.GetOffset()
	if _, _, _, h := s.list.GetRect(); s.list.GetRowCount() > h {
		return fmt.Sprintf("↑↓ scroll · ←→ page · %d-%d of %d", top+1, top+h-1, s.list.GetRowCount()-1)
	}
	skipped := len(s.Skipped)
	return phrase.If(skipped > 0 && s.page == 0, phrase.Count(skipped, "file")+" skipped: see the last page · ") +
		"←→ page"
}
