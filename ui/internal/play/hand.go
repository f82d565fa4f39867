package play

import (
	"fmt"
	"time"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
)

const handSize = 5

// hand is the row of cards under the board, with a caption above it: the
// player's own cards in Tactical, and the previous set in chain.
type hand struct {
	*tview.Box
	t     *client
	board *board
}

func newHand(b *board) *hand {
	h := &hand{t: b.t, board: b}
	h.Box = b.t.app.Drawn(h.draw)
	return h
}

func (h *hand) draw(c paint.Canvas) {
	look, cards, across := h.t.app.Look, h.board.picker.hand(), 3
	switch {
	case h.t.Tactical():
		across = handSize
		h.drawTurn(c.Sub(1, 0, c.W-2, 1))
	case len(cards) == 0:
		c.Centre(0, "Any set starts the chain.", c.Dim)
	default:
		c.Centre(0, "The last set. Use exactly one of its cards, and two from the board.", c.Text)
	}
	c = c.Sub(0, 1, c.W, c.H)
	c.Fill(look.Table())
	size := look.Fit(c.W/handSize, c.H)
	for i := range across {
		area := c.Sub((c.W-across*size.W+1)/2+i*size.W, 0, size.W, size.H)
		if i < len(cards) && cards[i] == engine.NoCard {
			look.Draw(area, size, engine.NoCard, art.Marks{})
		} else {
			h.board.drawSpot(area, size, spot{true, i})
		}
	}
}

// drawTurn says whose turn it is, and what the player may do.
func (h *hand) drawTurn(c paint.Canvas) {
	t, v := h.t, h.t.View
	turn, style := t.Turn(keys.Discard.Label, keys.Pass.Label), c.Attention
	switch {
	case turn.Badge == "" || !h.board.anyCard() && v.Phase == engine.Dealing:
		return
	case h.board.picker.discarding:
		turn.Badge, turn.Text, style = "DISCARD", "Choose a card of your hand to put on the board. "+keys.Back.Label+" cancels.", c.Alarm
		turn.Who = ""
	case turn.Duty == model.Forfeit:
		style = c.Alarm
	case turn.Duty == model.FreeForAll:
		style = c.Selected
	case turn.Duty == model.Wait:
		style = c.Text.Reverse(true)
	}
	if t.Stuck() {
		turn.Text = ""
	}
	if v.TurnUntil > t.Clock && !v.Startup {
		turn.Badge += " " + t.countdown(v.TurnUntil, time.Second)
	}
	if t.Me().Exposed && v.Rules.Penalty == "expose" && !v.Rules.OpenHands {
		c = c.Sub(0, 0, c.Right(0, "exposed", c.Warn)-1, 1)
	}
	c.Print(c.Print(0, 0, " "+paint.Fit(turn.Who, fullName)+turn.Badge+" ", style)+1, 0, turn.Text, c.Text)
}

// openHands lists the other seats whose cards can be seen, the next to play first.
func openHands(t *client) (open []engine.Seat) {
	for i := range t.View.Seats {
		at := (max(t.View.You, 0) + i) % len(t.View.Seats)
		if !t.Mine(at) && len(model.FaceUp(t.Seat(at).Hand)) > 0 {
			open = append(open, t.Seat(at))
		}
	}
	return open
}

// listHands gives each open hand a line, in at most so many rows.
func listHands(t *client, c paint.Canvas, rows int) *tview.TextView {
	open := openHands(t)
	var markup []string
	for _, seat := range open {
		name := paint.Styled(" "+paint.Pad(shortName(seat, fullName), fullName+1), c.Text)
		markup = append(markup, name+t.app.Look.Inline(c.Theme, seat.Hand, c.W-fullName-3))
	}
	if rows > 0 && len(open) > rows {
		markup[rows-1] = paint.Styled(fmt.Sprintf(" %d more open hands: %s shows them all.", len(open)-rows+1, keys.Players.Label), c.Dim)
	}
	return lines(markup...)
}
