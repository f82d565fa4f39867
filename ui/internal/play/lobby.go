package play

import (
	"strings"

	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/qr"
	"lanset/ui/internal/typeset"
)

// drawLobby shows a table before its first game: its rules, how to join it, and who has.
func drawLobby(t *client, c paint.Canvas) {
	const leastText = 40
	c = c.Column()
	if w := qr.Draw(c.After(leastText), t.WebURL); w > 0 {
		c = c.Left(c.W - w - 2)
	}
	c.Take(1).Put(t.Snapshot.Table, c.Bold).Put(phrase.If(t.Locked, "  locked with a password"), c.Warn)
	c = c.Say(t.View.Next.Summary(), c.Text).Below(1)
	if t.Addr != "" && !t.InClass() {
		c = invite(c, "Others start lanset and choose this table, or run:", "lanset join "+t.Addr).Below(1)
	}
	if t.View.Guests {
		c = explainGuests(t, c).Below(1)
	}
	if t.Warning != "" {
		c = c.Say(phrase.Capital(t.Warning), c.Warn)
	}
	c = c.Heading(0, phrase.Count(t.Seated(), "player"))
	drawLog(t, c.Below(max(4, drawSeats(t, c))+1))
}

// invite sets an address apart under some words, and returns what lies below it.
func invite(c paint.Canvas, words, address string) paint.Canvas {
	c = c.Say(words, c.Dim)
	c.Put("  "+address, c.Accent)
	return c.Below(1)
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
		name := t.Short(p.Name, min(max(1, width-3), max(8, width-6-typeset.Width(tags))))
		c.Sub(n/depth*width, n%depth, width, 1).Put(" "+p.Mark+" "+name, hueOf(c.Theme, p)).After(2).Put(tags, c.Dim)
	}
	return min(len(players), depth)
}
