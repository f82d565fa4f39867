package art

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

var decks = []engine.Deck{engine.FullDeck, engine.MegaDeck, engine.FourDeck}

// paper is a screen that holds one card.
type paper struct {
	tcell.Screen
	glyphs [13][38]string
	styles [13][38]tcell.Style
}

func (p *paper) Put(x, y int, glyph string, style tcell.Style) (string, int) {
	p.glyphs[y][x], p.styles[y][x] = glyph, style
	return "", 1
}

func drawn(theme paint.Theme, taste Taste, size Size, card engine.Card, marks Marks) *paper {
	p := &paper{}
	NewLook(&theme, taste).Draw(paint.Canvas{Rect: paint.Rect{W: size.W, H: size.H}, Theme: &theme, Screen: p}, size, card, marks)
	return p
}

// colourless tells only where colours change, as to someone who sees none.
func (p *paper) colourless() string {
	var picture strings.Builder
	order := map[tcell.Color]int{}
	for y := range p.glyphs {
		for x, glyph := range p.glyphs[y] {
			_, back, attributes := p.styles[y][x].Decompose()
			if _, seen := order[back]; !seen {
				order[back] = len(order)
			}
			picture.WriteString(cmp.Or(glyph, " "))
			picture.Write([]byte{byte(order[back]), byte(attributes)})
		}
	}
	return picture.String()
}

// where lists the quarter cells that the terminal would show in any of some colours.
func (p *paper) where(colours ...tcell.Color) (points []image.Point) {
	for y := range p.glyphs {
		for x, glyph := range p.glyphs[y] {
			front, back, _ := p.styles[y][x].Decompose()
			for i := range 4 {
				colour := back
				if shape := slices.Index(blocks[:], glyph); shape >= 0 && shape>>i&1 == 1 {
					colour = front
				}
				if slices.Contains(colours, colour) {
					points = append(points, image.Pt(2*x+i%2, 2*y+i/2))
				}
			}
		}
	}
	return points
}

func TestEveryCardLooksDifferentAtEverySize(t *testing.T) {
	differ := func(theme paint.Theme, sizes []Size) {
		for _, deck := range decks {
			for _, size := range sizes {
				seen := map[string]engine.Card{}
				for _, card := range deck.Cards() {
					picture := drawn(theme, Taste{Cue: true}, size, card, Marks{Key: "Q"}).colourless()
					if twin, dup := seen[picture]; dup {
						t.Fatalf("%v and %v look alike at %v", card, twin, size)
					}
					seen[picture] = card
				}
			}
		}
	}
	differ(paint.NewTheme(16, false), slices.Concat(pictureSizes, packedSizes))
	differ(paint.NewTheme(0, true), letterSizes)
}

func TestSymbolsStandACellApart(t *testing.T) {
	theme := paint.NewTheme(paint.TrueColour, false)
	look := NewLook(&theme, Taste{})
	for text, deck := range map[string]engine.Deck{"3RFO": engine.FullDeck, "3RFON": engine.MegaDeck, "4RFO": engine.FourDeck} {
		card, err := deck.Parse(text)
		require.NoError(t, err)
		for _, size := range pictureSizes {
			if !look.Legible(size, deck) {
				continue
			}
			var columns []int
			for _, at := range drawn(theme, Taste{}, size, card, Marks{}).where(look.ink[0]) {
				columns = append(columns, at.X)
			}
			slices.Sort(columns)
			columns, gaps := slices.Compact(columns), 0
			for i, x := range columns[1:] {
				if x-columns[i] > 2 {
					gaps++
				}
			}
			assert.Equal(t, min(card.Values(), look.pictures(size, card).across)-1, gaps, "%s at %v", text, size)
		}
	}
}

func TestStripesKeepTheShapeAndPickingKeepsTheInk(t *testing.T) {
	theme := paint.NewTheme(paint.TrueColour, false)
	for _, taste := range []Taste{{}, {Faces: "dark"}} {
		look := NewLook(&theme, taste)
		for _, size := range pictureSizes {
			for _, shape := range "OSD" {
				symbols := func(shading rune, marks Marks) []image.Point {
					card, err := engine.FullDeck.Parse(fmt.Sprintf("3R%c%c", shading, shape))
					require.NoError(t, err)
					return drawn(theme, taste, size, card, marks).where(look.ink[0], look.tint[0], mix(look.ink[0], look.tint[0], blendPercent))
				}
				filled := symbols('F', Marks{})
				require.NotEmpty(t, filled)
				require.Equal(t, filled, symbols('S', Marks{}), "%c at %v", shape, size)
				require.Equal(t, filled, symbols('F', Marks{Picked: true}), "%c at %v", shape, size)
			}
		}
	}
}

func TestMarksDifferWithNoColour(t *testing.T) {
	differ := func(theme paint.Theme, sizes []Size) {
		for _, size := range sizes {
			seen := map[string]bool{}
			for _, marks := range []Marks{{}, {Picked: true}, {Hinted: true}, {Cursor: true}, {Discard: true}, {Latest: true}} {
				marks.Key = "Q"
				seen[fmt.Sprint(drawn(theme, Taste{}, size, 80, marks).glyphs)] = true
			}
			assert.Len(t, seen, 6, size)
		}
	}
	differ(paint.NewTheme(256, false), pictureSizes)
	differ(paint.NewTheme(0, true), letterSizes)
}

func TestTaste(t *testing.T) {
	rich, poor := paint.NewTheme(paint.TrueColour, false), paint.NewTheme(16, false)
	assert.Equal(t, tcell.NewHexColor(0xffffff), NewLook(&rich, Taste{}).face)
	assert.Equal(t, tcell.NewHexColor(0x303030), NewLook(&rich, Taste{Faces: "dark"}).face)
	assert.Equal(t, tcell.PaletteColor(0), NewLook(&poor, Taste{}).face)
	assert.Equal(t, tcell.PaletteColor(15), NewLook(&poor, Taste{Faces: "light"}).face)

	blue := Taste{Inks: [3]tcell.Color{2: tcell.NewHexColor(0x0000ff)}}
	const red, purple = 0, 18
	for card, changes := range map[engine.Card]bool{red: false, purple: true} {
		usual, custom := drawn(rich, Taste{}, pictureSizes[0], card, Marks{}), drawn(rich, blue, pictureSizes[0], card, Marks{})
		assert.Equal(t, changes, usual.styles != custom.styles, card)
	}
}

func TestSlotsAndPlacesAgree(t *testing.T) {
	for cards := 6; cards <= Bank; cards++ {
		for slot := range 81 {
			assert.Equal(t, slot, LayoutFor(cards).Slot(LayoutFor(cards).Place(slot)))
		}
	}
}

func TestCardsGrowWithTheTerminal(t *testing.T) {
	theme := paint.NewTheme(256, false)
	look := NewLook(&theme, Taste{})
	for _, c := range []struct{ slots, w, h, pitch int }{
		{12, 80, 21, 20}, {15, 80, 21, 16}, {18, 80, 21, 13}, {21, 80, 21, 11}, {12, 120, 37, 30}, {12, 160, 47, 38}, {60, 160, 36, 20},
	} {
		grid := look.Board(engine.FullDeck, LayoutFor(12), c.slots, 0, c.w, c.h)
		assert.Equal(t, c.pitch, grid.W, c)
		assert.Equal(t, grid.Rows, grid.Shown, c)
	}
}
