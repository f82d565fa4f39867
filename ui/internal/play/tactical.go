package play

import (
	"fmt"
	"slices"
	"time"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

func myTurn(v engine.View) bool {
	return v.Rules.Mode == engine.Tactical && underWay(v) && !v.Startup && v.You != engine.NoSeat && v.Turn == v.You
}

// stakes says what a false claim costs.
func (s *Screen) stakes() string {
	if s.snap.View.Rules.Penalty == "death" {
		return "If they are not a set, you are out."
	}
	return ""
}

// drawTurn is the line between the board and the hand: whose turn it is, and
// what the player may do.
func (s *Screen) drawTurn(c paint.Canvas) {
	v, me := s.snap.View, s.me()
	discard := keys.Discard.Label + " to discard"
	badge, style, text := paint.Fit(s.seat(v.Turn).Name, 16)+"'s turn", c.Text.Reverse(true), ""
	if s.mine(v.Turn) {
		badge = "You are next"
	}
	switch {
	case s.discarding:
		badge, style = "DISCARD", c.Alarm
		text = "Choose a card of your hand to put on the board. " + keys.Back.Label + " cancels."
	case me.Forfeits > 0:
		badge, style = "FORFEIT", c.Alarm
		text = "You owe the board " + phrase.Count(me.Forfeits, "card") + ": press " + discard + "."
	case me.Dead:
		text = "You are out of this round. Your sets still count."
	case v.Startup && v.You == engine.NoSeat:
		badge, style, text = "FREE FOR ALL", c.Selected, "The first set starts the turns. You are watching."
	case v.Startup:
		badge, style, text = "FREE FOR ALL", c.Selected, "Use the board and your hand. A set starts the turns."
	case myTurn(v) && !v.Beat:
		badge, style, text = "YOUR TURN", c.Attention, s.turnChoices(discard)
	case s.can(engine.DoClaim):
		text = "Anyone may snatch a set that the last discard completed."
	case v.You == engine.NoSeat:
		text = "You are watching."
	case !s.mine(v.Turn):
		text = "You may pick ahead for your turn."
	}
	if v.Turn == engine.NoSeat && !v.Startup || !s.anyCard() && v.Phase == engine.Dealing {
		return
	}
	if v.Phase == engine.Paused || len(s.snap.Link.Waiting) > 0 {
		text = "" // nothing can be done
	}
	if v.TurnUntil > s.snap.Clock && !v.Startup {
		badge += " " + s.countdown(v.TurnUntil, time.Second)
	}
	if me.Exposed && v.Rules.Penalty == "expose" && !v.Rules.OpenHands {
		c = c.Sub(0, 0, c.Right(0, "exposed", c.Warn)-1, 1)
	}
	c.Print(c.Print(0, 0, " "+badge+" ", style)+1, 0, text, c.Text)
}

func (s *Screen) turnChoices(discard string) string {
	claim := !s.snap.View.Took
	switch {
	case s.snap.View.Caller != engine.NoSeat:
		return "A call holds the board."
	case s.can(engine.DoDiscard) && claim:
		return "Take a set if you see one, then press " + discard + "."
	case s.can(engine.DoDiscard):
		return "Now press " + discard + "."
	case s.can(engine.DoPass) && claim:
		return "Take a set from the board, or press " + keys.Pass.Label + " to pass."
	case s.can(engine.DoPass):
		return "Press " + keys.Pass.Label + " to pass."
	}
	return "Drawing…"
}

// openHands lists the other seats whose cards can be seen, the next to play first.
func (s *Screen) openHands() []int {
	v := s.snap.View
	var open []int
	for i := range v.Seats {
		at := (max(v.You, 0) + i) % len(v.Seats)
		if !s.mine(at) && slices.ContainsFunc(v.Seats[at].Hand, faceUp) {
			open = append(open, at)
		}
	}
	return open
}

func (s *Screen) drawOpenHands(c paint.Canvas, open []int) {
	const names = 17
	for y, at := range open[:min(len(open), c.H)] {
		if y == c.H-1 && len(open) > c.H {
			c.Print(0, y, fmt.Sprintf("%d more open hands: %s shows them all.", len(open)-y, keys.Players.Label), c.Dim)
			return
		}
		c.Print(0, y, s.shortName(at, names-1), c.Text)
		s.app.Look.Inline(c, names, y, s.seat(at).Hand)
	}
}
