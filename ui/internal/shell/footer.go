package shell

import (
	"slices"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/typeset"
)

// drawFooter lists the enabled offers, as many as fit, and then the note and
// the help key. Each offer can be clicked.
func (v *View) drawFooter(c paint.Canvas) {
	a := v.app
	if a.notice != "" {
		c.Put(a.notice, c.Warn)
		return
	}
	width := func(o keys.Offer) int { return typeset.Width(o.Label + " " + o.Name()) }
	draw := func(c paint.Canvas, o keys.Offer) {
		a.OnClick(c.Left(width(o)).Rect, o.Run)
		c.Put(o.Label, c.Accent).After(1).Put(o.Name(), c.Dim)
	}
	if a.Help != nil {
		help := keys.Help.Does(a.help)
		if v.Typing() {
			help.Binding = &keys.Binding{Label: "F1", Short: keys.Help.Short}
		}
		draw(c.After(c.W-width(help)), help)
		c = c.Left(c.W - width(help) - 2)
	}
	offers := v.offers()
	for i, offer := range offers {
		// A key does the first thing that it is offered for.
		first := i == slices.IndexFunc(offers, func(o keys.Offer) bool { return o.Label == offer.Label })
		if first && !offer.Quiet && offer.Why == "" && width(offer) <= c.W {
			draw(c, offer)
			c = c.After(width(offer) + 2)
		}
	}
	if v.Note != nil && typeset.Width(v.Note()) < c.W {
		c.Right(0, v.Note()+" ", c.Dim)
	}
}
