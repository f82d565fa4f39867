package play

import (
	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/paint"
)

// The rows that a picture of a card needs: with a gutter below it, and without.
const (
	lowestPicture = 4
	packedPicture = 3
)

// game lays out one round: the scores, the open hands, the board, the hand, the
// last set and the log.
type game struct {
	t     *client
	board board
	// twoLines of scores stay for the round, or the cards would jump with each score.
	twoLines bool
	best     string // the personal best that the game set, in words
}

func newGame(t *client) *game {
	return &game{t: t, board: board{t: t, picker: newPicker(t), leastRows: art.Rows}}
}

// draw gives each part its rows, and the board what is left.
func (g *game) draw(c paint.Canvas) {
	drawScores(g.t, c.Take(g.scoreRows(c)).Left(c.W-1).After(1))
	above, beside, rows, side := g.arrangeOpenHands(c)
	above.draw(c.Take(rows))

	hand, shelf := g.handRows(c), 0
	if side == 0 {
		shelf = g.shelfRows(c.W, c.H-hand)
	}
	below := c.TakeEnd(hand + shelf)
	g.board.draw(c.Left(c.W - side))
	g.board.drawHand(below.Take(hand), g.t.Status().Turn)
	g.drawShelf(below)
	if c = c.After(c.W - side); side > 0 {
		rows = beside.rows(side)
		beside.draw(c.Top(rows))
		if beside.packed && freshSet(g.t) { // it covers the last hand for a moment
			rows -= rows / max(1, len(beside.players))
			c.Below(rows).Fill(c.Text)
		}
		drawLastSet(g.t, c.Below(rows).After(1))
	}
}

// arrangeOpenHands puts the open hands in some rows above the board. If that
// leaves no shelf, the board narrows by some columns, for the last set and the
// hands that are left over. If those must be packed, the last set has no place of its own.
func (g *game) arrangeOpenHands(c paint.Canvas) (above, beside openHands, rows, side int) {
	open, least := exposed(g.t), art.Rows*lowestPicture
	spare := c.H - least - 1
	if g.t.View.You != engine.NoSeat {
		spare -= lowestPicture
	}
	above = openHands{t: g.t, players: open}
	if rows = above.rows(c.W); rows == 0 {
		return above, beside, 0, 0
	} else if rows+1+lastSetRows <= spare {
		return above, beside, rows + 1, 0
	}
	columns, _ := g.board.layout().Extent(g.board.slots())
	side = min(c.W-columns*narrowestCard, handSize*narrowestCard+2)
	for _, packed := range []bool{false, g.t.app.Look.Packs()} {
		for n := 0; n <= len(open) && side > narrowestCard; n++ {
			above, beside = openHands{g.t, open[:n], false}, openHands{g.t, open[n:], packed}
			rows = above.rows(c.W)
			need := beside.rows(side)
			if !packed {
				need += 1 + lastSetRows
			}
			if rows <= spare && need <= least+spare-rows {
				return above, beside, rows, side
			}
		}
	}
	if rows = min(len(open), spare); rows+lastSetRows <= spare || side <= narrowestCard {
		side = 0
	}
	return openHands{t: g.t, players: open}, openHands{}, rows, side
}

// leastBoard is the rows that keep the board in pictures.
func (g *game) leastBoard() int {
	_, rows := g.board.layout().Extent(g.board.slots())
	return rows * lowestPicture
}

// handRows is the share of the hand and its caption: a quarter, or less if that
// keeps the board in pictures.
func (g *game) handRows(c paint.Canvas) int {
	rows := (c.H - 1) / 4
	switch spare := c.H - 1 - g.leastBoard(); {
	case g.t.Tactical() && g.t.View.You == engine.NoSeat:
		return 1
	case !g.t.Tactical() && !g.t.Chain():
		return 0
	case g.t.Tactical() && spare >= lowestPicture+lastSetRows:
		rows = min(rows, spare-lastSetRows)
	case spare >= lowestPicture:
		rows = min(rows, spare)
	}
	rows = 1 + g.t.app.Look.Fit(c.W/handSize, rows).H
	keepsPictures := func(hand int) bool {
		return g.t.app.Look.Pictured(g.board.fit(c.W, c.H-hand).Size, g.t.View.Rules.PlayedDeck().Cards()[0])
	}
	switch {
	case keepsPictures(rows):
	case keepsPictures(1 + lowestPicture):
		return 1 + lowestPicture
	case !g.t.Tactical() && keepsPictures(packedPicture): // a chain can do without its caption
		return packedPicture
	}
	return rows
}

// shelfRows is what the last set and the log take from under a board. It
// measures by a board of twelve, so that only the cards change size as the
// board grows. A board that needs every row to stay legible gets them.
func (g *game) shelfRows(width, rows int) int {
	look, v := g.t.app.Look, g.t.View
	const roomyBoard = 36
	least := lastSetRows
	if rows >= roomyBoard {
		least = 2 * lastSetRows
	} else if v.Rules.Flow() == engine.ChainFlow {
		least = 0
	}
	shelf := min(maxLogRows, rows-art.Rows*look.Fit(width/4, (rows-least)/art.Rows).H)
	if shelf < lowestPicture+1 {
		shelf = least
	}
	for _, shelf := range []int{shelf, least} {
		size := g.board.fit(width, rows-shelf).Size
		spared := rows-shelf >= g.leastBoard() && (g.board.banks() == 1 || shelf == least)
		if spared && look.Legible(size, v.Rules.PlayedDeck()) {
			return shelf
		}
	}
	return 0
}

func (g *game) drawShelf(c paint.Canvas) {
	if c.H <= lastSetRows {
		drawLastSet(g.t, c)
		return
	}
	c = c.Sub(1, 0, c.W-1, c.H-1)
	set := 0
	if cards := g.t.feed.won.Cards; showsLastSet(g.t) && !g.t.Chain() {
		set = len(cards) * g.t.app.Look.FitRow(cards, min(20*len(cards), c.W*3/5), c.H-1).W
	}
	drawLog(g.t, c.Left(c.W-set-1))
	drawLastSet(g.t, c.After(c.W-set))
}
