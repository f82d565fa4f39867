package paint

import (
	"strings"

	"github.com/rivo/tview"

	"lanset/ui/internal/typeset"
)

// Widgets start in the default colours, which terminal.Terminal turns into the
// theme's, and a border looks the same with the focus as without.
func init() {
	tview.Styles = tview.Theme{}
	b := &tview.Borders
	b.TopLeft, b.TopRight, b.BottomLeft, b.BottomRight = '╭', '╮', '╰', '╯'
	b.TopLeftFocus, b.TopRightFocus, b.BottomLeftFocus, b.BottomRightFocus = '╭', '╮', '╰', '╯'
	b.HorizontalFocus, b.VerticalFocus = b.Horizontal, b.Vertical
}

// NewText shows markup, which Styled makes.
func NewText() *tview.TextView { return tview.NewTextView().SetDynamicColors(true) }

// Place draws a primitive on the canvas.
func (c Canvas) Place(p tview.Primitive) {
	if c.W > 0 && c.H > 0 {
		p.SetRect(c.X, c.Y, c.W, c.H)
		p.Draw(c.Screen)
	}
}

// Write draws lines of markup on the canvas, unwrapped.
func (c Canvas) Write(markup ...string) {
	c.Place(NewText().SetWrap(false).SetText(strings.Join(markup, "\n")))
}

// Dialog draws a titled border in the middle of the canvas, and returns the room inside, of w by h if that fits.
func (c Canvas) Dialog(title string, w, h int) Canvas {
	c = c.Middle(min(w+4, c.W-2), min(h+2, c.H))
	box := tview.NewBox().SetBorder(true).SetBorderStyle(c.Dim).SetTitleAlign(tview.AlignLeft)
	if title != "" {
		box.SetTitle(Styled("─", c.Dim) + Styled(" "+typeset.Fit(title, 46)+" ", c.Accent))
	}
	c.Place(box)
	return c.Sub(2, 1, c.W-4, c.H-2)
}
