package play

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/rulesform"
	"lanset/ui/internal/shell"
)

// keyFor gives each of the model's commands its key.
var keyFor = map[engine.Verb]*keys.Binding{
	engine.DoCall: keys.Call, engine.DoNoSet: keys.NoSet, engine.DoHint: keys.Hint,
	engine.DoDiscard: keys.Discard, engine.DoPass: keys.Pass, engine.DoPause: keys.Pause, engine.DoEnd: keys.End,
	engine.DoStart: keys.Start, engine.DoRematch: keys.Rematch, engine.DoUnready: keys.Rematch,
	engine.DoAddBot: keys.AddBot, engine.DoRemoveBot: keys.RemoveBot,
	engine.DoRules: keys.Rules, engine.DoGuests: keys.Guests, engine.DoRename: keys.Rename,
	engine.DoSitOut: keys.SitOut, model.Suggested: keys.Suggested,
	model.Vouch: keys.Vouch, model.Refuse: keys.Deny, model.CarryOn: keys.CarryOn, model.EndHere: keys.EndHere,
}

func press(verb engine.Verb) string { return "press " + keyFor[verb].Label }

// offers lists what the player can ask for now, the most useful first.
func (s *screen) offers() (offers []keys.Offer) {
	t := s.t
	inspect := keys.Inspect.Does(func() { openInspector(t) })
	if !t.live() {
		return []keys.Offer{keys.Back.DoesAs("leave", s.view.Close), inspect}
	}
	if t.onBoard() && !t.Stuck() {
		offers = s.game.board.offers()
	}
	var later []keys.Offer
	for _, command := range t.Commands() {
		if command.Rank == model.InMenu {
			later = append(later, s.offer(command))
		} else {
			offers = append(offers, s.offer(command))
		}
	}
	if t.View.Phase != engine.Lobby && !t.InClass() {
		offers = append(offers, s.guard(keys.Scoreboard.Does(func() { showScoreboard(t) })))
	}
	return slices.Concat(offers, []keys.Offer{
		keys.Menu.Does(s.openMenu),
		{Binding: keys.Chat, Why: t.Why(engine.DoChat), Run: s.openChat, Quiet: t.View.Rules.Solo},
		{Binding: keys.Players, Run: func() { openPlayers(t) }, Quiet: t.View.Rules.Solo},
	}, later, []keys.Offer{
		keys.Log.Does(func() { openLog(t) }), inspect, keys.Adjust.Does(s.hooks.Settings),
	})
}

func (s *screen) offer(c model.Command) keys.Offer {
	t, p := s.t, s.game.board.picker
	o := keys.Offer{Binding: keyFor[c.Name()], As: c.Short, Why: c.Why, Run: func() { carryOut(t, c) }}
	switch c.Verb {
	case engine.DoCall:
		if o.Quiet = t.View.Rules.Solo || p.calling != "" || len(p.picks) > 0; c.Sure != "" {
			o.Run = func() { p.calling = c.Sure; t.feed.dismiss() } // Space is easy to hit by accident
		}
	case engine.DoDiscard:
		o.Quiet, o.Run = p.discarding, func() { p.picks, p.discarding, p.calling = nil, !p.discarding, "" }
	case engine.DoGuests:
		if t.View.Phase != engine.Lobby { // which shows them the way itself
			o.As, o.Run = "", func() { openGuests(t, c) }
		}
	}
	return s.guard(o)
}

// guard keeps a key that was meant for the cards from giving a command. In a game the
// letters pick cards, and its end or a lost majority comes without warning.
func (s *screen) guard(o keys.Offer) keys.Offer {
	letter, run, wait := o.Label[0] >= 'A' && len(o.Label) == 1, o.Run, settling
	if letter && s.t.UnderWay() {
		o.Binding, o.Quiet = &keys.Binding{Short: o.Short}, true
	} else if letter {
		wait *= 2
	}
	o.Run = func() {
		if time.Since(s.stoppedAt) >= wait {
			run()
		}
	}
	return o
}

// carryOut carries a command out, after asking for whatever it lacks.
func carryOut(t *client, c model.Command) {
	menu := shell.Menu{Title: c.Label, Text: cmp.Or(c.Sure, c.Help)}
	switch {
	case c.Name() == engine.DoRules:
		rulesform.Ask(t.app, t.Table, func(changes map[string]string) { c.Rules = changes; t.do(c.Action) })
	case c.Verb == engine.DoRename:
		rulesform.AskName(t.app, t.Me().Name, func(name string) { c.Text = name; t.do(c.Action) })
	case c.Sure != "":
		menu.Items = []shell.Item{{Name: "Yes", Run: func() { t.do(c.Action) }}, {Name: "No"}}
		t.app.Ask(menu)
	case len(c.Choices) > 0:
		menu.Items = menuItems(t, c.Choices)
		menu.At = max(0, slices.IndexFunc(c.Choices, func(c model.Command) bool { return c.Chosen }))
		t.app.Ask(menu)
	default:
		t.do(c.Action)
	}
}

func menuItems(t *client, commands []model.Command) (items []shell.Item) {
	for _, c := range commands {
		detail := phrase.If(len(c.Choices) == 0, c.Help)
		items = append(items, shell.Item{Name: c.Label, Detail: detail, Why: c.Why, Run: func() { carryOut(t, c) }})
	}
	return items
}

// openMenu lists every command, so that none needs its key.
func (s *screen) openMenu() {
	menu := shell.Menu{Title: s.t.Snapshot.Table,
		Items: []shell.Item{{Name: "Back to the table", Detail: keys.Back.Label}}}
	for _, offer := range s.offers() {
		if !slices.Contains([]*keys.Binding{keys.Menu, keys.Unpick, keys.Choose, keys.Back}, offer.Binding) {
			menu.Items = append(menu.Items, shell.Item{
				Name: phrase.Capital(offer.Name()), Detail: offer.Label, Why: offer.Why, Run: offer.Run,
			})
		}
	}
	menu.Items = append(menu.Items,
		shell.Item{Name: "Keys and rules", Detail: keys.Help.Label, Run: s.t.app.Help},
		shell.Item{Name: "Leave the table", Run: s.view.Close})
	if !s.t.UnderWay() {
		menu.At = len(menu.Items) - 1
	}
	s.t.app.Ask(menu)
}

// openChat takes the footer's line, which leaves calls and votes in view. What
// was typed stays until it can be sent.
func (s *screen) openChat() {
	s.view.Prompt("Say:", "", engine.MaxChat, func(text string) bool {
		switch text, why := strings.TrimSpace(text), s.t.Why(engine.DoChat); {
		case text == "":
		case why != "":
			s.t.feed.refuse(why)
			return false
		default:
			s.t.do(engine.Action{Verb: engine.DoChat, Text: text})
		}
		return true
	})
}
