// Package learn has the screens that teach: the one-minute lessons, and the
// coach with its drill.
package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// The lines of text over and under the cards.
const above, below = 4, 5

type tutorial struct {
	spread
	lesson lesson.Lesson
	next   []shell.Item

	at      int
	judged  []engine.Card // the latest answer
	mistake string        // in it, or "" if it was right
}

// Show starts a lesson. next is what the player may do after it.
func Show(app *shell.App, l lesson.Lesson, next ...shell.Item) {
	t := &tutorial{lesson: l, next: next}
	t.spread = spread{app: app, across: 4, chosen: t.pick}
	t.begin(0)
	text, verdict := shell.NewText(), shell.NewText()
	cards := app.Drawn(func(c paint.Canvas) { t.draw(c, t.size(above+below)) })
	rows := shell.Rows().AddItem(text, above, 0, false).AddItem(cards, 0, 0, false).AddItem(verdict, below, 0, false)
	box := shell.Centre(rows, 0, 0)
	app.Show(&shell.View{Body: box, Key: t.key, Offers: t.offers, Refresh: func() {
		size := t.size(above + below)
		box.W, box.H = max(t.across*size.W, shell.MinWidth), above+max(2, t.rows())*size.H+below
		rows.ResizeItem(cards, t.rows()*size.H, 0)
		text.SetText(paint.Styled(fmt.Sprintf("Learn %s: %d of %d", l.Title, t.at+1, len(l.Steps)), app.Theme.Accent) +
			paint.Styled("   Press a card's key to pick it, or click it.\n", app.Theme.Dim) +
			paint.Styled(t.step().Text, app.Theme.Text))
		t.explain(verdict)
	}})
}

func (t *tutorial) step() lesson.Step { return t.lesson.Steps[t.at] }

func (t *tutorial) given() []engine.Card { return slices.Clone(t.step().Board[:t.step().Given]) }

func (t *tutorial) solved() bool { return t.judged != nil && t.mistake == "" }

func (t *tutorial) begin(at int) {
	t.at, t.judged = at, nil
	if step := t.step(); len(step.Chain) > 0 {
		t.lay(step.Board, step.Chain, "← the chain")
	} else {
		t.lay(step.Board, step.Hand, "← your hand")
	}
	t.picks = t.given()
}

func (t *tutorial) pick(card engine.Card) {
	if t.solved() || slices.Contains(t.given(), card) {
		return
	}
	if t.judged = nil; t.toggle(card) == t.step().Pick {
		if t.judged, t.mistake = t.picks, t.step().Judge(t.picks); !t.solved() {
			t.picks = t.given()
		}
	}
}

func (t *tutorial) goOn() {
	if t.at+1 < len(t.lesson.Steps) {
		t.begin(t.at + 1)
		return
	}
	ending := t.lesson.Ending
	if t.lesson.Rules.Mode != engine.Tactical {
		ending += " If you see none, " + keys.NoSet.Label + " asks for more cards and " + keys.Hint.Label + " for a hint."
	}
	t.app.Pop()
	t.app.Ask(shell.Menu{Title: "That is the whole game", Text: ending, Items: t.next})
}

func (t *tutorial) offers() []keys.Offer {
	enter := t.offer()
	if t.solved() {
		enter = keys.Offer{Binding: keys.Choose, As: "next", Run: t.goOn}
	}
	return []keys.Offer{enter, {Binding: keys.Back, As: "skip the lesson", Run: t.app.Pop}}
}

func (t *tutorial) explain(view *tview.TextView) {
	markup := ""
	if t.step().Pick == 3 {
		markup = t.compare()
	}
	if t.solved() {
		markup += paint.Styled(t.step().Praise+" Press "+keys.Choose.Label+" to go on.", t.app.Theme.Good)
	} else if t.judged != nil {
		markup += paint.Styled(t.mistake+" Try again.", t.app.Theme.Bad)
	}
	view.SetText(markup)
}

// compare lists the picks feature by feature, and once there are three, judges each.
func (t *tutorial) compare() (markup string) {
	const column = 10
	theme, cards := &t.app.Theme, t.picks
	if t.judged != nil {
		cards = t.judged
	}
	for f := engine.Number; f <= engine.Shape; f++ {
		values := map[int]bool{}
		markup += paint.Styled(paint.Pad(f.String(), column), theme.Dim)
		for _, card := range cards {
			values[card.Value(f)] = true
			markup += paint.Styled(paint.Pad(card.Word(f), column), theme.Text)
		}
		switch {
		case len(cards) < 3:
			markup += paint.Styled(strings.Repeat(paint.Pad("?", column), 3-len(cards)), theme.Dim)
		case len(values) == 1:
			markup += paint.Styled("all the same", theme.Good)
		case len(values) == 3:
			markup += paint.Styled("all different", theme.Good)
		default:
			markup += paint.Styled(" two and one: not allowed ", theme.Alarm)
		}
		markup += "\n"
	}
	return markup
}
