package play

import (
	"slices"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

var handicaps = []time.Duration{0, time.Second, 2 * time.Second, 3 * time.Second, 5 * time.Second, 10 * time.Second}

// players lists every seat in seat order, so that a new score cannot move the
// cursor onto somebody else.
type players struct {
	s *Screen
	shell.List
}

func (s *Screen) openPlayers() { s.app.Push(&players{s: s}) }

func (p *players) seats() []int {
	if p.s.snap.View.Phase == engine.Over {
		return p.s.ranking()
	}
	var seats []int
	for i, seat := range p.s.snap.View.Seats {
		if !gone(seat) {
			seats = append(seats, i)
		}
	}
	return seats
}

func (p *players) offers() []keys.Offer {
	choose := func() {
		if seats := p.seats(); p.At < len(seats) {
			p.s.askAbout(seats[p.At])
		}
	}
	return []keys.Offer{
		{Binding: keys.Choose, As: "pile, handicap, vote out", Run: choose},
		{Binding: keys.Players, Run: p.s.app.Pop, Quiet: true},
		p.s.app.Back(),
	}
}

func (p *players) Key(ev *tcell.EventKey) {
	if !keys.Dispatch(p.offers(), ev, nil) {
		p.Move(ev, len(p.seats()))
	}
}

func (p *players) Draw(screen paint.Canvas) {
	s, c, seats := p.s, shell.Column(screen), p.seats()
	c.Print(0, 0, "Players", c.Bold)
	s.scoreRow(c.Row(2), engine.NoSeat)
	each := 1
	if s.snap.View.Rules.Mode == engine.Tactical && underWay(s.snap.View) {
		each = 2
	}
	list := c.Sub(0, 3, c.W, (c.H-5)/each)
	p.List.Draw(list, len(seats), func(row paint.Canvas, i int) {
		y := 3 + (row.Y-list.Y)*each
		row = c.Sub(0, y, row.W, 1)
		s.app.OnClick(row.Rect, func() { p.At = i; s.askAbout(seats[i]) })
		s.scoreRow(shell.Highlight(row, i == p.At), seats[i])
		if hand := s.seat(seats[i]).Hand; each > 1 && slices.ContainsFunc(hand, faceUp) {
			s.app.Look.Inline(c, 4, y+1, hand)
		}
	})
	if news, ok := s.flashing(aside); ok {
		s.drawNews(c.Row(c.H-2), news)
	}
	s.app.Footer(screen.Row(screen.H-1), p.offers())
}

// askAbout offers what can be done to one seat.
func (s *Screen) askAbout(i int) {
	seat, rules := s.seat(i), s.snap.View.Rules
	menu := &shell.Menu{App: s.app, Title: seat.Name}
	if rules.Mode == engine.Tactical {
		pile := shell.Item{Name: "Look through the pile", Run: func() { s.openPile(i) }}
		if rules.Winnings == "closed" {
			pile.Why = "At this table nobody may look through a pile."
		} else if rules.Winnings != "open" && !s.mine(i) {
			pile.Why = "At this table you may look only through your own pile."
		}
		menu.Items = append(menu.Items, pile)
	}
	handicap := shell.Item{Name: "Set a handicap", Why: s.why(engine.DoHandicap), Run: func() { s.askHandicap(i) }}
	if handicap.Why == "" && underWay(s.snap.View) && seat.Peer != s.me().Peer {
		handicap.Why = "During a game you can change only your own handicap, or your bots'."
	}
	menu.Items = append(menu.Items, handicap)
	act := func(verb engine.Verb) func() { return func() { s.do(engine.Action{Verb: verb, Target: i}) } }
	switch {
	case s.mine(i):
	case seat.Hosted:
		menu.Items = append(menu.Items, shell.Item{Name: "Remove this bot", Why: s.why(engine.DoRemoveBot), Run: act(engine.DoRemoveBot)})
	default:
		menu.Items = append(menu.Items, shell.Item{
			Name: "Vote out", Detail: phrase.Count(seat.KickVotes, "vote") + " so far", Why: s.why(engine.DoKick), Run: act(engine.DoKick),
		})
	}
	s.app.Push(menu)
}

func (s *Screen) askHandicap(i int) {
	menu := &shell.Menu{
		App: s.app, Title: "Handicap for " + s.seat(i).Name,
		Text: "Each of this player's claims waits this long, so that a beginner can race an expert. Everyone sees it.",
	}
	for n, delay := range handicaps {
		name := delay.String()
		if delay == 0 {
			name = "None"
		}
		if delay == s.seat(i).Handicap {
			menu.At = n
		}
		menu.Items = append(menu.Items, shell.Item{Name: name, Run: func() {
			s.do(engine.Action{Verb: engine.DoHandicap, Target: i, Delay: delay})
		}})
	}
	s.app.Push(menu)
}

func (s *Screen) openPile(i int) {
	s.app.Push(&shell.Reader{App: s.app, Title: "The pile of " + s.seat(i).Name, Write: func(l *shell.Lines) {
		pile := s.seat(i).Pile
		l.Say(phrase.Count(len(pile), "set"), l.Dim)
		for _, set := range pile {
			l.Add(func(paint.Canvas) {})
			l.Add(func(c paint.Canvas) { s.app.Look.Inline(c, 0, 0, set) })
		}
	}})
}
