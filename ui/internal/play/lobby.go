package play

import (
	"strings"

	"lanset/ui/internal/qr"

	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

// drawLobby shows a table before its first game: its rules, how to join it, and who has.
func drawLobby(t *client, c paint.Canvas) {
	const leastText = 40
	c = c.Column()
	if w := qr.Draw(c.After(leastText), t.WebURL); w > 0 {
		c = c.Left(c.W - w - 2)
	}
	if x := c.Print(0, 0, t.Snapshot.Table, c.Bold); t.Locked {
		c.Print(x+2, 0, "locked with a password", c.Warn)
	}
	y := c.Paragraph(1, t.View.Next.Summary(), c.Text) + 1
	if t.Addr != "" && !t.InClass() {
		y = c.Paragraph(y, "Others start lanset and choose this table, or run:", c.Dim)
		c.Print(2, y, "lanset join "+t.Addr, c.Accent)
		y += 2
	}
	if t.View.Guests {
		y = explainGuests(t, c, y) + 1
	}
	if t.Warning != "" {
		y = c.Paragraph(y, phrase.Capital(t.Warning), c.Warn)
	}
	c = c.Heading(y, phrase.Count(t.Seated(), "player"))
	drawLog(t, c.Below(max(4, drawSeats(t, c))+1))
}

// drawSeats lists the players in columns, and returns the rows it took.
func drawSeats(t *client, c paint.Canvas) int {
	players := t.Players()
	depth := max(1, min(8, c.H))
	columns := (len(players) + depth - 1) / depth
	for n, p := range players {
		if columns > 2 {
			p.Tags = p.Brief
		}
		tags, width := strings.Join(tagsOf(p), ", "), c.W/columns
		name := t.Short(p.Name, min(max(1, width-3), max(8, width-6-paint.Width(tags))))
		cell := c.Sub(n/depth*width, n%depth, width, 1)
		cell.Print(cell.Print(1, 0, p.Mark+" "+name, hueOf(c.Theme, p))+2, 0, tags, c.Dim)
	}
	return min(len(players), depth)
}
