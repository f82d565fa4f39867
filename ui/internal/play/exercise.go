package play

import (
	"slices"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// Exercise is the cards of a lesson's step, which are picked just as in a game.
type Exercise struct{ board }

// NewExercise lays a step's cards out. answer is given each claim, and returns the cards that stay picked.
func NewExercise(app *shell.App, step lesson.Step, answer func([]engine.Card) []engine.Card) *Exercise {
	t := &client{app: app}
	// Seat 0 is the learner's and holds the call, so that no claim waits to be confirmed.
	t.Ready, t.View = true, engine.View{
		Rules: step.Rules, Phase: engine.Playing, Can: []engine.Verb{engine.DoClaim}, Pick: step.Pick,
		Board: step.Board, Chain: step.Chain, Seats: []engine.Seat{{Hand: step.Hand}}, Discarded: engine.NoCard,
	}
	p := newPicker(t)
	p.picks = slices.Clone(step.Board[:step.Given])
	p.do = func(claim engine.Action) { p.picks, p.sent = slices.Clone(answer(claim.Cards)), nil }
	return &Exercise{board{t: t, picker: p}}
}

// Picks are the cards that are picked now.
func (e *Exercise) Picks() []engine.Card { return e.picker.picks }

// Offers lists what can be done with the picks and the cursor, after some other commands.
func (e *Exercise) Offers(first ...keys.Offer) []keys.Offer {
	return append(first, e.offers()...)
}

// Draw puts the cards between some lines of text, and returns the room for those.
func (e *Exercise) Draw(c paint.Canvas, above, below int) (head, foot paint.Canvas) {
	c = c.Middle(c.W, min(c.H, 36))
	head, foot = c.Take(above).Column(), c.TakeEnd(below).Column()
	if len(e.picker.hand()) > 0 {
		e.drawHand(c.TakeEnd(c.H/2), model.Notice{Badge: "Your hand"})
	}
	e.draw(c)
	return head, foot
}
