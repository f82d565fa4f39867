package play

import (
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// offers lists what the player can ask for now, the most useful first.
func (s *Screen) offers() []keys.Offer {
	t := s.t
	inspect := keys.Offer{Binding: keys.Inspect, Run: func() { openInspector(t) }}
	if !t.live() {
		return []keys.Offer{{Binding: keys.Back, As: "leave", Run: s.View.Close}, inspect}
	}
	pause, end := t.offer(keys.Pause, engine.DoPause), t.offer(keys.End, engine.DoEnd)
	pause.As = t.VoteName(engine.DoPause)
	var first, later []keys.Offer
	switch {
	case t.Stuck():
		first = stuckOffers(t, s.stuckAt)
	case t.Over():
		first = s.results.offers()
	case !t.UnderWay():
		first, later = s.lobby.offers(), []keys.Offer{nameOffer(t)}
	case t.View.Phase == engine.Paused:
		first, later = []keys.Offer{pause}, []keys.Offer{end}
	default:
		first, later = s.game.offers(), []keys.Offer{pause, end}
	}
	return slices.Concat(first, []keys.Offer{
		{Binding: keys.Menu, Run: s.openMenu},
		{Binding: keys.Chat, Why: t.Why(engine.DoChat), Run: s.openChat, Quiet: t.View.Rules.Solo},
		{Binding: keys.Players, Run: func() { openPlayers(t) }, Quiet: t.View.Rules.Solo},
	}, later, []keys.Offer{
		{Binding: keys.Log, Run: func() { openLog(t) }}, inspect, {Binding: keys.Adjust, Run: s.hooks.Settings},
	})
}

// openMenu lists every command, so that none needs its key.
func (s *Screen) openMenu() {
	menu := shell.Menu{Title: s.t.Snapshot.Table, Items: []shell.Item{{Name: "Back to the table", Detail: keys.Back.Label}}}
	for _, offer := range s.offers() {
		if !slices.Contains([]*keys.Binding{keys.Menu, keys.Unpick, keys.Choose, keys.Back}, offer.Binding) {
			menu.Items = append(menu.Items, shell.Item{Name: phrase.Capital(offer.Name()), Detail: offer.Label, Why: offer.Why, Run: offer.Run})
		}
	}
	if t := s.t; t.live() && t.UnderWay() { // when their letters pick cards
		for _, offer := range []keys.Offer{scoreboardOffer(t), nameOffer(t), invitation(t)} {
			menu.Items = append(menu.Items, shell.Item{Name: phrase.Capital(offer.Name()), Why: offer.Why, Run: offer.Run})
		}
	}
	menu.Items = append(menu.Items,
		shell.Item{Name: "Keys and rules", Detail: keys.Help.Label, Run: s.t.app.Help},
		shell.Item{Name: "Leave the table", Run: s.View.Close})
	if !s.t.UnderWay() {
		menu.At = len(menu.Items) - 1
	}
	s.t.app.Ask(menu)
}

// openChat takes the footer's line, which leaves calls and votes in view. What
// was typed stays until it can be sent.
func (s *Screen) openChat() {
	s.View.Prompt("Say:", engine.MaxChat, keys.Choose.Label+" sends · "+keys.Back.Label+" cancels", func(text string) bool {
		text, why := strings.TrimSpace(text), s.t.Why(engine.DoChat)
		if text != "" && why != "" {
			s.t.feed.refuse(why)
			return false
		}
		if text != "" {
			s.t.do(engine.Action{Verb: engine.DoChat, Text: text})
		}
		return true
	})
}
