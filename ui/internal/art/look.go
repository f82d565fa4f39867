// Package art draws cards at every size, and lays them out like the keyboard.
package art

import (
	"os"
	"runtime"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/paint"
)

// Taste is what a player chooses about the cards.
type Taste struct {
	Dark, Light bool           // neither leaves it to the terminal
	Inks        [3]tcell.Color // for red, green and purple; ColorDefault keeps the usual one
	Cue         bool           // name each card's colour on it
}

// Look is a Taste fitted to a terminal.
type Look struct {
	ascii, cue    bool
	quadrants     bool // the font has quarter blocks
	table         tcell.Color
	plain, picked palette
	bright        [3]tcell.Color // the inks for a dark ground
}

type palette struct {
	face, label tcell.Color
	ink, tint   [3]tcell.Color
}

// NewLook works out the palettes. The usual inks stay apart under all three
// kinds of colour blindness.
func NewLook(t *paint.Theme, taste Taste) *Look {
	three := func(a, b, c tcell.Color) [3]tcell.Color { return [3]tcell.Color{a, b, c} }
	light := palette{
		face: t.Pick(0xffffff, 231, 15), label: t.Pick(0x101010, 16, 0),
		ink:  three(t.Pick(0xe81500, 160, 1), t.Pick(0x0a9977, 29, 2), t.Pick(0x7a1fd6, 92, 5)),
		tint: three(t.Pick(0xf9c0b8, 217, 15), t.Pick(0xb5e2d3, 151, 15), t.Pick(0xd9c0f4, 183, 15)),
	}
	dark := palette{
		face: t.Pick(0x303030, 235, 0), label: t.Pick(0xffffff, 231, 15),
		ink:  three(t.Pick(0xff4026, 196, 1), t.Pick(0x5ff5b8, 85, 10), t.Pick(0xb070ff, 135, 13)),
		tint: three(t.Pick(0x70302a, 52, 0), t.Pick(0x376655, 23, 0), t.Pick(0x534070, 54, 0)),
	}
	look := &Look{
		ascii: t.ASCII, cue: taste.Cue || t.ASCII, table: t.Pick(0x0c0c0c, 232, 8),
		// The fonts of the old Windows console stop at half blocks.
		quadrants: runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "",
	}
	if t.ASCII {
		look.table = t.Pick(0x0c0c0c, 232, 0)
		dark.face = look.table
	}
	for i, ink := range taste.Inks {
		if ink.Valid() && t.Colours > 0 {
			light.recolour(i, ink, t.Colours)
			dark.recolour(i, ink, t.Colours)
		}
	}
	look.plain, look.picked, look.bright = light, dark, dark.ink
	if taste.Dark || !taste.Light && (t.Colours <= 16 || t.ASCII) {
		look.plain, look.picked = dark, light
	}
	return look
}

func (p *palette) recolour(i int, ink tcell.Color, colours int) {
	p.ink[i], p.tint[i] = ink, p.face
	if colours > 16 {
		r, g, b := ink.RGB()
		fr, fg, fb := p.face.RGB()
		p.tint[i] = tcell.NewRGBColor((r+2*fr)/3, (g+2*fg)/3, (b+2*fb)/3)
	}
}

// Table is the style of the surface that cards lie on.
func (l *Look) Table() tcell.Style { return tcell.StyleDefault.Background(l.table) }
