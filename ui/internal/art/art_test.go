package art

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

// paper is a screen that holds one card.
type paper struct {
	tcell.Screen
	glyphs [16][40]string
	styles [16][40]tcell.Style
}

func (p *paper) Put(x, y int, glyph string, style tcell.Style) (string, int) {
	p.glyphs[y][x], p.styles[y][x] = glyph, style
	return "", 1
}

// render returns a card as a terminal would have it. Unless inks is set, it
// tells only where colours change, as to someone who sees none.
func render(theme paint.Theme, taste Taste, size Size, card engine.Card, marks Marks, inks bool) string {
	screen := &paper{}
	NewLook(&theme, taste).Draw(paint.Canvas{Rect: paint.Rect{W: size.W, H: size.H}, Theme: &theme, Screen: screen}, size, card, marks)
	var picture strings.Builder
	order := map[tcell.Color]int{}
	for y := range size.H {
		for x := range size.W {
			glyph, style := cmp.Or(screen.glyphs[y][x], " "), screen.styles[y][x]
			_, back, attributes := style.Decompose()
			if _, seen := order[back]; !seen {
				order[back] = len(order)
			}
			picture.WriteString(glyph)
			if picture.Write([]byte{byte(order[back]), byte(attributes)}); inks {
				fmt.Fprint(&picture, style)
			}
		}
	}
	return picture.String()
}

func TestEveryCardLooksDifferentAtEverySize(t *testing.T) {
	for _, size := range sizes {
		// With the cue on and the inks ignored, in the poorest terminal that has the size.
		theme := paint.NewTheme(16, false)
		if size.method >= letters {
			theme = paint.NewTheme(0, true)
		}
		seen := map[string]engine.Card{}
		for card := range engine.Card(81) {
			picture := render(theme, Taste{Cue: true}, size, card, Marks{Key: "Q"}, false)
			twin, dup := seen[picture]
			require.False(t, dup, "%v and %v at %dx%d", card, twin, size.W, size.H)
			seen[picture] = card
		}
	}
}

func TestMarksDifferWithNoColour(t *testing.T) {
	for _, size := range sizes {
		if size.method < letters {
			continue
		}
		seen := map[string]bool{}
		for _, marks := range []Marks{{}, {Picked: true}, {Hinted: true}, {Cursor: true}, {Discard: true}, {Latest: true}} {
			marks.Key = "Q"
			seen[render(paint.NewTheme(0, true), Taste{}, size, 80, marks, false)] = true
		}
		assert.Len(t, seen, 6, "%dx%d", size.W, size.H)
	}
}

func TestTaste(t *testing.T) {
	rich, poor := paint.NewTheme(paint.TrueColour, false), paint.NewTheme(16, false)
	assert.Equal(t, tcell.NewHexColor(0xffffff), NewLook(&rich, Taste{}).plain.face)
	assert.Equal(t, tcell.NewHexColor(0x303030), NewLook(&rich, Taste{Dark: true}).plain.face)
	assert.Equal(t, tcell.PaletteColor(0), NewLook(&poor, Taste{}).plain.face)
	assert.Equal(t, tcell.PaletteColor(15), NewLook(&poor, Taste{Light: true}).plain.face)

	blue := Taste{Inks: [3]tcell.Color{2: tcell.NewHexColor(0x0000ff)}}
	const red, purple = 0, 18
	for card, changes := range map[engine.Card]bool{red: false, purple: true} {
		usual, custom := render(rich, Taste{}, sizes[0], card, Marks{}, true), render(rich, blue, sizes[0], card, Marks{}, true)
		assert.Equal(t, changes, usual != custom, card)
	}
}

func TestSlotsAndPlacesAgree(t *testing.T) {
	for slot := range 81 {
		assert.Equal(t, slot, Slot(Place(slot)))
	}
}

func TestCardsGrowWithTheTerminal(t *testing.T) {
	theme := paint.NewTheme(256, false)
	look := NewLook(&theme, Taste{})
	for _, c := range []struct{ slots, w, h, pitch int }{
		{12, 80, 21, 20}, {15, 80, 21, 16}, {18, 80, 21, 13}, {21, 80, 21, 11}, {12, 120, 37, 30}, {12, 160, 47, 38}, {60, 160, 36, 20},
	} {
		grid := look.Board(c.slots, 0, c.w, c.h)
		assert.Equal(t, c.pitch, grid.W, c)
		assert.Equal(t, grid.Rows, grid.Shown, c)
	}
}
