package play

import (
	"fmt"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/read"
	"lanset/ui/internal/shell"
)

// Levels are the bots that a person can ask for.
var Levels = []engine.Level{engine.Easy, engine.Normal, engine.Hard}

func (s *Screen) seated() int {
	n := 0
	for _, seat := range s.snap.View.Seats {
		if read.Seated(seat) {
			n++
		}
	}
	return n
}

func (s *Screen) lobbyOffers() []keys.Offer {
	remove := keys.Offer{Binding: keys.RemoveBot, Why: "There is no bot to remove."}
	for i, seat := range s.snap.View.Seats {
		if seat.Hosted && !seat.Removed {
			remove.Why = s.why(engine.DoRemoveBot)
			remove.Run = func() { s.do(engine.Action{Verb: engine.DoRemoveBot, Target: i}) }
		}
	}
	return []keys.Offer{
		s.offer(keys.Start, engine.DoStart),
		{Binding: keys.AddBot, Why: s.why(engine.DoAddBot), Run: s.askBot},
		remove,
	}
}

func (s *Screen) askBot() {
	menu := &shell.Menu{App: s.app, Title: "Add a bot"}
	for i, level := range Levels {
		menu.Items = append(menu.Items, shell.Item{
			Name:   paint.Capital(string(level)),
			Detail: [...]string{"for a first game", "a fair match", "for experts"}[i],
			Run:    func() { s.do(engine.Action{Verb: engine.DoAddBot, Level: level}) },
		})
	}
	s.app.Push(menu)
}

func (s *Screen) drawLobby(c paint.Canvas) {
	v := s.snap.View
	x := c.Print(0, 0, s.snap.Table, c.Bold)
	if s.snap.Locked {
		c.Print(x+2, 0, "locked with a password", c.Warn)
	}
	y := c.Paragraph(1, paint.Capital(v.Rules.Summary()), c.Text) + 1
	if read.InClass(v) {
		c.Print(0, y, "The teacher starts the game.", c.Accent)
		y += 2
	} else if s.snap.Addr != "" {
		c.Print(0, y, "Others start lanset and choose this table, or run:", c.Dim)
		c.Print(2, y+1, "lanset join "+s.snap.Addr, c.Accent)
		y += 3
	}
	if v.You == engine.NoSeat {
		c.Print(0, y, "You are watching. A player starts the game.", c.Accent)
		y += 2
	}
	if s.snap.Warning != "" {
		y = c.Paragraph(y, paint.Capital(s.snap.Warning), c.Warn)
	}

	title := phrase.Count(s.seated(), "player")
	if v.Rules.Players > 0 {
		title += fmt.Sprintf(": the game starts at %d", v.Rules.Players)
	}
	c.Heading(y, title)
	var seats []int
	for i, seat := range v.Seats {
		if !gone(seat) {
			seats = append(seats, i)
		}
	}
	const depth = 8
	columns := (len(seats) + depth - 1) / depth
	for n, i := range seats {
		place := c.Sub(n/depth*c.W/columns, y+1+n%depth, c.W/columns-1, 1)
		tags, style := s.tags(i, columns > 2), c.Bold
		if s.mine(i) {
			tags, style = slices.Insert(tags, 0, "you"), c.Accent
		}
		detail := strings.Join(tags, ", ")
		x := place.Print(1, 0, paint.Fit(v.Seats[i].Name, max(8, place.W-3-paint.Width(detail))), style)
		place.Print(x+2, 0, detail, c.Dim)
	}
	y += max(min(len(seats), depth), 4) + 2
	s.drawFeed(c.Sub(0, y, c.W, c.H-y))
}
