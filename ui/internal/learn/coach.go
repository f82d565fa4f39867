package learn

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/coach"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// ShowCoach shows which kinds of set are hard for the player, and offers to drill them.
func ShowCoach(app *shell.App, gamesDir string) {
	var c *coach.Coach // nil while it loads
	theme, advice, kinds := &app.Theme, shell.NewText(), app.NewTable(func(int) {}).SetFixed(1, 0)
	example := app.Cards(func() []engine.Card {
		if row, _ := kinds.GetSelection(); c != nil {
			return c.Kinds[row-1].Example
		}
		return nil
	}, false)
	rows := shell.Rows().AddItem(app.Heading("Coach"), 1, 0, false).AddItem(advice, 0, 0, false).AddItem(kinds, 0, 1, true).
		AddItem(app.Heading("A set of this kind"), 1, 0, false).AddItem(example, 0, 0, false)
	ctx, cancel := context.WithCancel(context.Background())
	app.Show(&shell.View{
		Body: shell.Centre(rows, shell.MaxText, 35), OnClose: cancel,
		Refresh: func() {
			text := "Reading your games…"
			if c != nil {
				text = strings.Join(c.Advice(), " ") + "\n" + strings.Join(c.Progress(), " ")
			}
			w, h := app.Size()
			advice.SetText(paint.Escape(text))
			rows.ResizeItem(advice, min(h/2-1, 1+len(tview.WordWrap(text, min(w-2, shell.MaxText)))), 0).ResizeItem(example, min(h/4, 11), 0)
		},
		Offers: func() []keys.Offer {
			if c == nil {
				return []keys.Offer{app.Back()}
			}
			return []keys.Offer{{Binding: keys.Choose, As: "start a two-minute drill", Run: func() { showDrill(app, c) }}, app.Back()}
		},
	})
	app.Go(func() {
		loaded := coach.Load(ctx, gamesDir)
		app.Post(func() { c = loaded; listKinds(kinds, theme, c.Kinds) })
	})
}

func listKinds(table *tview.Table, theme *paint.Theme, kinds []coach.Kind) {
	const form = "%7v %7v %8s"
	shell.SetRow(table, 0, shell.Cell(" Kinds of set, the weakest first", theme.Dim).SetSelectable(false),
		shell.Cell(fmt.Sprintf(form, "found", "missed", "time"), theme.Dim).SetSelectable(false))
	for i, kind := range kinds {
		style, weak := theme.Text, ""
		if kind.Weak {
			style, weak = theme.Warn, "  weak"
		}
		shell.SetRow(table, i+1, shell.Cell(" "+kind.Name, style), shell.Cell(fmt.Sprintf(form, kind.Found, kind.Missed, phrase.Seconds(kind.Median))+weak, style))
	}
	table.SetEvaluateAllRows(true).Select(1, 0)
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
	d.view = app.Show(&shell.View{Key: d.key, Offers: d.offers, Body: app.Drawn(func(c paint.Canvas) {
		head, foot := d.draw(c, 2, 2)
		left := d.run.Left(time.Now())
		shown := (left + time.Second - 1).Truncate(time.Second)
		x := head.Print(0, 0, "Drill  "+phrase.Minutes(shown), c.Accent)
		head.Print(x+3, 0, fmt.Sprintf("%d found · %d wrong", d.run.Found, d.run.Wrong), c.Bold)
		head.Print(0, 1, "Find the one set: "+d.run.Kind.Name+".", c.Text)
		shell.Write(foot, d.note)
		app.WakeIn(left - shown + time.Second)
	})})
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
		d.note = paint.Styled("It was ", d.app.Theme.Text) + d.app.Look.Inline(&d.app.Theme, d.run.Skip(time.Now()), 70)
		d.lay(d.run.Board, nil, "")
	}
	return []keys.Offer{
		d.offer(), {Binding: keys.NoSet, As: "show me, and go on", Run: skip},
		{Binding: keys.Unpick, Run: func() { d.picks = nil }, Quiet: len(d.picks) == 0},
		{Binding: keys.Back, As: "stop", Run: d.finish},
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
