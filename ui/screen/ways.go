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
	all, theme := model.Games(time.Now()), &h.app.Theme
	start := func(row int) {
		h.app.Settings.FirstMeeting(all[row].ID) // its rule has been in sight
		if rules := all[row].Rules; rules.Flow() == engine.TacticalFlow || rules.Flow() == engine.PartyFlow {
			h.play(rules, 2)
		} else {
			h.play(rules, 0)
		}
	}
	list := h.app.NewTable(start).SetEvaluateAllRows(true)
	for row, c := range all {
		shell.SetRow(list, row, shell.Cell(" "+c.Name+" ", theme.Bold), shell.Cell(c.Line, theme.Dim))
	}
	at := func() int { row, _ := list.GetSelection(); return row }
	heading, rule := shell.NewText().SetWrap(false), shell.NewText()
	picture := learn.Example(h.app, func() engine.Rules { return all[at()].Rules })
	rows := shell.Rows().AddItem(h.app.Heading("Ways to play"), 1, 0, false).AddItem(list, 0, 1, true).
		AddItem(heading, 1, 0, false).AddItem(picture, 0, 0, false).AddItem(rule, 4, 0, false)

	h.app.Show(&shell.View{
		Body:   shell.Centre(rows, shell.MaxText, len(all)+18),
		Refuse: func(why string) { h.app.Tell(all[at()].Name, why) },
		Refresh: func() {
			_, height := h.app.Size()
			rows.ResizeItem(picture, min(height/4+1, 11), 0)
			heading.SetText(theme.Heading(all[at()].Name+": a winning claim", shell.MaxText))
			rule.SetText(paint.Styled(all[at()].Rule, theme.Text))
		},
		Offers: func() []keys.Offer {
			c := all[at()]
			why := phrase.If(c.Alone, "This one is played alone.")
			taught, _ := lesson.For(c.Rules)
			return []keys.Offer{
				{Binding: keys.Choose, As: "play", Run: func() { start(at()) }},
				{Binding: keys.Bots, As: "with bots", Why: why, Run: func() { h.askSetup(c.Rules, true) }},
				{Binding: keys.Open, As: "open a table", Why: why, Run: func() { h.askSetup(c.Rules, false) }},
				{Binding: keys.Learn, As: "lesson", Run: func() { h.learn(taught) }},
				h.app.Back(),
			}
		},
	})
}
