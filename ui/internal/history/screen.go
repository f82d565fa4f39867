package history

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

// A page is the overview, or one of the lists that scroll.
type page struct {
	name string
	// list draws from the row that top names, and returns how many rows there are.
	list func(c paint.Canvas, h *History, top int) int
}

var pages = []page{
	{name: "Overview"}, {"Games", drawGames}, {"Opponents", drawOpponents}, {"Best times", drawBests}, {"Skipped files", drawSkipped},
}

type screen struct {
	*tview.Box
	ascii   bool
	done    func()
	history atomic.Pointer[History] // nil while it loads

	page, top     int
	rows, visible int          // of the list last drawn
	tabs          []paint.Rect // as last drawn
}

// NewScreen returns the history screen. It reads gamesDir in the background,
// and then calls redraw from that goroutine. done is called when the player leaves.
func NewScreen(gamesDir string, ascii bool, redraw, done func()) tview.Primitive {
	ctx, cancel := context.WithCancel(context.Background())
	s := &screen{Box: tview.NewBox(), ascii: ascii, done: func() { cancel(); done() }}
	go func() {
		defer cancel()
		if h := Load(ctx, gamesDir); ctx.Err() == nil {
			s.history.Store(h)
			redraw()
		}
	}()
	return s
}

func (s *screen) Draw(terminal tcell.Screen) {
	theme := paint.Detect(terminal, s.ascii)
	whole := paint.New(terminal, &theme).Sub(s.GetRect())
	whole.Fill(theme.Text)
	c := whole.Middle(min(whole.W-2, 156), whole.H)
	x := c.Print(0, 0, "History", c.Accent) + 2
	body, footer := c.Sub(0, 2, c.W, c.H-3), "Esc back"
	last := c.Sub(0, c.H-1, c.W-len("   ? help"), 1)

	h := s.history.Load()
	switch {
	case h == nil:
		body.Centre(body.H/2, "Reading your games…", c.Dim)
	case h.report.Games == 0 && len(h.skipped) == 0:
		body.Centre(body.H/2, noGames, c.Text)
	default:
		s.drawTabs(c.Sub(x, 0, c.W, 1), h)
		footer = "←→ page · " + footer
		if s.rows = 0; s.page == 0 {
			drawOverview(body, h)
			break
		}
		s.rows, s.visible = pages[s.page].list(body, h, s.top), body.H-1
		if s.rows > s.visible {
			footer = "↑↓ scroll · " + footer
			last.Right(0, fmt.Sprintf("%d-%d of %d", s.top+1, min(s.rows, s.top+s.visible), s.rows), c.Dim)
		}
	}
	x = last.Print(0, 0, footer, c.Dim)
	if h != nil && len(h.skipped) > 0 && s.page == 0 {
		last.Sub(x+3, 0, last.W, 1).Right(0, phrase.Count(len(h.skipped), "file")+" skipped: see the last page", c.Warn)
	}
}

func (s *screen) drawTabs(c paint.Canvas, h *History) {
	s.tabs = nil
	x := 0
	for i, p := range pages {
		if i == len(pages)-1 && len(h.skipped) == 0 {
			break
		}
		style := c.Dim
		if i == s.page {
			style = c.Selected
		}
		s.tabs = append(s.tabs, c.Sub(x, 0, len(p.name)+2, 1).Rect)
		x = c.Print(x, 0, " "+p.name+" ", style) + 1
	}
}

func (s *screen) turn(step int) {
	if n := len(s.tabs); n > 0 {
		s.page, s.top = (s.page+step+n)%n, 0
	}
}

func (s *screen) scroll(by int) { s.top = max(0, min(s.top+by, s.rows-s.visible)) }

func (s *screen) InputHandler() func(*tcell.EventKey, func(tview.Primitive)) {
	return func(event *tcell.EventKey, _ func(tview.Primitive)) {
		switch event.Key() {
		case tcell.KeyEscape, tcell.KeyEnter:
			s.done()
		case tcell.KeyRight, tcell.KeyTab:
			s.turn(1)
		case tcell.KeyLeft, tcell.KeyBacktab:
			s.turn(-1)
		case tcell.KeyDown:
			s.scroll(1)
		case tcell.KeyUp:
			s.scroll(-1)
		case tcell.KeyPgDn:
			s.scroll(s.visible)
		case tcell.KeyPgUp:
			s.scroll(-s.visible)
		case tcell.KeyEnd:
			s.scroll(s.rows)
		case tcell.KeyHome:
			s.scroll(-s.rows)
		}
	}
}

func (s *screen) MouseHandler() func(tview.MouseAction, *tcell.EventMouse, func(tview.Primitive)) (bool, tview.Primitive) {
	return func(action tview.MouseAction, event *tcell.EventMouse, _ func(tview.Primitive)) (bool, tview.Primitive) {
		for i, tab := range s.tabs {
			if action == tview.MouseLeftDown && tab.Contains(event.Position()) {
				s.turn(i - s.page)
				return true, nil
			}
		}
		return false, nil
	}
}
