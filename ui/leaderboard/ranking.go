package leaderboard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/internal/class"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/typeset"
)

// bigDigits are three pixels wide and five tall, so the back row can read them.
var bigDigits = map[rune]string{
	'0': "### #.# #.# #.# ###", '1': ".#. ##. .#. .#. ###", '2': "### ..# ### #.. ###", '3': "### ..# ### ..# ###",
	'4': "#.# #.# ### ..# ..#", '5': "### #.. ### ..# ###", '6': "### #.. ### #.# ###", '7': "### ..# ..# ..# ..#",
	'8': "### #.# ### #.# ###", '9': "### #.# ### ..# ###", '-': "... ... ### ... ...",
}

func medal(c *paint.Theme, row class.Row) tcell.Style {
	switch {
	case row.Status == class.Away || row.Status == class.Left:
		return c.Dim
	case row.Score <= 0 || row.Rank > 3:
		return c.Text
	}
	return []tcell.Style{c.Warn, c.Accent, c.Good}[max(row.Rank, 1)-1]
}

func drawPodium(c paint.Canvas, pupils []class.Row) {
	best := pupils[:min(len(pupils), 3)]
	for i, row := range best {
		step, style := c.Sub(i*c.W/len(best), 1, c.W/len(best), c.H-1), medal(c.Theme, row)
		score := strconv.Itoa(row.Score)
		for n, digit := range score {
			for i, pixel := range bigDigits[digit] {
				if pixel == '#' {
					step.Print((step.W-8*len(score)+2)/2+8*n+2*(i%4), i/4, "  ", style.Reverse(true))
				}
			}
		}
		step.Centre(5, typeset.Fit(fmt.Sprintf("%d. %s", row.Rank, row.Name), step.W-2), style)
	}
}

func mostColumns(c paint.Canvas) int { return max(1, (c.W+columnGap)/(leastColumn+columnGap)) }

// capacity is how many pupils fit below the column headings.
func capacity(c paint.Canvas) int { return mostColumns(c) * (c.H - 1) }

// drawRanking draws the current page of pupils, in as many columns as it takes.
func (s *screen) drawRanking(c paint.Canvas) {
	pages := slices.Collect(slices.Chunk(s.board.Pupils, capacity(c)))
	pupils := pages[s.page%len(pages)]
	// Rows are spread out where there is room, which reads better from afar.
	pitch := 1
	if len(pupils) <= min(2, mostColumns(c))*((c.H-1)/2) {
		pitch = 2
	}
	columns := groups(len(pupils), (c.H-1)/pitch)
	width := (c.W + columnGap) / columns
	for rows := range slices.Chunk(pupils, groups(len(pupils), columns)) {
		s.drawColumn(c.Left(width-columnGap), rows, pitch)
		c = c.After(width)
	}
}

func (s *screen) drawColumn(c paint.Canvas, rows []class.Row, pitch int) {
	const numbers = 23 // the cells that all but the name and the bar take
	nameWidth, names := 0, []string{}
	for _, row := range s.board.Pupils {
		nameWidth, names = min(c.W-numbers, max(nameWidth, typeset.Width(row.Name))), append(names, row.Name)
	}
	barWidth := c.W - numbers - nameWidth
	c.Print(nameWidth+6, 0, "score", c.Dim)
	c.Right(0, "wins table", c.Dim)
	for i, row := range rows {
		y, bar, place := 1+i*pitch, "", string(row.Status)
		if barWidth >= 4 && row.Score > 0 {
			bar = strings.Repeat("█", max(1, barWidth*row.Score/max(row.Score, s.board.Pupils[0].Score)))
		}
		switch row.Status {
		case class.Seated:
			place = strconv.Itoa(row.Table)
		case class.Joining:
			place = "…"
		}
		name := typeset.Pad(typeset.FitApart(row.Name, names, nameWidth), nameWidth)
		c.Print(0, y, fmt.Sprintf("%3d  %s %5d %s", row.Rank, name, row.Score, bar), medal(c.Theme, row))
		c.Right(y, fmt.Sprintf("%4d %5s", row.Wins, place), c.Dim)
	}
}
