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

// Recording is a table's history as a spectator saw it.
type Recording struct {
	Name  string
	Steps []Step
	News  []engine.News
}

// Step is a moment of a Recording.
type Step struct {
	table.Snapshot
	// Heard is how much of the recording's News had happened by then.
	Heard int
}

// replay steps through a Recording on the table's own screen.
type replay struct {
	Recording
	parts
	at int
}

// ShowReplay opens a recording, which must have a step, at its first cards.
func ShowReplay(app *shell.App, recording Recording) {
	r := &replay{Recording: recording, parts: newParts(&client{app: app})}
	r.seek(slices.IndexFunc(r.Steps, func(step Step) bool { return step.View.Phase == engine.Playing }))
	app.Show(&shell.View{Body: app.Drawn(r.draw), Offers: r.offers})
}

func (r *replay) seek(to int) {
	r.at = max(0, min(to, len(r.Steps)-1))
	t, step, picker := r.t, r.Steps[r.at], r.game.board.picker
	step.Table, step.Ready = r.Name, true
	t.Table, t.feed, picker.picks = model.Of(step.Snapshot), feed{}, nil
	for _, news := range r.News[max(0, step.Heard-maxLog):step.Heard] {
		line := t.Line(news)
		if t.feed.log = append(t.feed.log, line); line.Won && line.At >= t.View.Began {
			t.feed.won = line
		}
	}
	// Show the coming claim on the board that it was made from.
	for _, news := range r.newsAt(r.at + 1) {
		if news.Kind == engine.Won || news.Kind == engine.Wrong {
			picker.picks = append(picker.picks, news.Cards...)
		}
	}
}

// newsAt is what happened between a step and the one before.
func (r *replay) newsAt(step int) []engine.News {
	switch step {
	case 0:
		return r.News[:r.Steps[0].Heard]
	case len(r.Steps):
		return nil
	}
	return r.News[r.Steps[step-1].Heard:r.Steps[step].Heard]
}

func (r *replay) offers() []keys.Offer {
	to := func(step int) func() { return func() { r.seek(step) } }
	return append([]keys.Offer{
		{Binding: keys.Forward, Run: to(r.at + 1)}, {Binding: keys.Backward, Run: to(r.at - 1)},
		{Binding: keys.First, Run: to(0)}, {Binding: keys.Last, Run: to(len(r.Steps))},
		{Binding: keys.Back, As: "quit", Run: r.t.app.Pop},
		{Binding: keys.Players, Run: func() { openPlayers(r.t) }}, {Binding: keys.Log, Run: func() { openLog(r.t) }},
	}, r.game.bankOffers()...)
}

// draw shows the table, and under it what has just happened.
func (r *replay) draw(c paint.Canvas) {
	c = r.drawTable(c)
	c = c.Sub(c.Print(0, 0, fmt.Sprintf(" %d/%d ", r.at+1, len(r.Steps)), c.Selected)+1, 0, c.W, 1)
	if fresh := r.newsAt(r.at); len(fresh) > 0 {
		place(c, lines(r.t.headline(c.Theme, r.t.Line(fresh[0]), c.W)))
	} else if len(r.game.board.picker.picks) > 0 {
		c.Print(0, 0, "The marked cards are claimed next.", c.Dim)
	}
}
