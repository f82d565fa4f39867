package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
)

// results is a finished game: who won, the scores, and the sets that everyone missed.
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
	rematch := r.t.offer(keys.Rematch, engine.DoRematch)
	vote := rematch.Run
	rematch.Run = func() {
		// An Enter that was meant for the last cards must not sweep the results away.
		if time.Since(r.since) >= settling {
			vote()
		}
	}
	return []keys.Offer{rematch}
}

func (r *results) draw(c paint.Canvas) {
	t, sum := r.t, r.t.Results()
	c = column(c).Sub(0, max(0, c.H-30)/4, c.W, c.H)
	banner := paint.Styled(sum.Headline, styleOf(c.Theme, sum.Tone)) + "\n" + paint.Styled(strings.Join(sum.Details, " · "), c.Dim)
	place(c.Sub(0, 0, c.W, 4), framed(c, "", banner).SetWrap(false).SetTextAlign(tview.AlignCenter))
	if r.best != "" {
		c.Centre(4, " "+r.best+" ", c.Attention)
	}

	ranking := t.Ranking()
	shown := slices.Clone(ranking[:min(len(ranking), c.H-14)])
	if i := slices.IndexFunc(ranking, func(p model.Player) bool { return p.You }); i >= len(shown) {
		shown[len(shown)-1] = ranking[i]
	}
	place(c.Sub(0, 5, c.W, len(shown)+1), lines(scoreLines(t, c.Theme, shown)...))
	y := 6 + len(shown)
	if len(shown) < len(ranking) {
		c.Print(4, y, fmt.Sprintf("and %d more: %s shows everyone", len(ranking)-len(shown), keys.Players.Label), c.Dim)
	}

	switch {
	case t.Warning != "":
		c.Print(0, c.H-1, phrase.Capital(t.Warning), c.Warn)
	case t.Saved != "":
		c.Print(0, c.H-1, "Saved as "+paint.FitEnd(t.Saved, c.W-9), c.Dim)
	}
	c = c.Sub(0, y+1, c.W, c.H-y-2)
	y = r.drawMissed(c.Sub(0, 0, c.W, max(5, c.H-3)), sum.Missed)
	place(c.Sub(0, y, c.W, maxLogRows), newLogPane(t))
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
	const gap, narrowest, widest = 3, 11, 20
	title, each, across := missedTitle(missed), max(1, len(missed[0])), 1
	if len(missed) > 1 && 2*each*narrowest+gap <= c.W {
		across = 2
	}
	down, look := (len(missed)+across-1)/across, r.t.app.Look
	size := look.Fit(min(widest, (c.W-(across-1)*gap)/across/each), max(lowestPicture, (c.H-1)/down))
	if down = min(down, max(0, c.H-1)/size.H); len(missed) > down*across {
		title, missed = title+"; "+keys.Log.Label+" lists them all", missed[:down*across]
	}
	c.Heading(0, title)
	for i, set := range missed {
		look.DrawRow(c.Sub(i%across*(each*size.W+gap), 1+i/across*size.H, c.W, size.H), size, set)
	}
	return 1 + down*size.H
}
