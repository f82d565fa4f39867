package play

import (
	"fmt"
	"strings"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// Levels are the bots that a person can ask for.
var Levels = []engine.Level{engine.Easy, engine.Normal, engine.Hard}

// lobby is a table before its first game: its rules, how to join it, and who has.
type lobby struct {
	*tview.Box
	t *client
}

func newLobby(t *client) *lobby {
	l := &lobby{t: t}
	l.Box = t.app.Drawn(l.draw)
	return l
}

func (l *lobby) draw(c paint.Canvas) {
	t, rules := l.t, l.t.View.Next
	c = beside(column(c), t.WebURL)
	if x := c.Print(0, 0, t.Snapshot.Table, c.Bold); t.Locked {
		c.Print(x+2, 0, "locked with a password", c.Warn)
	}
	y := c.Paragraph(1, phrase.Capital(rules.Summary()), c.Text) + 1
	if t.InClass() {
		y = c.Paragraph(y, "The teacher starts the game.\n", c.Accent)
	} else if t.Addr != "" {
		y = c.Paragraph(y, "Others start lanset and choose this table, or run:", c.Dim)
		c.Print(2, y, "lanset join "+t.Addr, c.Accent)
		y += 2
	}
	if t.View.Guests {
		y = explainGuests(t, c, y) + 1
	}
	if t.View.You == engine.NoSeat {
		y = c.Paragraph(y, "You are watching. A player starts the game.\n", c.Accent)
	}
	if t.Warning != "" {
		y = c.Paragraph(y, phrase.Capital(t.Warning), c.Warn)
	}
	title := phrase.Count(t.Seated(), "player")
	if rules.Players > 0 {
		title += fmt.Sprintf(": the game starts at %d", rules.Players)
	}
	c.Heading(y, title)
	seats := l.seats(c)
	rows := max(seats.GetRowCount(), 4)
	place(c.Sub(0, y+1, c.W, rows), seats)
	place(c.Sub(0, y+rows+2, c.W, c.H), newLogPane(t))
}

// seats lists the players in columns.
func (l *lobby) seats(c paint.Canvas) *tview.Table {
	const depth = 8
	players, table := l.t.Players(), tview.NewTable()
	columns := (len(players) + depth - 1) / depth
	for n, p := range players {
		if columns > 2 {
			p.Tags = p.Brief
		}
		tags, width := strings.Join(tagsOf(p), ", "), c.W/columns-1
		name := paint.Fit(p.Name, max(8, width-5-paint.Width(tags)))
		text := " " + paint.Styled(markOf(c.Theme, p)+" "+name, hueOf(c.Theme, p)) + "  " + paint.Styled(tags, c.Dim)
		table.SetCell(n%depth, n/depth, tview.NewTableCell(text).SetMaxWidth(width).SetExpansion(1))
	}
	return table
}

func (l *lobby) offers() []keys.Offer {
	t := l.t
	return append([]keys.Offer{t.offer(keys.Start, engine.DoStart), guestsOffer(t), rulesOffer(t)}, botOffers(t)...)
}

// botOffers add and remove bots, before a game or between two.
func botOffers(t *client) []keys.Offer {
	remove := keys.Offer{Binding: keys.RemoveBot, Why: "There is no bot to remove."}
	for _, p := range t.Players() {
		if p.Hosted {
			remove.Why = t.Why(engine.DoRemoveBot)
			remove.Run = func() { t.do(engine.Action{Verb: engine.DoRemoveBot, Target: p.Index}) }
		}
	}
	return []keys.Offer{{Binding: keys.AddBot, Why: t.Why(engine.DoAddBot), Run: func() { askBot(t) }}, remove}
}

func askBot(t *client) {
	menu := shell.Menu{Title: "Add a bot"}
	for i, level := range Levels {
		menu.Items = append(menu.Items, shell.Item{
			Name:   phrase.Capital(string(level)),
			Detail: [...]string{"for a first game", "a fair match", "for experts"}[i],
			Run:    func() { t.do(engine.Action{Verb: engine.DoAddBot, Level: level}) },
		})
	}
	t.app.Ask(menu)
}

// column is the middle of a screen, with a margin, for text.
func column(c paint.Canvas) paint.Canvas { return c.Middle(min(c.W-2, shell.MaxText), c.H) }
