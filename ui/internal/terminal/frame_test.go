package terminal

import (
	"strings"
	"testing"
	"unicode"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/ui/internal/paint"
)

func unsafe(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// counter counts the cells that reach the terminal.
type counter struct {
	tcell.Screen
	puts int
}

func (c *counter) Put(x, y int, glyph string, style tcell.Style) (string, int) {
	c.puts++
	return c.Screen.Put(x, y, glyph, style)
}

func open(t testing.TB) (*counter, func(draw func(paint.Canvas))) {
	screen := &counter{Screen: tcell.NewSimulationScreen("")}
	term, err := Open(screen)
	require.NoError(t, err)
	t.Cleanup(term.Close)
	theme := paint.NewTheme(256, false)
	return screen, func(draw func(paint.Canvas)) {
		term.Clear()
		draw(paint.New(term, &theme))
		term.Show()
	}
}

func TestOnlyChangesReachTheTerminal(t *testing.T) {
	screen, frame := open(t)
	frame(func(c paint.Canvas) { c.Print(0, 0, "deck 69", c.Text) })
	screen.puts = 0
	frame(func(c paint.Canvas) { c.Print(0, 0, "deck 66", c.Text) })
	assert.Equal(t, 1, screen.puts)
}

func TestABoxOverHalfAWideCharacterRemovesIt(t *testing.T) {
	screen, frame := open(t)
	frame(func(c paint.Canvas) {
		c.Print(0, 0, "北", c.Text)
		c.Print(1, 0, "|", c.Text)
	})
	left, _, _ := screen.Get(0, 0)
	right, _, _ := screen.Get(1, 0)
	assert.Equal(t, " |", left+right)
}

func FuzzPrint(f *testing.F) {
	for _, seed := range []string{"plain", "\x1b[2J\u009b\a", "[red]x", "北👩‍👩‍👧\u202e", "\xff\xc2", "a\u0301\r\n"} {
		f.Add(seed, uint8(5))
	}
	screen, frame := open(f)
	f.Fuzz(func(t *testing.T, text string, room uint8) {
		width := int(room % 40)
		frame(func(c paint.Canvas) { c.Sub(0, 0, width, 1).Print(0, 0, text, c.Text) })
		for x := range 80 {
			glyph, _, cells := screen.Get(x, 0)
			assert.False(t, strings.ContainsFunc(glyph, unsafe), "%q", glyph)
			assert.True(t, glyph == " " || x+cells <= width, "%q is outside the canvas", glyph)
		}
	})
}
