package screen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rivo/tview"

	"lanset/ui/internal/history"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

const (
	gutter    = 3
	axisWidth = 8
	// kindsHeight holds a heading and the eight kinds.
	kindsHeight = 9
	// roomy is the height from which the latest games fit in too.
	roomy = 36
)

// overview lays the first page out for a space of w by h.
func (s *screen) overview(w, h int) tview.Primitive {
	r, lower, width := s.history.Report, kindsHeight, (w-gutter)/2+2
	if h >= roomy {
		lower += 2
	}
	bests, opponents := s.panel("Best times", s.bests()), s.panel("Opponents", s.opponents())
	records := shell.Rows().AddItem(bests, 0, 1, false).AddItem(opponents, 0, 1, false)
	if third := (w - 2*gutter) / 3; third >= 44 {
		records, width = tview.NewFlex().AddItem(bests, 0, 1, false).AddItem(nil, gutter, 0, false).
			AddItem(opponents, 0, 1, false), third
	}
	kinds := s.panel("Time by kind of set", s.kinds(width, lower > kindsHeight))
	chart := s.panel("Median time to see a set, game by game", s.app.Drawn(func(c paint.Canvas) { drawChart(c, r) }))
	rows := shell.Rows().AddItem(s.totals(), 3, 0, false).AddItem(chart, 0, 1, false).AddItem(nil, 1, 0, false).
		AddItem(tview.NewFlex().AddItem(kinds, width, 0, false).AddItem(nil, gutter, 0, false).
			AddItem(records, 0, 1, false), lower, 0, false)
	if h >= roomy {
		rows.AddItem(nil, 1, 0, false).AddItem(s.panel("Latest games", s.games(nil)), 12, 0, false)
	}
	return rows
}

func (s *screen) panel(title string, body tview.Primitive) tview.Primitive {
	return shell.Rows().AddItem(s.app.Heading(title), 1, 0, false).AddItem(body, 0, 1, false)
}

func (s *screen) totals() tview.Primitive {
	r, rating, all := s.history.Report, "-", tview.NewFlex()
	if r.RatedGames > 0 {
		rating = strconv.Itoa(r.Rating)
	}
	for _, total := range [][2]string{
		{strconv.Itoa(r.Games), "games"}, {strconv.Itoa(r.Wins), "wins"}, {rating, "rating"},
		{strconv.Itoa(r.Sets), "sets"},
		{r.Fastest.String(), "fastest set"}, {r.Median.String(), "median set"},
	} {
		text := paint.Styled(total[0]+"\n", s.app.Theme.Bold) + paint.Styled(total[1], s.app.Theme.Dim)
		all.AddItem(shell.NewText().SetTextAlign(tview.AlignCenter).SetText(text), 0, 1, false)
	}
	timed := shell.NewText().SetTextAlign(tview.AlignRight)
	if r.In != "" {
		timed.SetText(paint.Styled("All times here are"+r.In+" ", s.app.Theme.Dim))
	}
	return shell.Rows().AddItem(all, 2, 0, false).AddItem(timed, 1, 0, false)
}

// kinds gives each kind of set a bar, with a gap between the two groups if spaced.
func (s *screen) kinds(width int, spaced bool) tview.Primitive {
	const barAt, slow = 26, " slow"
	r, theme, glyph := s.history.Report, &s.app.Theme, "▄"
	if theme.ASCII {
		glyph = "#"
	}
	var lines []string
	for i, k := range r.Kinds {
		if spaced && i == len(r.Kinds)/2 {
			lines = append(lines, "")
		}
		text, style := theme.Text, theme.Accent.Bold(false)
		bar := strings.Repeat(glyph, history.Scaled(k.Median, r.LongestKind(), width-barAt-len(slow)))
		if k.Name == r.Slowest {
			text, style, bar = theme.Warn, theme.Warn, bar+slow
		}
		lines = append(lines, paint.Styled(fmt.Sprintf("%-17s %7s ", k.Name, k.Median), text)+paint.Styled(bar, style))
	}
	return shell.NewText().SetWrap(false).SetText(strings.Join(lines, "\n"))
}

// drawChart draws a column for each of the latest games that fit, from zero up.
func drawChart(c paint.Canvas, r history.Report) {
	plot := c.Sub(axisWidth, 0, c.W, c.H-1)
	games := r.Charted()
	games = games[max(0, len(games)-plot.W):]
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
		height := history.Scaled(g.Median, longest, steps*plot.H)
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
	c.Print(axisWidth, c.H-1, phrase.Count(len(games), "game")+" since "+games[0].Ended.Local().Format(history.DayForm),
		c.Dim)
	x := c.Right(c.H-1, fmt.Sprintf(" · latest %s", latest.Median), c.Dim)
	c.Sub(0, c.H-1, x, 1).Right(0, "best "+quickest.String(), c.Good.Bold(false))
}
