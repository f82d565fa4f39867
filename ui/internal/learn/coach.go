package learn

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/play"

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
	app   *shell.App
	coach *coach.Coach
	run   *coach.Drill
	cards *play.Exercise
	view  *shell.View
	note  string // markup, on the latest answer
}

func showDrill(app *shell.App, c *coach.Coach) {
	d := &drill{app: app, coach: c, run: c.Drill(rand.Uint64(), time.Now())}
	d.lay("", app.Theme.Text)
	d.view = app.Show(&shell.View{
		Key: func(ev *tcell.EventKey) bool { return d.cards.Key(ev) },
		Offers: func() []keys.Offer {
			return d.cards.Offers(keys.NoSet.DoesAs("show me, and go on", d.skip), keys.Back.DoesAs("stop", d.finish))
		},
		Draw: func(c paint.Canvas) {
			head, foot := d.cards.Draw(c, 2, 2)
			left := d.run.Left(time.Now())
			shown := (left + time.Second - 1).Truncate(time.Second)
			x := head.Print(0, 0, "Drill  "+phrase.Minutes(shown), c.Accent)
			head.Print(x+3, 0, fmt.Sprintf("%d found · %d wrong", d.run.Found, d.run.Wrong), c.Bold)
			head.Print(0, 1, d.run.Step().Text, c.Text)
			shell.Write(foot, d.note)
			app.WakeIn(left - shown + time.Second)
		},
	})
	end := time.AfterFunc(coach.Length, func() { app.Post(d.finish) })
	d.view.OnClose = func() { end.Stop(); d.view = nil }
}

// lay shows the drill's board afresh, with a note on the last answer.
func (d *drill) lay(note string, style tcell.Style) {
	d.note = paint.Styled(note, style)
	d.cards = play.NewExercise(d.app, d.run.Step(), func(claim []engine.Card) []engine.Card {
		if mistake := d.run.Pick(claim, time.Now()); mistake != "" {
			d.lay(mistake, d.app.Theme.Bad)
		} else {
			d.lay("Yes.", d.app.Theme.Good)
		}
		return nil
	})
}

func (d *drill) skip() {
	set := d.run.Skip(time.Now())
	d.lay("It was ", d.app.Theme.Text)
	d.note += d.app.Look.Inline(set, 70)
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
