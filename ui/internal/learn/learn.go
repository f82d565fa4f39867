// Package learn has the screens that teach: the one-minute lessons, and the
// coach with its drill.
package learn

import (
	"fmt"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/art"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/play"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

// The lines of text over and under the cards.
const above, below = 4, 5

type tutorial struct {
	app    *shell.App
	lesson lesson.Lesson
	next   []shell.Item

	at      int
	cards   *play.Exercise
	judged  []engine.Card // the latest answer, until the next pick
	mistake string        // in it, or "" if it was right
}

// Show starts a lesson. next is what the player may do after it.
func Show(app *shell.App, l lesson.Lesson, next ...shell.Item) {
	t := &tutorial{app: app, lesson: l, next: next}
	t.begin(0)
	app.Show(&shell.View{
		Key: func(ev *tcell.EventKey) bool { return !t.solved() && t.cards.Key(ev) }, Offers: t.offers, Teaches: true,
		Draw: func(c paint.Canvas) {
			head, foot := t.cards.Draw(c, above, below)
			head.Put(fmt.Sprintf("Learn %s: %d of %d", l.Title, t.at+1, len(l.Steps)), c.Accent).
				Put("   Press a card's key to pick it, or click it.", c.Dim)
			head.Paragraph(1, l.Steps[t.at].Text, c.Text)
			t.explain(foot)
		},
	})
}

func (t *tutorial) solved() bool { return t.judged != nil && t.mistake == "" }

func (t *tutorial) begin(at int) {
	step := t.lesson.Steps[at]
	t.at, t.judged = at, nil
	t.cards = play.NewExercise(t.app, step, func(claim []engine.Card) []engine.Card {
		if t.judged, t.mistake = claim, step.Judge(claim); t.solved() {
			return claim
		}
		return step.Board[:step.Given]
	})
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
	t.app.Ask(shell.Menu{Title: "That is the whole game", Text: ending, Items: t.next}).Teaches = true
}

func (t *tutorial) offers() []keys.Offer {
	skip := keys.Back.DoesAs("skip the lesson", t.app.Pop)
	if t.solved() {
		return []keys.Offer{keys.Choose.DoesAs("next", t.goOn), skip}
	}
	return t.cards.Offers(skip)
}

// explain judges the picks, under what they have in common or what their pairs lack.
func (t *tutorial) explain(c paint.Canvas) {
	step, picks := t.lesson.Steps[t.at], t.cards.Picks()
	if len(picks) != step.Given && !t.solved() {
		t.judged = nil
	} else if t.judged != nil {
		picks = t.judged
	}
	if _, missing := lesson.Pairs(step.Rules, picks); missing != nil {
		drawMissing(t.app, c, t.app.Look.FitRow(missing[:1], c.W/6, below-2), missing)
	} else if step.Pick == step.Board[0].Values() {
		compare(c, picks, step.Pick)
	}
	if t.solved() {
		c.Paragraph(below-1, step.Praise+" Press "+keys.Choose.Label+" to go on.", c.Good)
	} else if t.judged != nil {
		text := t.mistake + " Try again."
		c = c.Below(below - len(typeset.Wrap(text, c.W)))
		c.Fill(c.Text)
		c.Say(text, c.Bad)
	}
}

// compare lists the picks feature by feature, and once they are a whole claim, judges each.
func compare(c paint.Canvas, picks []engine.Card, whole int) {
	const column = 10
	for f := engine.Number; f <= engine.Shape; f++ {
		row, counts := c.Take(1).Put(typeset.Pad(f.String(), column), c.Dim), map[int]int{}
		for _, card := range picks {
			counts[card.Value(f)]++
			row = row.Put(typeset.Pad(card.Word(f), column), c.Text)
		}
		verdict, style := " not allowed ", c.Alarm
		switch {
		case len(picks) < whole:
			verdict, style = strings.Repeat(typeset.Pad("?", column), whole-len(picks)), c.Dim
		case len(counts) == 1:
			verdict, style = "all the same", c.Good
		case len(counts) == whole:
			verdict, style = "all different", c.Good
		case whole == 3:
			verdict = " two and one: not allowed "
		case len(counts) == 2 && counts[picks[0].Value(f)] == 2:
			verdict, style = "two pairs", c.Good
		}
		row.Put(verdict, style)
	}
}

// DrawExample pictures a winning claim. Where that is made of pairs, each has its missing card under it.
func DrawExample(app *shell.App, c paint.Canvas, rules engine.Rules) {
	claim, missing := lesson.Pairs(rules, rules.Way().Example)
	size := app.Look.FitRow(claim, c.W, (c.H-1)/(1+min(1, len(missing))))
	app.Look.DrawRow(c, size, claim)
	drawMissing(app, c.TakeEnd(size.H), size, missing)
}

// drawMissing draws the cards that pairs lack, two cards apart.
func drawMissing(app *shell.App, c paint.Canvas, size art.Size, missing []engine.Card) {
	for i, card := range missing {
		pair := c.After(2 * i * size.W).Top(size.H)
		pair.Left(size.W-1).Say(phrase.Ordinal(i+1)+" pair lacks →", c.Accent)
		app.Look.DrawRow(pair.After(size.W), size, []engine.Card{card})
	}
}
