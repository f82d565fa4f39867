package screen

import (
	"time"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/learn"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

// askWay lists the modes, with the chosen one's rule and a winning claim under them.
func (h *home) askWay() {
	all := model.Games(time.Now())
	start := func(row int) {
		h.app.Settings.FirstMeeting(all[row].ID) // its rule has been in sight
		if rules := all[row].Rules; rules.Flow() == engine.TacticalFlow || rules.Flow() == engine.PartyFlow {
			h.play(rules, 2)
		} else {
			h.play(rules, 0)
		}
	}
	list := h.app.NewList(0, start)
	h.app.Show(&shell.View{
		Body: list, Refuse: func(why string) { h.app.Tell(all[list.At()].Name, why) },
		Draw: func(c paint.Canvas) {
			var rows []string
			for _, game := range all {
				rows = append(rows, paint.Styled(" "+typeset.Pad(game.Name, 20), c.Bold)+paint.Styled(game.Line, c.Dim))
			}
			game := all[list.At()]
			c = c.Column().Middle(c.W, min(c.H, len(all)+18))
			c.TakeEnd(4).Say(game.Rule, c.Text)
			learn.DrawExample(h.app, c.TakeEnd(min(c.H/4+4, 12)).Heading(0, game.Name+": a winning claim"), game.Rules)
			list.Show(c.Heading(0, "Ways to play"), rows)
		},
		Offers: func() []keys.Offer {
			c := all[list.At()]
			why := phrase.If(c.Alone, "This one is played alone.")
			taught, _ := lesson.For(c.Rules)
			return []keys.Offer{
				list.Enter("play"),
				{Binding: keys.Bots, As: "with bots", Why: why, Run: func() { h.askSetup(c.Rules, true) }},
				{Binding: keys.Open, As: "open a table", Why: why, Run: func() { h.askSetup(c.Rules, false) }},
				keys.Learn.DoesAs("lesson", func() { h.learn(taught) }),
				h.app.Back(),
			}
		},
	})
}
