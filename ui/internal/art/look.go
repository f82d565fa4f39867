// Package art draws cards at every size, and lays them out like the keyboard.
package art

import (
	"os"
	"runtime"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

// Taste is what a player chooses about the cards.
type Taste struct {
	Faces string         // "dark" or "light"; anything else leaves it to the terminal
	Inks  [3]tcell.Color // for red, green and purple; ColorDefault keeps the usual one
	Cue   bool           // name each card's colour on it
}

// Look is a Taste fitted to a terminal. It is for one goroutine.
type Look struct {
	palette
	theme      *paint.Theme
	cue        bool
	fewColours bool
	grain      int // the narrowest pixel that the font has, in half cells
	table      tcell.Color
	bright     inks // for text on a dark ground
	rendered   map[sizedCard][]cell
}

// inks holds red, green, purple and blue.
type inks [4]tcell.Color

type palette struct {
	face, shaded, picked, label tcell.Color
	ink, tint                   inks
}

// NewLook works out the palette. The usual inks stay apart under all three kinds
// of colour blindness: blue is much darker than purple for that reason.
func NewLook(t *paint.Theme, taste Taste) *Look {
	light := palette{
		face: t.Pick(0xffffff, 231, 15), shaded: t.Pick(0xdcdcdc, 253, 15),
		picked: t.Pick(0xffe97f, 228, 11), label: t.Pick(0x101010, 16, 0),
		ink: inks{t.Pick(0xe81500, 160, 1), t.Pick(0x0a9977, 29, 2), t.Pick(0x7a1fd6, 92, 5), t.Pick(0x001c54, 39, 4)},
		tint: inks{t.Pick(0xf9c0b8, 217, 15), t.Pick(0xb5e2d3, 151, 15), t.Pick(0xd9c0f4, 183, 15),
			t.Pick(0xa9c6f0, 195, 15)},
	}
	dark := palette{
		face: t.Pick(0x303030, 235, 0), shaded: t.Pick(0x1e1e1e, 233, 0),
		picked: t.Pick(0x000000, 16, 0), label: t.Pick(0xffffff, 231, 15),
		ink:  inks{t.Pick(0xff4026, 196, 1), t.Pick(0x5ff5b8, 85, 10), t.Pick(0xb070ff, 135, 13), t.Pick(0x1a6e92, 24, 12)},
		tint: inks{t.Pick(0x70302a, 52, 0), t.Pick(0x376655, 23, 0), t.Pick(0x534070, 54, 0), t.Pick(0x14303c, 17, 0)},
	}
	look := &Look{theme: t, cue: taste.Cue || t.ASCII, fewColours: t.Colours <= 16, grain: 1,
		table: t.Pick(0x0c0c0c, 232, 8), rendered: map[sizedCard][]cell{}}
	if runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == "" {
		look.grain = 2 // the fonts of the old console stop at half blocks
	}
	if t.ASCII {
		look.table = t.Pick(0x0c0c0c, 232, 0)
		dark.face, dark.picked = look.table, t.Pick(0x303030, 236, 0)
	}
	for i, ink := range taste.Inks {
		if ink.Valid() && t.Colours > 0 {
			light.recolour(i, ink, t.Colours)
			dark.recolour(i, ink, t.Colours)
		}
	}
	look.palette, look.bright = light, dark.ink
	look.bright[3] = t.Pick(0x5aa0ff, 75, 12) // too near purple, so text names the colours of such cards
	if taste.Faces == "dark" || taste.Faces != "light" && (look.fewColours || t.ASCII) {
		if look.palette = dark; t.ASCII {
			look.ink = look.bright
		}
	}
	return look
}

func (p *palette) recolour(i int, ink tcell.Color, colours int) {
	p.ink[i], p.tint[i] = ink, p.face
	if colours > 16 {
		p.tint[i] = mix(ink, p.face, 67)
	}
}

// mix goes some percent of the way from one colour to another.
func mix(from, to tcell.Color, percent int32) tcell.Color {
	r, g, b := from.RGB()
	toR, toG, toB := to.RGB()
	return tcell.NewRGBColor(r+(toR-r)*percent/100, g+(toG-g)*percent/100, b+(toB-b)*percent/100)
}

// cued reports whether a card names its colour. Sixteen colours hold no four
// that everyone can tell apart.
func (l *Look) cued(card engine.Card) bool { return l.cue || l.fewColours && card.Values() > 3 }

// Packs reports whether rows of pictures can lie with no gutter between them, which
// takes a second shade for the faces.
func (l *Look) Packs() bool {
	return !l.fewColours && l.Pictured(flushSizes[len(flushSizes)-1], usualCard)
}

// Table is the style of the surface that cards lie on.
func (l *Look) Table() tcell.Style { return tcell.StyleDefault.Background(l.table) }
