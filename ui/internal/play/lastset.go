package play

import (
	"strings"
	"time"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

const (
	// lastSetRows is the least that the last set's pictures take.
	lastSetRows = 3
	// lastSetTime is how long they stay where won sets may not be looked through.
	lastSetTime = 5 * time.Second
)

// lastSet pictures the set just won, with who took it.
type lastSet struct {
	*tview.Box
	t *client
}

func newLastSet(t *client) *lastSet {
	s := &lastSet{t: t}
	s.Box = t.app.Drawn(s.draw)
	return s
}

// shown reports whether there is a set to draw.
func (s *lastSet) shown() bool {
	t, left := s.t, lastSetTime-time.Since(s.t.feed.wonAt)
	if left > 0 && !t.KeepsSets() {
		t.tick(left)
	}
	return t.feed.won.Won && (t.showsSets() || left > 0 && t.View.Phase != engine.Paused)
}

// fresh reports whether a set has only just been won.
func (s *lastSet) fresh() bool {
	left := lastSetTime - time.Since(s.t.feed.wonAt)
	if left > 0 {
		s.t.app.WakeIn(left)
	}
	return s.shown() && left > 0
}

// width is the room that the pictures want beside the log.
func (s *lastSet) width(c paint.Canvas) int {
	cards := s.t.feed.won.Cards
	return len(cards) * s.t.app.Look.FitRow(cards, min(20*len(cards), c.W*3/5), c.H-1).W
}

// draw puts the caption above the cards, or with few rows beside them.
func (s *lastSet) draw(c paint.Canvas) {
	if !s.shown() || c.H < lastSetRows {
		return
	}
	look, won := s.t.app.Look, s.t.feed.won
	p := s.t.Player(won.Seat)
	if c.H > lastSetRows {
		title, height := "Last set: ", c.H
		if c.W < 2*narrowestCard {
			title = "Set: "
		}
		if c.W < 4*narrowestCard { // beside the board, whose cards must stay the larger
			height = lowestPicture
		}
		x := c.Print(c.Print(0, 0, title, c.Accent), 0, label(c.Theme, p, fullName), hueOf(c.Theme, p))
		if x+len(won.After) <= c.W {
			c.Print(x, 0, won.After, c.Dim)
		}
		look.DrawWrapped(c.Sub(0, 1, c.W, c.H), won.Cards, 20, height)
		return
	}
	const caption = 14
	size := look.FitRow(won.Cards, min(16*len(won.Cards), c.W-caption), c.H)
	x := max(caption, (c.W-len(won.Cards)*size.W+1)/2)
	look.DrawRow(c.Sub(x, 0, c.W, c.H), size, won.Cards)
	c = c.Sub(0, 0, x-1, c.H)
	c.Right(0, "Last set", c.Dim)
	c.Right(1, label(c.Theme, p, c.W-3), hueOf(c.Theme, p))
	c.Right(2, strings.TrimSpace(won.After), c.Dim)
}
