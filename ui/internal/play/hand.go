package play

import (
	"time"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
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
	look, cards, across := h.t.app.Look, h.board.picker.hand(), h.t.View.Pick
	size := look.Fit(c.W/handSize, c.H-1)
	caption := 1
	switch {
	case c.H == packedPicture && !h.t.Tactical() && look.Packs():
		size, caption = look.FitRow(cards, across*c.W/handSize, c.H), 0
	case h.t.Tactical():
		across = handSize
		h.drawTurn(c.Row(0).Middle(max(shell.MinWidth, handSize*size.W)-2, 1))
	case len(cards) == 0:
		c.Centre(0, "Any set starts the chain.", c.Dim)
	default:
		h.drawChainRule(c)
	}
	c = c.Sub(0, caption, c.W, c.H)
	c.Fill(look.Table())
	for i := range across {
		area := c.Sub((c.W-across*size.W+1)/2+i*size.W, 0, size.W, size.H)
		if i < len(cards) && cards[i] == engine.NoCard {
			look.Draw(area, size, engine.NoCard, art.Marks{})
		} else {
			h.board.drawSpot(area, size, spot{true, i})
		}
	}
}

// drawChainRule says who took the previous set, and how to go on from it.
func (h *hand) drawChainRule(c paint.Canvas) {
	who, style, rule := "The last set.", c.Text, " Use exactly one of its cards, and two from the board."
	if won := h.t.feed.won; won.Won {
		p := h.t.Player(won.Seat)
		who, style = label(c.Theme, p, 10)+" took this.", hueOf(c.Theme, p)
	}
	if h.t.View.Pick > 3 {
		rule = " Use exactly two of its cards, and two from the board."
	}
	c.Print(c.Print(max(0, c.W-paint.Width(who+rule))/2, 0, who, style), 0, rule, c.Text)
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
