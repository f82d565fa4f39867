package ui

import (
	"slices"
	"time"

	"lanset/engine"
	"lanset/ui/internal/learn"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

// alone starts a game for one.
func (h *home) alone(change func(*engine.Rules)) {
	rules := engine.DefaultRules()
	if rules.Solo = true; change != nil {
		change(&rules)
	}
	h.open(Setup{Rules: rules, Offline: true})
}

func (h *home) againstBots(mode engine.Mode, bots ...engine.Level) {
	rules := engine.DefaultRules()
	rules.Mode = mode
	h.open(Setup{Rules: rules, Bots: bots, Offline: true})
}

func (h *home) askWay() {
	way := func(name, detail string, change func(*engine.Rules)) shell.Item {
		return shell.Item{Name: name, Detail: detail, Run: func() { h.alone(change) }}
	}
	h.app.Ask(shell.Menu{Title: "More ways to play", Items: []shell.Item{
		way("Practice", "No hurry, and hints when you want them", func(r *engine.Rules) { r.Practice, r.Forgiving = true, true }),
		way("Sprint", "The whole deck against the clock", func(r *engine.Rules) { r.Sprint = true }),
		way("Daily puzzle", "Today's board, the same on every machine", func(r *engine.Rules) {
			r.Mode, r.Daily = engine.Puzzle, time.Now().Format(time.DateOnly)
		}),
		way("Forgiving solo", "More cards are free when there was no set", func(r *engine.Rules) { r.Forgiving = true }),
		way("Mini solo", "27 cards and three features: a short game", func(r *engine.Rules) { r.Mini = true }),
		way("Puzzle", "Find every set on each board", func(r *engine.Rules) { r.Mode = engine.Puzzle }),
		way("Chain", "Each set uses one card of the last", func(r *engine.Rules) { r.Mode = engine.Chain }),
		way("Ultra", "Two pairs that one card would complete", func(r *engine.Rules) { r.Mode = engine.Ultra }),
		{Name: "Tactical", Detail: "Turns and hidden hands, against two bots", Run: func() {
			h.againstBots(engine.Tactical, engine.Easy, engine.Easy)
		}},
	}})
}

// welcome offers the tutorial, once.
func (h *home) welcome() {
	if !h.app.Settings.Get().TutorialOffered {
		h.save(func(s *settings.Settings) { s.TutorialOffered = true })
		h.askWelcome()
	}
}

// askWelcome puts a table nearby first, so that Enter joins it on a first run too.
func (h *home) askWelcome() {
	items := []shell.Item{{Name: "Teach me", Run: h.learn}, {Name: "I know how to play"}}
	if len(h.listings) == 1 && h.listings[0].Problem == "" {
		only := h.listings[0]
		items = slices.Insert(items, 0, shell.Item{Name: "Join " + paint.Fit(only.Name, 30) + " now", Run: func() {
			h.visit(Visit{ID: only.ID, Addr: only.Addr}, only.Name, only.Locked)
		}})
	}
	h.welcoming = h.app.Ask(shell.Menu{
		Title: "Welcome", Text: "Set is a race to spot three cards that go together. Would you like to learn it? It takes a minute.", Items: items,
	})
}

func (h *home) learn() { learn.Show(h.app, func() { h.againstBots(engine.Classic, engine.Easy) }) }
