package play

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

// leastStory is the rows that a chart and the highlights need.
const leastStory = 5

// drawRace charts the leaders' scores against time. Each line ends in its player's mark.
func drawRace(c paint.Canvas, sum model.Results) {
	const mostLines, mostLevel = 6, 3
	race := sum.Race
	low, high, took := 0, 1, max(race[len(race)-1].At, time.Second)
	for _, point := range race {
		low, high = min(low, point.Score), max(high, point.Score)
	}
	c.Heading(0, "The race")
	axis := max(len(strconv.Itoa(low)), len(strconv.Itoa(high)))
	plot := c.Sub(axis+1, 1, c.W-axis-2-mostLevel, c.H-2)
	if plot.W < 2 || plot.H < 2 {
		return
	}
	c.Left(axis).Right(1, strconv.Itoa(high), c.Dim)
	c.Left(axis).Right(plot.H, strconv.Itoa(low), c.Dim)
	c.Print(axis+1, c.H-1, "0:00", c.Dim)
	c.Right(c.H-1, phrase.Minutes(took)+"    ", c.Dim)

	// A pixel is half a cell high. The leader is drawn last, over the rest.
	pixels, marks := map[[2]int]tcell.Color{}, map[int]int{}
	level := func(score int) int { return (high - score) * (2*plot.H - 1) / (high - low) }
	for _, p := range slices.Backward(leaders(sum.Scores.Rows, mostLines)) {
		style, y := hueOf(c.Theme, p.Player), level(0)
		colour, _, _ := style.Decompose()
		for x := range plot.W {
			to := level(scoreAt(race, p.Index, took*time.Duration(x)/time.Duration(plot.W-1)))
			for at := min(y, to); at <= max(y, to) && !c.ASCII; at++ {
				pixels[[2]int{x, at}] = colour
			}
			if y = to; c.ASCII {
				plot.Cell(x, y/2, p.Mark, style)
			}
		}
		// Players who end level stand side by side.
		if marks[y/2] < mostLevel {
			c.Cell(plot.W+axis+2+marks[y/2], 1+y/2, p.Mark, style)
		}
		marks[y/2]++
	}
	_, ground, _ := c.Text.Decompose()
	for at := range pixels {
		upper, lower := pixels[[2]int{at[0], at[1] &^ 1}], pixels[[2]int{at[0], at[1] | 1}]
		plot.Cell(at[0], at[1]/2, "▄", c.Text.Background(cmp.Or(upper, ground)).Foreground(cmp.Or(lower, ground)))
	}
}

func scoreAt(race []engine.Point, seat int, at time.Duration) (score int) {
	for _, point := range race {
		if point.Seat == seat && point.At <= at {
			score = point.Score
		}
	}
	return score
}
