package history

import (
	"fmt"
	"strings"

	"lanset/ui/internal/paint"
)

// drawList draws a line of column names, and under it the rows from top on.
func drawList(c paint.Canvas, header string, rows []string, top int) int {
	c.Print(0, 0, header, c.Dim)
	for y := 1; y < c.H && top+y-1 < len(rows); y++ {
		c.Print(0, y, rows[top+y-1], c.Text)
	}
	return len(rows)
}

func drawGames(c paint.Canvas, h *History, top int) int {
	const form = "%-11s  %-14s %-4s %5v %8s %8s  %s"
	var rows []string
	for i := len(h.report.History) - 1; i >= 0; i-- {
		g := h.report.History[i]
		against := strings.Join(g.Opponents, ", ")
		if g.Aided {
			against = "(with hints) " + against
		}
		rows = append(rows, fmt.Sprintf(form, fmt.Sprintf("%11s", g.Ended.Local().Format(dayForm)), g.title, g.outcome(), g.Score, g.Took, g.Median, against))
	}
	return drawList(c, fmt.Sprintf(form, "date", "game", "", "score", "time", "per set", "against"), rows, top)
}

func drawOpponents(c paint.Canvas, h *History, top int) int {
	const form = "%s %6v %9s"
	width := min(c.W-17, 30)
	var rows []string
	for _, o := range h.report.Opponents {
		rows = append(rows, fmt.Sprintf(form, paint.Pad(o.Name, width), o.Rating, o.record()))
	}
	if len(rows) == 0 {
		c.Paragraph(0, "Play people or bots, with no hints, to get a rating.", c.Dim)
		return 0
	}
	return drawList(c, fmt.Sprintf(form, paint.Pad("", width), "rating", "W-D-L"), rows, top)
}

func drawBests(c paint.Canvas, h *History, top int) int {
	const form = "%s %8s %5v"
	width := min(c.W-15, 30)
	var rows []string
	for _, b := range h.report.Bests {
		line := fmt.Sprintf(form, paint.Pad(b.Name, width), b.Time, b.Tries)
		if dated := fmt.Sprintf("%s  %11s", line, b.Ended.Local().Format(dayForm)); paint.Width(dated) <= c.W {
			line = dated
		}
		rows = append(rows, line)
	}
	if len(rows) == 0 {
		c.Paragraph(0, "Finish a sprint or the daily puzzle, with no hints, to set one.", c.Dim)
		return 0
	}
	return drawList(c, fmt.Sprintf(form, paint.Pad("", width), "time", "tries"), rows, top)
}

func drawSkipped(c paint.Canvas, h *History, top int) int {
	return drawList(c, "These files are left as they are, and count for nothing.", paint.Wrap(strings.Join(h.skipped, "\n\n"), c.W), top)
}
