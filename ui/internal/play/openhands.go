package play

import (
	"fmt"

	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
)

// narrowestCard is the least pitch of a card.
const narrowestCard = 11

// openHands is the other players' cards that can be seen, the next to play
// first: as pictures if they all fit, and else in a line each.
type openHands struct {
	*tview.Box
	t       *client
	players []model.Player
}

func newOpenHands(t *client) *openHands {
	o := &openHands{t: t}
	o.Box = t.app.Drawn(o.draw)
	for i := range t.View.Seats {
		if p := t.Player((max(t.View.You, 0) + i) % len(t.View.Seats)); !p.You && len(model.FaceUp(p.HandFaces)) > 0 {
			o.players = append(o.players, p)
		}
	}
	return o
}

// grid is how pictures fill a width: the hands abreast, the cards on each line
// of a hand, and the rows that a hand takes with its name.
func (o *openHands) grid(width int) (hands, cards, rows int) {
	cards = max(1, min(handSize, width/narrowestCard))
	return max(1, min(len(o.players), width/(handSize*narrowestCard+1))), cards, (handSize + cards - 1) / cards * lowestPicture
}

// rows is the height that pictures need at a width.
func (o *openHands) rows(width int) int {
	across, _, rows := o.grid(width)
	return (len(o.players) + across - 1) / across * rows
}

func (o *openHands) draw(c paint.Canvas) {
	if o.rows(c.W) > c.H {
		o.list(c)
		return
	}
	look := o.t.app.Look
	across, each, _ := o.grid(c.W)
	w, h := c.W/across, c.H/max(1, (len(o.players)+across-1)/across)
	for i, p := range o.players {
		area := c.Sub(i%across*w+1, i/across*h, w-1, h)
		area.Print(0, 0, label(c.Theme, p, fullName), hueOf(c.Theme, p))
		for y, left := 1, p.HandFaces; len(left) > 0; {
			row, height := left[:min(each, len(left))], min(lowestPicture+1, area.H-y)
			if each < handSize {
				height = min(lowestPicture, height)
			}
			size := look.FitRow(row, len(row)*min(16, area.W/each), height)
			look.DrawRow(area.Sub(0, y, area.W, size.H), size, row)
			y, left = y+size.H, left[len(row):]
		}
	}
}

func (o *openHands) list(c paint.Canvas) {
	var markup []string
	for _, p := range o.players {
		name := paint.Styled(" "+paint.Pad(label(c.Theme, p, fullName-2), fullName+1), hueOf(c.Theme, p))
		markup = append(markup, name+o.t.app.Look.Inline(c.Theme, p.HandFaces, c.W-fullName-3))
	}
	if len(markup) > c.H {
		markup[c.H-1] = paint.Styled(fmt.Sprintf(" %d more open hands: %s shows them all.", len(markup)-c.H+1, keys.Players.Label), c.Dim)
	}
	place(c, lines(markup...))
}
