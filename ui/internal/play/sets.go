package play

import (
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

const (
	// lastSetRows is the least that the last set's pictures take.
	lastSetRows = 3
	// widestCard is the most columns that a card takes off the board.
	widestCard = 20
	// lastSetTime is how long they stay where won sets may not be looked through.
	lastSetTime = 5 * time.Second
)

// showsLastSet reports whether there is a set to draw.
func showsLastSet(t *client) bool { return t.feed.won.Won && t.showsSets() || freshSet(t) }

// freshSet reports whether a set has only just been won.
func freshSet(t *client) bool {
	return t.feed.won.Won && t.View.Phase != engine.Paused && t.app.Within(lastSetTime, t.feed.wonAt)
}

// drawLastSet pictures the set just won, with who took it.
// It puts the caption above the cards, or with few rows beside them.
func drawLastSet(t *client, c paint.Canvas) {
	if !showsLastSet(t) || c.H < lastSetRows {
		return
	}
	look, won := t.app.Look, t.feed.won
	p := t.Player(won.Seat)
	if c.H > lastSetRows {
		title, height := phrase.Either(c.W < 2*narrowestCard, "Set: ", "Last set: "), c.H
		if c.W < 4*narrowestCard { // beside the board, whose cards must stay the larger
			height = lowestPicture
		}
		rest := c.Put(title, c.Accent).Put(t.label(p, fullName), hueOf(c.Theme, p))
		if len(won.After) <= rest.W {
			rest.Put(won.After, c.Dim)
		}
		look.DrawWrapped(c.Below(1), won.Cards, widestCard, height)
		return
	}
	const caption = 14
	size := look.FitRow(won.Cards, min(16*len(won.Cards), c.W-caption), c.H)
	x := max(caption, (c.W-len(won.Cards)*size.W+1)/2)
	look.DrawRow(c.After(x), size, won.Cards)
	c = c.Left(x - 1)
	c.Right(0, "Last set", c.Dim)
	c.Right(1, t.label(p, c.W-3), hueOf(c.Theme, p))
	c.Right(2, strings.TrimSpace(won.After), c.Dim)
}

// drawCards pictures some cards, each at most w by h, or else names them. It returns the rows it took.
func drawCards(t *client, c paint.Canvas, cards []engine.Card, w, h int) int {
	rows := t.app.Look.DrawWrapped(c, cards, w, h)
	if rows == 0 {
		c.Write(t.app.Look.Inline(cards, c.W))
	}
	return max(1, rows)
}

// drawFeats shares an area among some sets, each under its words. The first take at least so many rows.
func drawFeats(t *client, c paint.Canvas, feats []model.Feat, least int) {
	for i, feat := range feats {
		later := len(feats) - 1 - i
		area := c.Top(c.H - later) // each is sure of a line
		words := area.Paragraph(0, feat.String(), c.Accent)
		rows := max(least, c.H/(1+later)-words)
		if !t.app.Look.FitsRow(feat.Cards, c.W, lowestPicture) {
			rows = max(rows, 2*least)
		}
		c.Take(words + drawCards(t, area.Below(words).Top(rows), feat.Cards, widestCard, rows))
	}
}
