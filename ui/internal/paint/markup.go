package paint

import (
	"fmt"
	"strings"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/typeset"
)

// wordJoiner takes no room, and can be no part of a tview tag.
const wordJoiner = "\u2060"

// Escape makes anybody's text safe for a tview widget: it drops control
// characters but the newline, and breaks every tag. tview.Escape is not
// enough, since it lets a link such as [:::http://a/b] through.
func Escape(text string) string {
	var safe strings.Builder
	for line := range strings.Lines(text) {
		for cluster := range typeset.Clusters(line) {
			safe.WriteString(strings.ReplaceAll(cluster, "[", "["+wordJoiner))
		}
		if strings.HasSuffix(line, "\n") {
			safe.WriteByte('\n')
		} else if line[len(line)-1] >= 0x80 {
			safe.WriteString(wordJoiner) // some characters would join the tag after them
		}
	}
	return safe.String()
}

// Styled is Escape in a style, which lasts until the next one.
func Styled(text string, style tcell.Style) string {
	colour := func(c tcell.Color) string {
		if !c.Valid() {
			return "default"
		}
		return c.CSS()
	}
	fg, bg, attributes := style.Decompose()
	flags := []byte("BRU") // a capital turns one off
	for i, attribute := range []tcell.AttrMask{tcell.AttrBold, tcell.AttrReverse, tcell.AttrUnderline} {
		if attributes&attribute != 0 {
			flags[i] += 'a' - 'A'
		}
	}
	return fmt.Sprintf("[%s:%s:%s]%s", colour(fg), colour(bg), flags, Escape(text))
}
