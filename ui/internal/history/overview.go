package history

import (
	"fmt"
	"strconv"
	"strings"

	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/read"
)

const (
	gutter    = 3
	axisWidth = 8
	// kindsHeight holds a heading and the eight kinds.
	kindsHeight = 9
	// roomy is the height from which the latest games fit in too.
	roomy = 36
)

func drawOverview(c paint.Canvas, h *History) {
	r := h.report
	drawTotals(c.Sub(0, 0, c.W, 2), r)
	c = c.Sub(0, 3, c.W, c.H)

	lower := kindsHeight
	if c.H >= roomy {
		lower += 2
		games := c.Sub(0, c.H-12, c.W, 11)
		drawGames(panel(games, "Latest games"), h, 0)
		c = c.Sub(0, 0, c.W, c.H-13)
	}
	drawChart(panel(c.Sub(0, 0, c.W, c.H-lower-1), "Median time to see a set, game by game"), r)

	c = c.Sub(0, c.H-lower, c.W, lower)
	if third := (c.W - 2*gutter) / 3; third >= 44 {
		drawKinds(c.Sub(0, 0, third, c.H), r)
		drawBests(panel(c.Sub(third+gutter, 0, third, c.H), "Best times"), h, 0)
		drawOpponents(panel(c.Sub(2*(third+gutter), 0, c.W, c.H), "Opponents"), h, 0)
		return
	}
	half := (c.W - gutter) / 2
	drawKinds(c.Sub(0, 0, half+2, c.H), r)
	c = c.Sub(half+2+gutter, 0, c.W, c.H)
	drawBests(panel(c.Sub(0, 0, c.W, c.H/2), "Best times"), h, 0)
	drawOpponents(panel(c.Sub(0, c.H/2, c.W, c.H), "Opponents"), h, 0)
}

// panel draws a heading and returns the space under it.
func panel(c paint.Canvas, title string) paint.Canvas {
	c.Heading(0, title)
	return c.Sub(0, 1, c.W, c.H)
}

func drawTotals(c paint.Canvas, r report) {
	rating := "-"
	if r.RatedGames > 0 {
		rating = strconv.Itoa(r.Rating)
	}
	totals := [][2]string{
		{strconv.Itoa(r.Games), "games"}, {strconv.Itoa(r.Wins), "wins"}, {rating, "rating"},
		{strconv.Itoa(r.Sets), "sets"}, {r.Fastest.String(), "fastest set"}, {r.Median.String(), "median set"},
	}
	for i, total := range totals {
		cell := c.Sub(i*c.W/len(totals), 0, c.W/len(totals), 2)
		cell.Centre(0, total[0], c.Bold)
		cell.Centre(1, total[1], c.Dim)
	}
}

// drawChart draws a column for each of the latest games that fit, from zero up.
func drawChart(c paint.Canvas, r report) {
	plot := c.Sub(axisWidth, 0, c.W, c.H-1)
	games := read.Newest(r.charted(), plot.W)
	if len(games) == 0 || plot.H < 2 {
		c.Paragraph(0, "Take some sets, with no hints, and your times appear here.", c.Dim)
		return
	}
	longest, quickest := games[0].Median, games[0].Median
	for _, g := range games {
		longest, quickest = max(longest, g.Median), min(quickest, g.Median)
	}
	axis := c.Sub(0, 0, axisWidth-1, plot.H)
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
		height := scaled(g.Median, longest, steps*plot.H)
		for y := 0; y*steps < height; y++ {
			// A full block leaves seams in many fonts; a reversed space does not.
			glyph, solid := " ", true
			if c.ASCII {
				glyph, solid = "#", false
			} else if height-y*steps < steps {
				glyph, solid = "▄", false
			}
			plot.Print(i*pitch, plot.H-1-y, strings.Repeat(glyph, max(1, pitch-1)), style.Bold(false).Reverse(solid))
		}
	}
	latest := games[len(games)-1]
	c.Print(axisWidth, c.H-1, phrase.Count(len(games), "game")+" since "+games[0].Ended.Local().Format(dayForm), c.Dim)
	x := c.Right(c.H-1, fmt.Sprintf(" · latest %s", latest.Median), c.Dim)
	c.Sub(0, c.H-1, x, 1).Right(0, "best "+quickest.String(), c.Good.Bold(false))
}

func drawKinds(c paint.Canvas, r report) {
	c = panel(c, "Time by kind of set")
	const barAt = 26
	for y, k := range r.Kinds {
		if y >= len(r.Kinds)/2 && c.H > len(r.Kinds) {
			y++
		}
		text, bar := c.Text, c.Accent.Bold(false)
		if k.Name == r.Slowest {
			text, bar = c.Warn, c.Warn
		}
		c.Print(0, y, fmt.Sprintf("%-17s %7s", k.Name, k.Median), text)
		glyph := "▄"
		if c.ASCII {
			glyph = "#"
		}
		x := c.Print(barAt, y, strings.Repeat(glyph, scaled(k.Median, r.longestKind(), c.W-barAt-len(" slow"))), bar)
		if k.Name == r.Slowest {
			c.Print(x+1, y, "slow", text)
		}
	}
}
