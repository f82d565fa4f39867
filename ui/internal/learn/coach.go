package learn

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/coach"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// ShowCoach shows which kinds of set are hard for the player, and offers to drill them.
func ShowCoach(app *shell.App, trainer *coach.Coach) {
	kinds := app.NewTable(func(int) {}).Select(1, 0)
	app.Show(&shell.View{
		Body: kinds,
		Draw: func(c paint.Canvas) {
			const form = " %-43s %7v %7v %8s"
			head := fmt.Sprintf(form, "Kinds of set, the weakest first", "found", "missed", "time")
			rows := []string{paint.Styled(head, c.Dim)}
			for _, kind := range trainer.Kinds {
				median := phrase.Seconds(time.Duration(kind.MedianMS) * time.Millisecond)
				text := fmt.Sprintf(form, kind.Name, kind.Found, kind.Missed, median)
				if kind.Weak {
					rows = append(rows, paint.Styled(text+"  weak", c.Warn))
				} else {
					rows = append(rows, paint.Styled(text, c.Text))
				}
			}
			c = c.Column().Middle(c.W, min(c.H, 35)).Heading(0, "Coach")
			example := coach.Example(trainer.Kinds[max(0, shell.Selected(kinds)-1)])
			app.Look.DrawFitted(c.TakeEnd(min(c.H/4+2, 12)).Heading(0, "A set of this kind"), example)
			advice := strings.Join(trainer.Advice(), " ") + "\n" + strings.Join(trainer.Progress(), " ")
			shell.Place(c.Below(min(c.H-4, c.Top(c.H-4).Paragraph(0, advice, c.Text)+1)), shell.Fill(kinds, 1, rows...))
		},
		Offers: func() []keys.Offer {
			start := func() { showDrill(app, trainer) }
			return []keys.Offer{keys.Choose.DoesAs("start a two-minute drill", start), app.Back()}
		},
	})
}

// drill is two minutes of boards that each hold one set.
type drill struct {
	spread
	coach *coach.Coach
	run   *coach.Drill
	view  *shell.View
	note  string // markup, on the latest answer
}

func showDrill(app *shell.App, c *coach.Coach) {
	d := &drill{coach: c, run: c.Drill(rand.Uint64(), time.Now())}
	d.spread = spread{app: app, across: 3, chosen: d.pick}
	d.lay(d.run.Board, nil, "")
	d.view = app.Show(&shell.View{Key: d.key, Offers: d.offers, Draw: func(c paint.Canvas) {
		head, foot := d.draw(c, 2, 2)
		left := d.run.Left(time.Now())
		shown := (left + time.Second - 1).Truncate(time.Second)
		x := head.Print(0, 0, "Drill  "+phrase.Minutes(shown), c.Accent)
		head.Print(x+3, 0, fmt.Sprintf("%d found · %d wrong", d.run.Found, d.run.Wrong), c.Bold)
		head.Print(0, 1, "Find the one set: "+d.run.Kind.Name+".", c.Text)
		shell.Write(foot, d.note)
		app.WakeIn(left - shown + time.Second)
	}})
	end := time.AfterFunc(coach.Length, func() { app.Post(d.finish) })
	d.view.OnClose = func() { end.Stop(); d.view = nil }
}

func (d *drill) pick(card engine.Card) {
	if d.toggle(card) < 3 {
		return
	}
	mistake := d.run.Pick(d.picks, time.Now())
	if d.note = paint.Styled(mistake, d.app.Theme.Bad); mistake == "" {
		d.note = paint.Styled("Yes.", d.app.Theme.Good)
	}
	d.lay(d.run.Board, nil, "")
}

func (d *drill) offers() []keys.Offer {
	skip := func() {
		d.note = paint.Styled("It was ", d.app.Theme.Text) + d.app.Look.Inline(d.run.Skip(time.Now()), 70)
		d.lay(d.run.Board, nil, "")
	}
	return []keys.Offer{
		d.offer(), keys.NoSet.DoesAs("show me, and go on", skip),
		{Binding: keys.Unpick, Run: func() { d.picks = nil }, Quiet: len(d.picks) == 0},
		keys.Back.DoesAs("stop", d.finish),
	}
}

func (d *drill) finish() {
	if d.view == nil {
		return
	}
	d.view.Close()
	summary, err := d.coach.Finish(d.run, time.Now())
	if err != nil {
		summary = append(summary, "It was not saved: "+err.Error())
	}
	d.app.Ask(shell.Menu{Title: "The drill is over", Text: strings.Join(summary, " "), Items: []shell.Item{
		{Name: "Back to the coach"}, {Name: "Drill again", Run: func() { showDrill(d.app, d.coach) }},
	}})
}
