package play

import (
	"fmt"
	"slices"

	"github.com/gdamore/tcell/v2"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/keys"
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

// Replay is a shell.Page that steps through a Recording on the table's own screen.
type Replay struct {
	Recording
	s  *Screen
	at int
}

// NewReplay opens at the first cards. The recording must have a step.
func NewReplay(app *shell.App, recording Recording) *Replay {
	r := &Replay{Recording: recording, s: &Screen{app: app, still: true}}
	r.seek(slices.IndexFunc(r.Steps, func(step Step) bool { return step.View.Phase == engine.Playing }))
	return r
}

func (r *Replay) seek(to int) {
	r.at = max(0, min(to, len(r.Steps)-1))
	step := r.Steps[r.at]
	r.s.snap, r.s.log = step.Snapshot, r.News[max(0, step.Heard-maxLog):step.Heard]
	r.s.snap.Table, r.s.snap.Ready = r.Name, true
	r.s.bank = min(r.s.bank, r.s.banks()-1)
	// Show the coming claim on the board that it was made from.
	r.s.picks = nil
	if r.at+1 < len(r.Steps) {
		for _, news := range r.News[step.Heard:r.Steps[r.at+1].Heard] {
			if news.Kind == engine.Won || news.Kind == engine.Wrong {
				for _, card := range news.Cards {
					r.s.picks = append(r.s.picks, pick{card: card})
				}
			}
		}
	}
}

func (r *Replay) offers() []keys.Offer {
	to := func(step int) func() { return func() { r.seek(step) } }
	offers := []keys.Offer{
		{Binding: keys.Forward, Run: to(r.at + 1)}, {Binding: keys.Backward, Run: to(r.at - 1)},
		{Binding: keys.First, Run: to(0)}, {Binding: keys.Last, Run: to(len(r.Steps))},
		{Binding: keys.Back, As: "quit", Run: r.s.app.Pop},
		{Binding: keys.Players, Run: r.s.openPlayers}, {Binding: keys.Log, Run: r.s.openLog},
	}
	if n := r.s.banks(); n > 1 {
		offers = append(offers, keys.Offer{Binding: keys.NextBank, Run: func() { r.s.bank = (r.s.bank + 1) % n }})
	}
	return offers
}

// Key steps.
func (r *Replay) Key(ev *tcell.EventKey) { keys.Dispatch(r.offers(), ev, nil) }

// Draw shows the table, and under it what has just happened.
func (r *Replay) Draw(c paint.Canvas) {
	r.s.drawTable(c)
	line := c.Sub(1, c.H-2, c.W-2, 1)
	x := line.Print(0, 0, fmt.Sprintf(" %d/%d ", r.at+1, len(r.Steps)), c.Selected)
	from := 0
	if r.at > 0 {
		from = r.Steps[r.at-1].Heard
	}
	if fresh := r.News[from:r.Steps[r.at].Heard]; len(fresh) > 0 {
		r.s.drawNews(line.Sub(x+1, 0, line.W, 1), fresh[0])
	} else if len(r.s.picks) > 0 {
		line.Print(x+1, 0, "The marked cards are claimed next.", c.Dim)
	}
	r.s.app.Footer(c.Row(c.H-1), r.offers())
}
