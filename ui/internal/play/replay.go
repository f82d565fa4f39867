package play

import (
	"fmt"
	"slices"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// replay steps through the moments of a saved table on the table's own screen.
type replay struct {
	*game
	moments []table.Snapshot
	at      int
}

// ShowReplay opens what evening.Moments returns, at its first cards.
func ShowReplay(app *shell.App, moments []table.Snapshot) *shell.View {
	r := &replay{game: newGame(&client{app: app}), moments: moments}
	r.seek(slices.IndexFunc(moments, func(m table.Snapshot) bool { return m.View.Phase == engine.Playing }))
	return app.Show(&shell.View{Draw: r.draw, Offers: r.offers})
}

func (r *replay) seek(to int) {
	t, picker := r.t, r.board.picker
	r.at = max(0, min(to, len(r.moments)-1))
	t.Table, t.feed, picker.picks = seen(r.moments[r.at]), feed{}, nil
	for _, news := range t.News[max(0, len(t.News)-maxLog):] {
		line := t.Line(news)
		if t.feed.log = append(t.feed.log, line); line.Won && line.At >= t.View.Began {
			t.feed.won = line
		}
	}
	// Show the coming claim on the board that it was made from.
	for _, news := range model.NewsAt(r.moments, r.at+1) {
		picker.picks = append(picker.picks, t.Line(news).Cards...)
	}
}

func (r *replay) offers() []keys.Offer {
	to := func(step int) func() { return func() { r.seek(step) } }
	return append([]keys.Offer{
		keys.Forward.Does(to(r.at + 1)), keys.Backward.Does(to(r.at - 1)),
		keys.First.Does(to(0)), keys.Last.Does(to(len(r.moments))),
		keys.Back.DoesAs("quit", r.t.app.Pop),
		keys.Players.Does(func() { openPlayers(r.t) }), keys.Log.Does(func() { openLog(r.t) }),
	}, r.board.bankOffers()...)
}

// draw shows the table, and under it what has just happened.
func (r *replay) draw(c paint.Canvas) {
	c = r.drawTable(c).Put(fmt.Sprintf(" %d/%d ", r.at+1, len(r.moments)), c.Selected).After(1)
	if fresh := model.NewsAt(r.moments, r.at); len(fresh) > 0 {
		c.Write(headline(r.t, r.t.Line(fresh[0]), c.W))
	} else if len(r.board.picker.picks) > 0 {
		c.Put("The marked cards are claimed next.", c.Dim)
	}
}
