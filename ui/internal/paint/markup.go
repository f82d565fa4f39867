package paint

import (
	"fmt"
	"strings"

	"github.com/gdamore/tcell/v2"
)

// Markup is a line of text in several styles, which Styled makes and + joins. Each
// style is spelt out between two marks, which Styled keeps out of the text.
const (
	mark      = "\x00"
	styleForm = "%d %d %d"
)

// Styled is anybody's text as markup, in a style that lasts until the next one.
func Styled(text string, style tcell.Style) string {
	fg, bg, attributes := style.Decompose()
	return mark + fmt.Sprintf(styleForm, fg, bg, attributes) + mark + strings.ReplaceAll(text, mark, "")
}

// PrintMarkup draws a line of markup from column x, as far as the edge, and returns where the whole would end.
func (c Canvas) PrintMarkup(x, y int, markup string) int {
	style := c.Text
	for i, part := range strings.Split(markup, mark) {
		if i%2 == 0 {
			x = c.print(x, y, part, style)
		} else {
			style = c.styleOf(part)
		}
	}
	return x
}

func (t *Theme) styleOf(spelt string) tcell.Style {
	var fg, bg tcell.Color
	var attributes tcell.AttrMask
	_, _ = fmt.Sscanf(spelt, styleForm, &fg, &bg, &attributes) // only Styled spells one
	switch {
	case !t.flat:
		return tcell.StyleDefault.Foreground(fg).Background(bg).Attributes(attributes)
	case attributes&tcell.AttrBold != 0:
		return t.Bold
	}
	return t.Text
}

// Write draws lines of markup, unwrapped.
func (c Canvas) Write(markup ...string) {
	for y, line := range markup {
		c.PrintMarkup(0, y, line)
	}
}
