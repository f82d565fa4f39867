package learn

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/coach"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/play"
	"lanset/ui/internal/shell"
)

// ShowCoach shows which kinds of set are hard for the player, and offers to drill them.
func ShowCoach(app *shell.App, trainer *coach.Coach) {
	kinds := app.NewList(1, func(int) {})
	app.Show(&shell.View{
		Body: kinds,
		Draw: func(c paint.Canvas) {
			const form = " %-43s %7v %7v %8s"
			head := fmt.Sprintf(form, "Kinds of set, the weakest first", "found", "missed", "time")
			rows := []string{paint.Styled(head, c.Dim)}
			for _, kind := range trainer.Kinds {
				median := phrase.Seconds(time.Duration(kind.MedianMS) * time.Millisecond)
				text, style := fmt.Sprintf(form, kind.Name, kind.Found, kind.Missed, median), c.Text
				if kind.Weak {
					text, style = text+"  weak", c.Warn
				}
				rows = append(rows, paint.Styled(text, style))
			}
			c = c.Column().Middle(c.W, min(c.H, 35)).Heading(0, "Coach")
			example := coach.Example(trainer.Kinds[kinds.At()])
			app.Look.DrawFitted(c.TakeEnd(min(c.H/4+2, 12)).Heading(0, "A set of this kind"), example)
			advice := strings.Join(trainer.Advice, " ") + "\n" + strings.Join(trainer.Progress(), " ")
			kinds.Show(c.Below(min(c.H-4, c.Top(c.H-4).Paragraph(0, advice, c.Text)+1)), rows)
		},
		Offers: func() []keys.Offer {
			start := func() { showDrill(app, trainer) }
			return []keys.Offer{keys.Choose.DoesAs("start a two-minute drill", start), app.Back()}
		},
	})
}

// showDrill gives two minutes of boards that each hold one set.
func showDrill(app *shell.App, trainer *coach.Coach) {
	drill := trainer.Drill(rand.Uint64())
	var cards *play.Exercise
	var note string // markup, on the latest answer
	judge := func(claim []engine.Card) []engine.Card {
		note, cards = paint.Styled("Yes.", app.Theme.Good), nil
		if mistake := drill.Pick(claim); mistake != "" {
			note = paint.Styled(mistake, app.Theme.Bad)
		}
		return nil
	}
	skip := func() { note, cards = "It was "+app.Look.Inline(drill.Skip(), 70), nil }
	view := &shell.View{
		Key: func(ev *tcell.EventKey) bool { return cards.Key(ev) },
		Draw: func(c paint.Canvas) {
			if cards == nil { // each answer lays the board out afresh
				cards = play.NewExercise(app, drill.Step, judge)
			}
			head, foot := cards.Draw(c, 2, 2)
			left := drill.Left()
			shown := (left + time.Second - 1).Truncate(time.Second)
			head.Take(1).Put("Drill  "+phrase.Minutes(shown), c.Accent).
				Put(fmt.Sprintf("   %d found · %d wrong", drill.Found, drill.Wrong), c.Bold)
			head.Put(drill.Step.Text, c.Text)
			foot.Write(note)
			app.WakeIn(left - shown + time.Second)
		},
	}
	finish := sync.OnceFunc(func() { // the player may stop just as the time runs out
		view.Close()
		summary, err := trainer.Finish(drill)
		if err != nil {
			summary = append(summary, "It was not saved: "+err.Error())
		}
		app.Ask(shell.Menu{Title: "The drill is over", Text: strings.Join(summary, " "), Items: []shell.Item{
			{Name: "Back to the coach"}, {Name: "Drill again", Run: func() { showDrill(app, trainer) }},
		}})
	})
	end := time.AfterFunc(coach.Length, func() { app.Post(finish) })
	view.OnClose = func() { end.Stop() }
	view.Offers = func() []keys.Offer {
		return cards.Offers(keys.NoSet.DoesAs("show me, and go on", skip), keys.Back.DoesAs("stop", finish))
	}
	app.Show(view)
}
