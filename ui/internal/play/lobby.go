package play

import (
	"strings"

	"github.com/rivo/tview"

	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// drawLobby shows a table before its first game: its rules, how to join it, and who has.
func drawLobby(t *client, c paint.Canvas) {
	c = beside(column(c), t.WebURL)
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
	c.Heading(y, phrase.Count(t.Seated(), "player"))
	seats := seatTable(t, c)
	rows := max(seats.GetRowCount(), 4)
	shell.Place(c.Sub(0, y+1, c.W, rows), seats)
	drawLog(t, c.Sub(0, y+rows+2, c.W, c.H))
}

// seatTable lists the players in columns.
func seatTable(t *client, c paint.Canvas) *tview.Table {
	const depth = 8
	players, table := t.Players(), tview.NewTable()
	columns := (len(players) + depth - 1) / depth
	for n, p := range players {
		if columns > 2 {
			p.Tags = p.Brief
		}
		tags, width := strings.Join(tagsOf(p), ", "), c.W/columns-1
		name := paint.FitApart(p.Name, t.names, max(8, width-5-paint.Width(tags)))
		text := " " + paint.Styled(markOf(c.Theme, p)+" "+name, hueOf(c.Theme, p)) + "  " + paint.Styled(tags, c.Dim)
		table.SetCell(n%depth, n/depth, tview.NewTableCell(text).SetMaxWidth(width).SetExpansion(1))
	}
	return table
}

// column is the middle of a screen, with a margin, for text.
func column(c paint.Canvas) paint.Canvas { return c.Middle(min(c.W-2, shell.MaxText), c.H) }
