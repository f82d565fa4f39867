package shell

import (
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// drawFooter lists the enabled offers, as many as fit, and then the note and
// the help key. Each offer can be clicked.
func (a *App) drawFooter(screen tcell.Screen, line paint.Rect, offers []keys.Offer, note string) {
	markup, x := " ", 1
	width := func(o keys.Offer) int { return paint.Width(o.Label + " " + o.Name()) }
	add := func(o keys.Offer) {
		a.OnClick(paint.Rect{X: line.X + x, Y: line.Y, W: width(o), H: 1}, o.Run)
		markup += paint.Styled(o.Label, a.Theme.Accent) + paint.Styled(" "+o.Name()+"  ", a.Theme.Dim)
		x += width(o) + 2
	}
	help, end := keys.Offer{Binding: keys.Help, Run: a.help}, line.W-1
	if a.Top().Typing() {
		help.Binding = &keys.Binding{Label: "F1", Short: keys.Help.Short}
	}
	if a.Help != nil {
		end -= width(help)
	}
	for i, offer := range offers {
		// A key does the first thing that it is offered for.
		first := i == slices.IndexFunc(offers, func(o keys.Offer) bool { return o.Label == offer.Label })
		if first && !offer.Quiet && offer.Why == "" && x+width(offer)+2 <= end {
			add(offer)
		}
	}
	if note += "   "; paint.Width(note) > end-x {
		note = ""
	}
	markup += paint.Styled(strings.Repeat(" ", max(0, end-x-paint.Width(note)))+note, a.Theme.Dim)
	if x = end; a.Help != nil {
		add(help)
	}
	if a.notice != "" {
		markup = paint.Styled(" "+a.notice, a.Theme.Warn)
	}
	a.term.DrawLine(line.Y, markup, func() {
		footer := NewText().SetWrap(false).SetText(markup)
		footer.SetRect(line.X, line.Y, line.W, 1)
		footer.Draw(screen)
	})
}
