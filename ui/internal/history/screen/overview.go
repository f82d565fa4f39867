package screen

import (
	"fmt"
	"strconv"
	"strings"

	"lanset/ui/internal/history"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

const (
	gutter    = 3
	axisWidth = 8
	// kindsHeight holds a heading and the eight kinds.
	kindsHeight = 9
	// roomy is the height from which the latest games fit in too.
	roomy = 36
)

func (s *screen) overview(c paint.Canvas) {
	lower, width := kindsHeight, (c.W-gutter)/2+2
	if c.H >= roomy {
		lower += 2
		s.drawList(c.TakeEnd(13).Heading(1, "Latest games"), gamesPage, s.app.NewList(1, nil))
	}
	s.totals(c.Take(3))
	bottom := c.TakeEnd(lower)
	drawChart(c.Top(c.H-1).Heading(0, "Median time to see a set, game by game"), s.Charted())
	bests, opponents := bottom.After(width+gutter).Top(lower/2), bottom.After(width+gutter).Below(lower/2)
	if third := (c.W - 2*gutter) / 3; third >= 44 {
		width, bests, opponents = third, bottom.After(third+gutter).Left(third), bottom.After(2*(third+gutter))
	}
	s.kinds(bottom.Left(width).Heading(0, "Time by kind of set"))
	s.drawList(bests.Heading(0, "Best times"), bestsPage, s.app.NewList(1, nil))
	s.drawList(opponents.Heading(0, "Opponents"), opponentsPage, s.app.NewList(1, nil))
}

func (s *screen) totals(c paint.Canvas) {
	rating := phrase.Either(s.RatedGames > 0, strconv.Itoa(s.Rating), "-")
	for i, total := range [][2]string{
		{strconv.Itoa(s.Games), "games"}, {strconv.Itoa(s.Wins), "wins"}, {rating, "rating"},
		{strconv.Itoa(s.Sets), "sets"}, {s.Fastest.String(), "fastest set"}, {s.Median.String(), "median set"},
	} {
		cell := c.After(i * c.W / 6).Left(c.W / 6)
		cell.Centre(0, total[0], c.Bold)
		cell.Centre(1, total[1], c.Dim)
	}
	c.Right(2, phrase.If(s.In != "", "All times here are"+s.In+" "), c.Dim)
}

// kinds gives each kind of set a bar, with a gap between the two groups if there is room.
func (s *screen) kinds(c paint.Canvas) {
	const barAt, slow = 26, " slow"
	glyph := phrase.Either(c.ASCII, "#", "▄")
	for y, k := range s.Kinds {
		if y >= len(s.Kinds)/2 && c.H > len(s.Kinds) {
			y++
		}
		text, style := c.Text, c.Accent.Bold(false)
		bar := strings.Repeat(glyph, history.Scaled(k.Median, s.LongestKind(), c.W-barAt-len(slow)))
		if k.Name == s.Slowest {
			text, style, bar = c.Warn, c.Warn, bar+slow
		}
		c.Row(y).Put(fmt.Sprintf("%-17s %7s ", k.Name, k.Median), text).Put(bar, style)
	}
}

// drawChart draws a column for each of the latest games that fit, from zero up.
func drawChart(c paint.Canvas, games []history.Game) {
	plot := c.Sub(axisWidth, 0, c.W, c.H-1)
	games = games[max(0, len(games)-plot.W):]
	if len(games) == 0 || plot.H < 2 {
		c.Say("Take some sets, with no hints, and your times appear here.", c.Dim)
		return
	}
	longest, quickest := history.Longest(games), games[0].Median
	for _, g := range games {
		quickest = min(quickest, g.Median)
	}
	axis := c.Left(axisWidth - 1)
	axis.Right(0, longest.String(), c.Dim)
	axis.Right(plot.H-1, "0", c.Dim)

	// Only whole and half blocks are in nearly every font.
	steps := 2
	if c.ASCII {
		steps = 1
	}
	pitch := min(plot.W/len(games), 4)
	for i, g := range games {
		style := c.Accent
		if g.Median == quickest {
			style = c.Good
		}
		height := history.Scaled(g.Median, longest, steps*plot.H)
		for y := 0; y*steps < height; y++ {
			// A full block leaves seams in many fonts; a reversed space does not.
			glyph := phrase.Either(c.ASCII, "#", " ")
			if height-y*steps < steps {
				glyph = "▄"
			}
			plot.Print(i*pitch, plot.H-1-y, strings.Repeat(glyph, max(1, pitch-1)), style.Bold(false).Reverse(glyph == " "))
		}
	}
	c = c.Row(c.H - 1)
	c.Print(axisWidth, 0, phrase.Count(len(games), "game")+" since "+history.Day(games[0].Ended), c.Dim)
	x := c.Right(0, " · latest "+games[len(games)-1].Median.String(), c.Dim)
	c.Left(x).Right(0, "best "+quickest.String(), c.Good.Bold(false))
}
