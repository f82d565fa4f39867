package play

import (
	"fmt"
	"slices"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/rulesform"
	"lanset/ui/internal/shell"
)

// rulesOffer changes the rules of the next game.
func rulesOffer(t *client) keys.Offer {
	return keys.Offer{Binding: keys.Rules, Why: t.Why(engine.DoRules), Run: func() {
		rulesform.Ask(t.app, t.View.Next, func(changes map[string]string) {
			t.do(engine.Action{Verb: engine.DoRules, Rules: changes})
		})
	}}
}

func nameOffer(t *client) keys.Offer {
	return keys.Offer{Binding: keys.Rename, Why: t.Why(engine.DoRename), Run: func() {
		rulesform.AskName(t.app, t.Me().Name, func(name string) { t.do(engine.Action{Verb: engine.DoRename, Text: name}) })
	}}
}

// scoreboardOffer shows the wins and points of all the games at this table.
func scoreboardOffer(t *client) keys.Offer {
	write := func(l *shell.Lines) {
		l.Markup(paint.Styled(fmt.Sprintf("    %-24s%6s%7s%8s", "Player", "Wins", "Games", "Points"), l.Dim))
		for _, p := range t.Evening() {
			l.Markup(paint.Styled(fmt.Sprintf("%2d  ", p.Place), l.Dim) +
				paint.Styled(paint.Pad(markOf(l.Theme, p)+" "+p.Name, 24), hueOf(l.Theme, p)) +
				paint.Styled(fmt.Sprintf("%6d", p.Wins), l.Bold) + paint.Styled(fmt.Sprintf("%7d%8d", p.Games, p.Points), l.Text))
		}
		l.Section("Games")
		games := t.Games()
		if len(games) == 0 {
			l.Say("None has ended yet.", l.Dim)
		}
		for _, game := range slices.Backward(games) {
			l.Say(game, l.Text)
		}
	}
	return keys.Offer{Binding: keys.Scoreboard, Run: func() {
		t.app.Read(shell.Document{Title: "Scoreboard of " + t.Snapshot.Table, Toggle: keys.Scoreboard, Write: write})
	}}
}
