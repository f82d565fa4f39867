package play

import (
	"fmt"
	"strings"
	"time"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// results is a finished game: who won, the scores, how it went, and the sets that everyone missed.
type results struct {
	*tview.Box
	t     *client
	since time.Time
	best  string // the personal best that it set, in words
}

func newResults(t *client) *results {
	r := &results{t: t, since: time.Now()}
	r.Box = t.app.Drawn(r.draw)
	return r
}

// findBest looks in the background for a personal best in the saved game.
func (r *results) findBest(find func(path string) string) {
	app, path := r.t.app, r.t.Saved
	app.Go(func() {
		best := find(path)
		app.Post(func() { r.best = best })
	})
}

func (r *results) offers() []keys.Offer {
	t := r.t
	ready := t.offer(keys.Rematch, engine.DoRematch)
	if t.Me().Ready {
		ready = t.offer(keys.Rematch, engine.DoUnready)
		ready.As = "not ready"
	}
	offers := []keys.Offer{r.late(ready, settling)}
	for _, offer := range append([]keys.Offer{rulesOffer(t), scoreboardOffer(t), invitation(t), nameOffer(t)}, botOffers(t)...) {
		offer.Quiet = len(offers) > 2 // the menu has them
		offers = append(offers, r.late(offer, 2*settling))
	}
	return offers
}

// late makes an offer ignore a key that was meant for the last cards.
func (r *results) late(offer keys.Offer, after time.Duration) keys.Offer {
	run := offer.Run
	offer.Run = func() {
		if time.Since(r.since) >= after {
			run()
		}
	}
	return offer
}

func (r *results) draw(c paint.Canvas) {
	t, sum := r.t, r.t.Results()
	c = c.Middle(min(c.W-2, max(shell.MaxText, c.W*3/4)), c.H)
	end := c.W
	if sum.Hash != "" {
		end = c.Right(c.H-1, "Final hash "+sum.Hash, c.Dim) - 2
	}
	if foot := c.Sub(0, c.H-1, end, 1); t.Warning != "" {
		foot.Print(0, 0, phrase.Capital(t.Warning), c.Warn)
	} else if t.Saved != "" {
		foot.Print(0, 0, "Saved as "+paint.FitEnd(t.Saved, foot.W-9), c.Dim)
	}
	c = c.Sub(0, 0, c.W, c.H-1)
	take := func(rows int) { c = c.Sub(0, rows, c.W, c.H) }
	big := c.H >= bigScreen
	take(r.drawBanner(c, sum))
	if podium := t.Ranking(); big && len(podium) > 1 {
		podium = podium[:min(len(podium), 3)]
		drawBigScores(t, c.Middle(len(podium)*(bigScore+8), c.H), podium)
		take(art.DigitRows + 1)
	}

	missed := 0 // the least rows of each
	if len(sum.Missed) > 0 {
		missed = 1 + lastSetRows
	}
	take(r.drawRanking(c.Sub(0, 0, c.W, c.H-missed-leastStory)))
	take(drawStory(t, c.Sub(0, 0, c.W, max(leastStory, min(c.H-missed, 9), (c.H-missed)*3/5)), sum))
	take(r.drawMissed(c.Sub(0, 0, c.W, max(missed, c.H-4)), sum.Missed))
	place(c, newLogPane(t))
}

// drawBanner names the winner, and returns the rows it took.
func (r *results) drawBanner(c paint.Canvas, sum model.Results) int {
	t, style, headline := r.t, styleOf(c.Theme, sum.Tone), sum.Headline
	border, pad := c.Dim, ""
	if result := t.View.Result; result != nil && len(result.Winners) == 1 {
		winner := t.Player(result.Winners[0])
		mark := markOf(c.Theme, winner)
		border, headline = hueOf(c.Theme, winner), mark+" "+mark+" "+mark+"  "+headline+"  "+mark+" "+mark+" "+mark
		style = border.Reverse(true)
	}
	if c.H >= bigScreen {
		pad = "\n"
	}
	rows := 4 + 2*len(pad)
	box := framed(c, "", pad+paint.Styled("  "+headline+"  ", style)+"\n"+paint.Styled(strings.Join(sum.Details, " · "), c.Dim))
	box.SetWrap(false).SetTextAlign(tview.AlignCenter).SetBorderStyle(border)
	if place(c.Sub(0, 0, c.W, rows), box); r.best != "" {
		c.Centre(rows-1, " "+r.best+" ", c.Attention)
	}
	if next := t.NextGame(); next != "" {
		c.Centre(rows, " "+next+" ", c.Selected)
		rows++
	}
	return rows
}

// drawRanking lists as many players as fit, and returns the rows it took.
func (r *results) drawRanking(c paint.Canvas) int {
	ranking := r.t.Ranking()
	shown := ranking
	if len(ranking) >= c.H {
		shown = leaders(ranking, c.H-2)
	}
	markup := scoreLines(r.t, c.Theme, shown)
	if more := len(ranking) - len(shown); more > 0 {
		markup = append(markup, paint.Styled(fmt.Sprintf("    and %d more: %s shows everyone", more, keys.Players.Label), c.Dim))
	}
	place(c, lines(markup...))
	return min(len(shown)+2, c.H)
}

func missedTitle(missed [][]engine.Card) string {
	return "Everyone missed " + phrase.Count(len(missed), "set")
}

// drawMissed pictures the sets that everyone missed, two abreast if they are
// many, and returns the rows it took. The log names them all.
func (r *results) drawMissed(c paint.Canvas, missed [][]engine.Card) int {
	if len(missed) == 0 {
		return 0
	}
	const gap, widest = 3, 20
	title, each, across := missedTitle(missed), max(1, len(missed[0])), 1
	if len(missed) > 1 && r.t.app.Look.FitsRow(missed[0], (c.W-gap)/2, lastSetRows) {
		across = 2
	}
	down, look := (len(missed)+across-1)/across, r.t.app.Look
	size := look.FitRow(missed[0], min(widest*each, (c.W-(across-1)*gap)/across), min(c.H-1, max(lowestPicture, (c.H-1)/down)))
	if down = min(down, max(0, c.H-1)/size.H); len(missed) > down*across {
		title, missed = title+"; "+keys.Log.Label+" lists them all", missed[:down*across]
	}
	c.Heading(0, title)
	for i, set := range missed {
		look.DrawRow(c.Sub(i%across*(each*size.W+gap), 1+i/across*size.H, c.W, size.H), size, set)
	}
	return 1 + down*size.H
}
