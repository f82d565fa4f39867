package play

import (
	"fmt"
	"strings"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

const (
	// lowestPicture is the rows that a card needs to be more than letters.
	lowestPicture = 4
	// leastRows fits a board and a hand of those.
	leastRows = (art.Rows + 1) * lowestPicture
)

// game lays out one round: the scores, the open hands, the board, the hand and the log.
type game struct {
	*tview.Box
	t      *client
	scores *scores
	board  *board
	hand   *hand
}

func newGame(t *client) *game {
	g := &game{t: t, scores: newScores(t), board: newBoard(t)}
	g.Box, g.hand = t.app.Drawn(g.draw), newHand(g.board)
	return g
}

// draw shares out the rows. It measures by a board of twelve, so that only the
// cards change size as the board grows.
func (g *game) draw(c paint.Canvas) {
	t, look := g.t, g.t.app.Look
	top := g.scores.rows(c)
	rows, open, hand := c.H-top, 0, 0
	if t.Tactical() && t.View.You == engine.NoSeat {
		open, hand = min(len(openHands(t)), rows-1-leastRows*3/4), 1
	} else if t.Tactical() || t.View.Rules.Mode == engine.Chain {
		open = min(len(openHands(t)), rows-1-leastRows)
		hand = 1 + look.Fit(c.W/handSize, g.handRows(rows-1-open)).H
	}
	rows -= open + hand
	log := min(maxLogRows, rows-art.Rows*look.Fit(c.W/4, rows/art.Rows).H)
	if log < 4 || g.board.banks() > 1 {
		log = 0
	}
	place(c.Sub(1, 0, c.W-2, top), g.scores)
	place(c.Sub(0, top, c.W, open), listHands(t, c, open))
	board := c.Sub(0, top+open, c.W, rows-log)
	place(board, g.board)
	place(c.Sub(0, c.H-log-hand, c.W, hand), g.hand)
	place(c.Sub(1, c.H-log, c.W-2, log-1), newLogPane(t))
	g.cover(board)
}

// handRows is the hand's share of the rows: a quarter, or less if that keeps a
// large board in pictures.
func (g *game) handRows(rows int) int {
	if spare := rows - g.board.banks()*art.Rows*lowestPicture; spare >= lowestPicture {
		return min(rows/4, spare)
	}
	return rows / 4
}

// cover explains a board that has nothing to show.
func (g *game) cover(c paint.Canvas) {
	const width = 48
	title, text := "Dealing", paint.Styled("Shuffling…", c.Text)
	switch phase, link := g.t.View.Phase, g.t.Link; {
	case phase == engine.Paused && !g.t.Stuck():
		title, text = "Paused", paint.Styled("The cards are hidden. "+keys.Pause.Label+" votes to go on.", c.Text)
	case phase != engine.Dealing || g.board.anyCard():
		return
	case link.DealTotal > 0:
		done := max(0, min(width, width*link.DealDone/link.DealTotal))
		text = paint.Styled(fmt.Sprintf("%s: %d of %d", phrase.Capital(link.DealStage), link.DealDone, link.DealTotal), c.Text) +
			"\n" + paint.Styled(strings.Repeat("█", done)+strings.Repeat("░", width-done), c.Accent)
	}
	place(c.Middle(width+4, 5+strings.Count(text, "\n")), framed(c, title, "\n"+text).SetTextAlign(tview.AlignCenter))
}

// framed is markup in a box with a border.
func framed(c paint.Canvas, title, markup string) *tview.TextView {
	text := shell.NewText().SetText(markup)
	text.SetBorder(true).SetBorderStyle(c.Dim).SetBorderPadding(0, 0, 1, 1)
	if title != "" {
		text.SetTitle(paint.Styled(" "+title+" ", c.Accent)).SetTitleAlign(tview.AlignLeft)
	}
	return text
}

// offers lists what can be done with the cards now, the most useful first.
func (g *game) offers() (offers []keys.Offer) {
	t, b, p := g.t, g.board, g.board.picker
	switch {
	case p.full():
		offers = append(offers, keys.Offer{Binding: keys.Claim, Why: t.Why(engine.DoClaim), Run: p.claim})
	case b.cursor != nil:
		offers = append(offers, keys.Offer{Binding: keys.Choose, As: "pick", Run: func() { p.point(*b.cursor, false) }})
	}
	if p.discarding || len(p.picks) > 0 {
		offers = append(offers, keys.Offer{Binding: keys.Back, As: "cancel", Run: p.clear, Quiet: !p.discarding})
	}
	offers = append(offers, keys.Offer{Binding: keys.Unpick, Run: p.clear, Quiet: len(p.picks) == 0})
	call := t.offer(keys.Call, engine.DoCall)
	call.Quiet = t.View.Rules.Solo || len(p.picks) > 0
	if t.Tactical() {
		discard := func() { p.picks, p.discarding = nil, !p.discarding }
		offers = append(offers, keys.Offer{Binding: keys.Discard, Why: t.Why(engine.DoDiscard), Run: discard, Quiet: p.discarding},
			t.offer(keys.Pass, engine.DoPass), call)
	} else {
		offers = append(offers, call, t.offer(keys.NoSet, engine.DoNoSet))
	}
	return append(append(offers, t.offer(keys.Hint, engine.DoHint)), g.bankOffers()...)
}

func (g *game) bankOffers() []keys.Offer {
	if g.board.banks() == 1 {
		return nil
	}
	return []keys.Offer{
		{Binding: keys.NextBank, Run: func() { g.board.turnBank(1) }},
		{Binding: keys.PrevBank, Run: func() { g.board.turnBank(-1) }, Quiet: true},
	}
}
