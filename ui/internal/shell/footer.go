package shell

import (
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// Footer draws the enabled offers along a line, as many as fit, with the help
// key at its end. Each can be clicked.
func (a *App) Footer(c paint.Canvas, offers []keys.Offer) {
	help := keys.Offer{Binding: keys.Help, Run: a.Help}
	if a.typing() {
		help.Binding = &keys.Binding{Label: "F1", Short: keys.Help.Short}
	}
	end := c.W - hintWidth(help) - 1
	a.hint(c, end, help)
	x := 1
	for _, offer := range offers {
		if !offer.Quiet && offer.Why == "" && x+hintWidth(offer)+2 <= end {
			x = a.hint(c, x, offer) + 2
		}
	}
}

func hintWidth(o keys.Offer) int { return len(o.Label) + 1 + paint.Width(o.Name()) }

func (a *App) hint(c paint.Canvas, x int, o keys.Offer) int {
	a.OnClick(c.Sub(x, 0, hintWidth(o), 1).Rect, o.Run)
	return c.Print(c.Print(x, 0, o.Label, c.Accent)+1, 0, o.Name(), c.Dim)
}
