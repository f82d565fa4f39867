package screen

import (
	"cmp"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/learn"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/rulesform"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

// welcome asks for a name and offers the tutorial, once. A table nearby comes
// first, so that Enter alone joins it on a first run too.
func (h *home) welcome() {
	if h.app.Settings.On(settings.TutorialOffered) {
		return
	}
	h.save(settings.TutorialOffered, settings.On)
	menu := shell.Menu{Title: "Welcome",
		Text: "Set is a race to spot three cards that go together. It takes a minute to learn."}
	var name string
	if h.app.Settings.Get(settings.Name) == "" {
		field := rulesform.NameField(&name)
		field.Empty, menu.Field = h.player(), &field
		menu.Text += "\nType the name that the others will see."
	}
	item := func(text string, run func()) shell.Item {
		return shell.Item{Name: text, Run: func() {
			if menu.Field != nil {
				h.save(settings.Name, cmp.Or(strings.TrimSpace(name), menu.Field.Empty))
			}
			run()
		}}
	}
	menu.Live = func() []shell.Item {
		items := []shell.Item{item("Teach me", func() { h.learn(lesson.All()[0]) }), item("I know how to play", func() {})}
		if len(h.listings) != 1 || h.listings[0].Problem != nil {
			return items
		}
		only := h.listings[0]
		return slices.Insert(items, 0, item("Join "+typeset.Fit(only.Name, 30)+" now", func() { h.join(only, false) }))
	}
	h.app.Ask(menu)
}

// learn gives a lesson, and then offers a game of it or another lesson.
func (h *home) learn(taught lesson.Lesson) {
	h.app.Settings.FirstMeeting("lesson-" + taught.ID)
	h.app.Settings.FirstMeeting(taught.Rules.Way().ID)
	taught.Rules.Countdown = engine.UsualCountdown
	next := []shell.Item{
		{Name: "Play an easy bot", Run: func() { h.play(taught.Rules, 1) }},
		{Name: "Go back"},
	}
	for _, other := range lesson.All()[1:] {
		if other.ID != taught.ID {
			next = append(next, shell.Item{Name: "Learn " + other.Title, Run: func() { h.learn(other) }})
		}
	}
	learn.Show(h.app, taught, next...)
}

// introduction returns a box with a mode's rule and the offer of its lesson, which
// leads to onward. It is nil unless the player meets the mode for the first time.
func (f *front) introduction(rules engine.Rules, onward shell.Item) *shell.Menu {
	way := rules.Way()
	taught, hasLesson := lesson.For(rules)
	newRule, newLesson := lesson.Meet(rules, f.app.Settings.FirstMeeting)
	if !newRule && !newLesson {
		return nil
	}
	items := []shell.Item{onward}
	if hasLesson {
		items = append(items,
			shell.Item{Name: "Teach me", Detail: "It takes a minute", Run: func() { learn.Show(f.app, taught, onward) }})
	}
	return &shell.Menu{
		Title: "New to you: " + way.Name, Text: way.Rule + " These cards are a winning claim:", Items: items,
		Picture: func(c paint.Canvas) { learn.DrawExample(f.app, c, rules) },
	}
}
