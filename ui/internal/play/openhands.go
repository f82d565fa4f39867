package play

import (
	"fmt"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/typeset"
)

// narrowestCard is the least pitch of a card.
const narrowestCard = 11

// openHands is other players' cards that can be seen: as pictures if they all
// fit, and else in a line each.
type openHands struct {
	t       *client
	players []model.Player
	packed  bool // the name takes the place of a card, and no gutter parts the lines
}

// exposed lists the other players whose cards can be seen, the next to play first.
func exposed(t *client) (players []model.Player) {
	for i := range t.View.Seats {
		if p := t.Player((max(t.View.You, 0) + i) % len(t.View.Seats)); !p.You && len(model.FaceUp(p.Hand)) > 0 {
			players = append(players, p)
		}
	}
	return players
}

// abreast is how many hands lie side by side in a width.
func (o openHands) abreast(width int) int {
	return max(1, min(len(o.players), width/(handSize*narrowestCard+1)))
}

// rows is the height that pictures need at a width, with the names.
func (o openHands) rows(width int) int {
	hands, cards := o.abreast(width), max(1, (width-1)/narrowestCard)
	if o.packed {
		return len(o.players) * ((1 + handSize + cards - 1) / cards) * packedPicture
	}
	return (len(o.players) + hands - 1) / hands * ((handSize + cards - 1) / cards) * lowestPicture
}

func (o openHands) draw(c paint.Canvas) {
	if c.H == 0 {
		return
	} else if o.rows(c.W) > c.H {
		o.list(c)
		return
	}
	const name = 14 // columns
	across := o.abreast(c.W)
	w, h := c.W/across, c.H/max(1, (len(o.players)+across-1)/across)
	for i, p := range o.players {
		area := c.Sub(i%across*w+1, i/across*h, w-1, h)
		if o.packed {
			area.Print(0, 1, o.t.label(p, narrowestCard-3), hueOf(c.Theme, p))
			o.t.app.Look.DrawPacked(area, p.Hand)
			continue
		}
		area.Put(o.t.label(p, name-3), hueOf(c.Theme, p))
		if area.W >= name+handSize*narrowestCard { // beside the name, the cards have a row for their gutter
			area = area.After(name)
		} else {
			area = area.Below(1)
		}
		pitch := max(narrowestCard, min(16, area.W/handSize)) // whatever the hand holds
		drawCards(o.t, area, p.Hand, pitch, lowestPicture)
	}
}

func (o openHands) list(c paint.Canvas) {
	var markup []string
	for _, p := range o.players {
		name := paint.Styled(" "+typeset.Pad(o.t.label(p, fullName-2), fullName+1), hueOf(c.Theme, p))
		markup = append(markup, name+o.t.app.Look.Inline(p.Hand, c.W-fullName-3))
	}
	if len(markup) > c.H {
		markup[c.H-1] = paint.Styled(
			fmt.Sprintf(" %d more open hands: %s shows them all.", len(markup)-c.H+1, keys.Players.Label), c.Dim)
	}
	c.Write(markup...)
}
