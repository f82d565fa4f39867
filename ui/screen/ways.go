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
	list := h.app.NewTable(start)
	h.app.Show(&shell.View{
		Body: list, Refuse: func(why string) { h.app.Tell(all[shell.Selected(list)].Name, why) },
		Draw: func(c paint.Canvas) {
			var rows []string
			for _, game := range all {
				rows = append(rows, paint.Styled(" "+paint.Pad(game.Name, 20), c.Bold)+paint.Styled(game.Line, c.Dim))
			}
			game := all[shell.Selected(list)]
			c = c.Column().Middle(c.W, min(c.H, len(all)+18))
			c.TakeEnd(4).Paragraph(0, game.Rule, c.Text)
			learn.DrawExample(h.app, c.TakeEnd(min(c.H/4+4, 12)).Heading(0, game.Name+": a winning claim"), game.Rules)
			shell.Place(c.Heading(0, "Ways to play"), shell.Fill(list, 0, rows...))
		},
		Offers: func() []keys.Offer {
			c := all[shell.Selected(list)]
			why := phrase.If(c.Alone, "This one is played alone.")
			taught, _ := lesson.For(c.Rules)
			return []keys.Offer{
				keys.Choose.DoesAs("play", func() { start(shell.Selected(list)) }),
				{Binding: keys.Bots, As: "with bots", Why: why, Run: func() { h.askSetup(c.Rules, true) }},
				{Binding: keys.Open, As: "open a table", Why: why, Run: func() { h.askSetup(c.Rules, false) }},
				keys.Learn.DoesAs("lesson", func() { h.learn(taught) }),
				h.app.Back(),
			}
		},
	})
}
