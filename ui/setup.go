package ui

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/learn"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/play"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

const maxFormBots = 7

func nameField(name *string) shell.Field {
	return shell.Field{Label: "Your name", Help: "What the others see. It is kept for next time.", Text: name, Limit: engine.MaxName}
}

// rename keeps a name that the player has changed.
func (h *home) rename(name string) {
	if name = strings.TrimSpace(name); name != h.player() {
		h.save(func(s *settings.Settings) { s.Name = name })
	}
}

func (h *home) save(change func(*settings.Settings)) {
	if err := h.app.Settings.Save(change); err != nil {
		h.note = err.Error()
	}
}

func (h *home) open(setup Setup) {
	setup.Player = h.player()
	if setup.Offline {
		setup.Rules.Players = 1 + len(setup.Bots)
	}
	h.connect("Opening the table", func(ctx context.Context) (Session, error) { return h.Tables.Open(ctx, setup) },
		h.complain("Cannot open the table"))
}

// askSetup asks for the rules of a new table.
func (h *home) askSetup(offline bool) {
	setup := Setup{Rules: engine.DefaultRules(), Offline: offline}
	name, bots, level := h.player(), 0, engine.Easy
	form := &shell.Form{App: h.app, Title: "Open a table", Verb: "open", Rows: 26}
	var counts, levels []string
	if offline {
		form.Title, form.Verb, bots = "Play against bots", "play", 1
	}
	for n := bots; n <= maxFormBots; n++ {
		counts = append(counts, strconv.Itoa(n))
	}
	for _, l := range play.Levels {
		levels = append(levels, string(l))
	}

	form.Fields = func() []shell.Field {
		var fields []shell.Field
		if !offline {
			fields = []shell.Field{
				{Label: "Table name", Help: "What people nearby see in their list.", Text: &setup.Table, Limit: engine.MaxName, Empty: "named after you"},
				nameField(&name),
				{Label: "Password", Help: "Only those who know it can join or watch, and it encrypts the table's traffic.", Text: &setup.Password, Limit: maxPassword, Secret: true, Empty: "none"},
			}
		}
		fields = append(fields,
			shell.Field{Label: "Bots", Help: "How many computer players take a seat.", Value: strconv.Itoa(bots), Choices: counts,
				Set: func(to string) (err error) { bots, err = strconv.Atoi(to); return err }})
		if bots > 0 {
			fields = append(fields, shell.Field{Label: "Bot level", Help: "How quickly the bots find a set.", Value: string(level), Choices: levels,
				Set: func(to string) (err error) { level, err = engine.ParseLevel(to); return err }})
		}
		for _, option := range engine.Options() {
			if option.Applies(setup.Rules) && (!offline || option.Name != "players") {
				fields = append(fields, ruleFields(option, &setup.Rules)...)
			}
		}
		return fields
	}
	form.Submit = func() error {
		chosen := setup
		chosen.Rules, chosen.Bots = setup.Rules, slices.Repeat([]engine.Level{level}, bots)
		if offline {
			chosen.Rules.Players = 1 + bots
		}
		if err := chosen.Rules.Check(); err != nil {
			return err
		}
		h.rename(name)
		h.open(chosen)
		return nil
	}
	h.app.Push(form)
}

// items explains the choices of the options that are lists.
var items = map[string]string{
	"think": "A fine for each 10 s of a turn.",
	"miss":  "A fine for a turn without a set.",
	"make":  "A fine for each set taken.",
	"harsh": "Three fines for a false claim, or a call that runs out.",
	"gift":  "A fine for a discard that completes a set on the board.",
}

// ruleFields makes a field of an option, or one for each item of a list.
func ruleFields(option engine.Option, rules *engine.Rules) []shell.Field {
	label, help := paint.Capital(strings.ReplaceAll(option.Name, "-", " ")), paint.Capital(option.Help)+"."
	now := option.Get(*rules)
	toggle := func(label, help string, on bool, set func(bool) error) shell.Field {
		field := shell.Field{Label: label, Help: help, Value: "off", Choices: []string{"off", "on"}}
		if field.Set = func(to string) error { return set(to == "on") }; on {
			field.Value = "on"
		}
		return field
	}
	switch {
	case option.Switch:
		return []shell.Field{toggle(label, help, now == "true", func(on bool) error { return option.Set(rules, strconv.FormatBool(on)) })}
	case option.Many:
		var fields []shell.Field
		for _, choice := range option.Choices {
			listed := strings.Split(now, ",")
			fields = append(fields, toggle(label+": "+choice, items[choice]+"\n"+help, slices.Contains(listed, choice), func(on bool) error {
				list := slices.DeleteFunc(slices.Clone(option.Choices), func(item string) bool {
					return item == choice && !on || item != choice && !slices.Contains(listed, item)
				})
				return option.Set(rules, strings.Join(list, ","))
			}))
		}
		return fields
	}
	return []shell.Field{{Label: label, Help: help, Value: now, Choices: option.Choices,
		Set: func(to string) error { return option.Set(rules, to) }}}
}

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
	h.app.Push(&shell.Menu{App: h.app, Title: "More ways to play", Items: []shell.Item{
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
func (f *front) welcome() {
	if f.app.Settings.Get().TutorialOffered {
		return
	}
	f.home.save(func(s *settings.Settings) { s.TutorialOffered = true })
	f.app.Push(&shell.Menu{
		App: f.app, Title: "Welcome", Text: "Set is a race to spot three cards that go together. Would you like to learn it? It takes a minute.",
		Items: []shell.Item{{Name: "Teach me", Run: f.home.learn}, {Name: "I know how to play"}},
	})
}

func (h *home) learn() {
	h.app.Push(learn.New(h.app, func() { h.againstBots(engine.Classic, engine.Easy) }))
}
