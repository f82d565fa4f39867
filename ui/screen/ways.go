package screen

import (
	"slices"
	"time"

	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// usualRules are what every game on the screen starts from.
func usualRules() engine.Rules {
	rules := engine.DefaultRules()
	rules.Countdown = engine.UsualCountdown
	return rules
}

// play starts a game with no network: alone, or against two bots where it takes turns.
func (h *home) play(rules engine.Rules) {
	if rules.Flow() == engine.TacticalFlow {
		h.open(ui.Setup{Rules: rules, Bots: []engine.Level{engine.Easy, engine.Easy}, Offline: true})
		return
	}
	rules.Solo = true
	h.open(ui.Setup{Rules: rules, Offline: true})
}

// choice is one line of the menu of modes.
type choice struct {
	engine.Way
	rules engine.Rules
	alone bool // only for one player
}

// choices are the engine's usual modes, the games for one, and then its other modes.
func choices() []choice {
	var usual, others []choice
	for _, way := range engine.Ways() {
		rules, err := usualRules().With(way.Changes())
		if err == nil && way.Usual {
			usual = append(usual, choice{Way: way, rules: rules})
		} else if err == nil {
			others = append(others, choice{Way: way, rules: rules})
		}
	}
	alone := func(name, line string, change func(*engine.Rules)) choice {
		c := choice{rules: usualRules(), alone: true}
		change(&c.rules)
		c.Way = c.rules.Way()
		c.Name, c.Line, c.Rule = name, line, line+". "+soloRule
		if c.rules.Mode == engine.Puzzle {
			c.Rule = c.rules.Way().Rule
		}
		return c
	}
	return slices.Concat(usual, []choice{
		alone("Practice", "No hurry, and hints when you want them", func(r *engine.Rules) { r.Practice, r.Forgiving = true, true }),
		alone("Sprint", "The whole deck against the clock", func(r *engine.Rules) { r.Sprint = true }),
		alone("Daily puzzle", "Today's board, the same on every machine", func(r *engine.Rules) {
			r.Mode, r.Daily = engine.Puzzle, time.Now().Format(time.DateOnly)
		}),
		alone("Forgiving solo", "More cards are free when there was no set", func(r *engine.Rules) { r.Forgiving = true }),
	}, others)
}

// askWay lists the modes, with the chosen one's rule and a winning claim under them.
func (h *home) askWay() {
	all, theme := choices(), &h.app.Theme
	start := func(row int) {
		h.app.Settings.FirstMeeting(all[row].ID) // its rule has been in sight
		h.play(all[row].rules)
	}
	list := h.app.NewTable(start).SetEvaluateAllRows(true)
	for row, c := range all {
		shell.SetRow(list, row, shell.Cell(" "+c.Name+" ", theme.Bold), shell.Cell(c.Line, theme.Dim))
	}
	at := func() int { row, _ := list.GetSelection(); return row }
	heading, rule := shell.NewText().SetWrap(false), shell.NewText()
	picture := h.app.Cards(func() []engine.Card { return all[at()].Example }, false)
	rows := shell.Rows().AddItem(h.app.Heading("Ways to play"), 1, 0, false).AddItem(list, 0, 1, true).
		AddItem(heading, 1, 0, false).AddItem(picture, 0, 0, false).AddItem(rule, 4, 0, false)

	h.app.Show(&shell.View{
		Body: shell.Centre(rows, shell.MaxText, len(all)+18), Refuse: func(why string) { h.app.Tell(all[at()].Name, why) },
		Refresh: func() {
			_, height := h.app.Size()
			rows.ResizeItem(picture, min(height/4, 11), 0)
			heading.SetText(theme.Heading(all[at()].Name+": a winning claim", shell.MaxText))
			rule.SetText(paint.Styled(all[at()].Rule, theme.Text))
		},
		Offers: func() []keys.Offer {
			c, why := all[at()], ""
			if c.alone {
				why = "This one is played alone."
			}
			taught, has := lesson.For(c.rules)
			if !has {
				taught = lesson.All()[0]
			}
			return []keys.Offer{
				{Binding: keys.Choose, As: "play", Run: func() { start(at()) }},
				{Binding: keys.Bots, As: "with bots", Why: why, Run: func() { h.askSetup(c.rules, true) }},
				{Binding: keys.Open, As: "open a table", Why: why, Run: func() { h.askSetup(c.rules, false) }},
				{Binding: keys.Learn, As: "lesson", Run: func() { h.learn(taught) }},
				h.app.Back(),
			}
		},
	})
}
