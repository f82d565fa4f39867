// Package screen shows a player's history.
package screen

import (
	"context"
	"fmt"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/history"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

const maxWidth = 156

// The pages. The last is there only if a file was skipped.
var pages = []string{"Overview", "Games", "Modes", "Opponents", "Best times", "Skipped"}

const (
	overviewPage = iota
	gamesPage
	modesPage
	opponentsPage
	bestsPage
)

type screen struct {
	app *shell.App
	*history.History
	open func(path string, game int)

	empty string // what stands in for no games
	page  int
	view  *shell.View
	list  *shell.List // of any page but the first
}

// Show opens the history, and calls load in the background. open is given the transcript
// and the number of a game that the player chooses, or 0 for its podium.
func Show(app *shell.App, load func(context.Context) *history.History, open func(path string, game int)) {
	s := &screen{app: app, History: new(history.History), open: open, empty: "Reading your games…"}
	ctx, cancel := context.WithCancel(context.Background())
	s.view = app.Show(&shell.View{Draw: s.draw, Key: s.key, Note: s.note, Offers: s.offers, OnClose: cancel})
	s.turnTo(overviewPage)
	app.Go(func() {
		h := load(ctx)
		app.Post(func() { s.History, s.empty = h, history.NoGames })
	})
}

func (s *screen) pages() []string { return pages[:len(pages)-1+min(1, len(s.Skipped))] }

func (s *screen) turnTo(page int) {
	if s.page, s.list = page, s.app.NewList(1, nil); page == gamesPage {
		s.list = s.app.NewList(1, func(int) { s.offers()[0].Run() })
	}
	s.view.Body = s.list
}

func (s *screen) draw(c paint.Canvas) {
	c = c.Middle(min(c.W-2, maxWidth), c.H)
	tabs := c.Take(2).Put("History ", c.Accent)
	if s.Games == 0 && len(s.Skipped) == 0 {
		c.Centre(c.H/2, s.empty, c.Text)
		return
	}
	for page, name := range s.pages() {
		style := c.Dim
		if page == s.page {
			style = c.Selected
		}
		s.app.OnClick(tabs.Top(1).Left(len(name)+2).Rect, func() { s.turnTo(page) })
		tabs = tabs.Put(" "+name+" ", style)
	}
	if s.page == overviewPage {
		s.overview(c)
	} else {
		s.drawList(c, s.page, s.list)
	}
}

func (s *screen) offers() []keys.Offer {
	if s.page != gamesPage || s.list.At() >= len(s.Played) {
		return []keys.Offer{s.app.Back()}
	}
	game := s.Played[len(s.Played)-1-s.list.At()]
	return []keys.Offer{
		keys.Choose.DoesAs("replay", func() { s.open(game.File, game.Number) }),
		keys.Podium.Does(func() { s.open(game.File, 0) }), s.app.Back(),
	}
}

func (s *screen) key(ev *tcell.EventKey) bool {
	n := len(s.pages())
	switch keys.Name(ev) {
	case "Right", "Tab":
		s.turnTo((s.page + 1) % n)
	case "Left", "Backtab":
		s.turnTo((s.page + n - 1) % n)
	default:
		return false
	}
	return true
}

func (s *screen) note() string {
	top, _ := s.list.GetOffset()
	if _, _, _, h := s.list.GetRect(); s.list.GetRowCount() > h {
		return fmt.Sprintf("↑↓ scroll · ←→ page · %d-%d of %d", top+1, top+h-1, s.list.GetRowCount()-1)
	}
	skipped := phrase.Count(len(s.Skipped), "file") + " skipped: see the last page · "
	return phrase.If(len(s.Skipped) > 0 && s.page == overviewPage, skipped) + "←→ page"
}
