package play

import (
	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/paint"
)

// lowestPicture is the rows that a card of the board needs to be more than letters.
const lowestPicture = 4

// game lays out one round: the scores, the open hands, the board, the hand, the
// last set and the log.
type game struct {
	*tview.Box
	t       *client
	scores  *scores
	board   *board
	hand    *hand
	lastSet *lastSet
}

func newGame(t *client) *game {
	g := &game{t: t, scores: newScores(t), board: newBoard(t), lastSet: newLastSet(t)}
	g.Box, g.hand = t.app.Drawn(g.draw), newHand(g.board)
	return g
}

// draw gives each part its rows, and the board what is left.
func (g *game) draw(c paint.Canvas) {
	top := g.scores.rows(c)
	place(c.Sub(1, 0, c.W-2, top), g.scores)
	c = c.Sub(0, top, c.W, c.H)
	side := 0
	if g.t.Tactical() {
		c, side = g.drawAbove(c)
	}
	hand := g.handRows(c, side > 0)
	shelf := g.shelfRows(c.W, c.H-hand)
	board := c.Sub(0, 0, c.W-side, c.H-hand-shelf)
	place(board, g.board)
	place(c.Sub(board.W, 0, side, board.H), newOpenHands(g.t))
	place(c.Sub(0, board.H, c.W, hand), g.hand)
	g.drawShelf(c.Sub(0, board.H+hand, c.W, shelf))
	drawInterval(g.t, board, g.board.anyCard())
}

// leastBoard is the rows that keep the board in pictures.
func (g *game) leastBoard() int {
	_, rows := g.board.layout().Extent(len(g.t.View.BoardFaces))
	return rows * lowestPicture
}

// drawAbove draws what Tactical has above the board: the open hands, or on a
// screen with no shelf, for a moment, the set just won. It returns the area
// that is left, and the columns that the hands want beside the board instead.
func (g *game) drawAbove(c paint.Canvas) (rest paint.Canvas, side int) {
	spare := c.H - 1 - art.Rows*lowestPicture
	if g.t.View.You != engine.NoSeat {
		spare -= lowestPicture
	}
	open := newOpenHands(g.t)
	columns, _ := g.board.layout().Extent(len(g.t.View.BoardFaces))
	beside := c.W - columns*narrowestCard
	rows := open.rows(c.W)
	switch {
	case rows <= spare:
		if spare >= 3*rows { // room for a gutter under them
			rows += rows / lowestPicture
		}
	case open.rows(beside-1) <= c.H-1-lowestPicture && beside > narrowestCard:
		rows, side = 0, beside
	default:
		rows = min(len(open.players), spare)
	}
	if rest = c.Sub(0, rows, c.W, c.H); g.lastSet.fresh() && g.shelfRows(c.W, rest.H-g.handRows(rest, side > 0)) == 0 {
		place(c.Sub(0, 0, c.W, lastSetRows), g.lastSet)
		return c.Sub(0, lastSetRows+1, c.W, c.H), 0
	}
	place(c.Sub(0, 0, c.W, rows), open)
	return rest, side
}

// handRows is the share of the hand and its caption: a quarter, or less if that
// keeps the board, or the open hands beside it, in pictures.
func (g *game) handRows(c paint.Canvas, low bool) int {
	rows := (c.H - 1) / 4
	switch spare := c.H - 1 - g.leastBoard(); {
	case g.t.Tactical() && g.t.View.You == engine.NoSeat:
		return 1
	case !g.t.Tactical() && g.t.View.Rules.Flow() != engine.ChainFlow:
		return 0
	case low:
		rows = lowestPicture
	case spare >= lowestPicture:
		rows = min(rows, spare)
	}
	return 1 + g.t.app.Look.Fit(c.W/handSize, rows).H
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
	} else if g.t.Tactical() || v.Rules.Flow() == engine.ChainFlow {
		least = 0
	}
	shelf := min(maxLogRows, rows-art.Rows*look.Fit(width/4, (rows-least)/art.Rows).H)
	if shelf < lowestPicture+1 {
		shelf = least
	}
	for _, shelf := range []int{shelf, least} {
		size := look.Board(g.board.layout(), len(v.BoardFaces), 0, width, rows-shelf).Size
		if rows-shelf >= g.leastBoard() && (g.board.banks() == 1 || shelf == least) && look.Legible(size, v.Rules.PlayedDeck()) {
			return shelf
		}
	}
	return 0
}

func (g *game) drawShelf(c paint.Canvas) {
	if c.H <= lastSetRows {
		place(c, g.lastSet)
		return
	}
	c = c.Sub(1, 0, c.W-1, c.H-1)
	set := 0
	if g.lastSet.shown() && g.t.View.Rules.Flow() != engine.ChainFlow {
		set = g.lastSet.width(c)
	}
	place(c.Sub(0, 0, c.W-set-1, c.H), newLogPane(g.t))
	place(c.Sub(c.W-set, 0, set, c.H), g.lastSet)
}
