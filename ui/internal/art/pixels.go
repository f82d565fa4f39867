package art

import (
	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

// A pixel is an index into a card's few colours.
type pixel uint8

const (
	face pixel = iota
	ink
	tint
	gutter
)

// blocks holds the character for each choice of quarters: 1 is top left, 2 top
// right, 4 bottom left and 8 bottom right. Only those without the top left are
// needed, since that quarter is always the background. This also avoids the
// full block, which leaves seams in many fonts.
var blocks = [16]string{0: " ", 2: "▝", 4: "▖", 6: "▞", 8: "▗", 10: "▐", 12: "▄", 14: "▟"}

func drawPixels(c paint.Canvas, size Size, card engine.Card, p *palette, under tcell.Color) {
	colours := [...]tcell.Color{face: p.face, ink: p.ink[2], tint: p.tint[2], gutter: under}
	if card != engine.NoCard {
		colours[ink], colours[tint] = p.ink[card.Value(engine.Colour)], p.tint[card.Value(engine.Colour)]
	}
	across := 1
	if size.method == quadrants {
		across = 2
	}
	at := picture(size, card, (size.W-1)*across, size.H*2-1)
	for y := range size.H {
		for x := range size.W - 1 {
			left, right := x*across, x*across+across-1
			glyph, back, front := block([4]pixel{at(left, 2*y), at(right, 2*y), at(left, 2*y+1), at(right, 2*y+1)})
			c.Cell(x, y, glyph, tcell.StyleDefault.Background(colours[back]).Foreground(colours[front]))
		}
	}
}

// block finds the character for four pixels. A cell has only two colours, so
// where there are three, the tint and the face become whichever there is more of.
func block(quarters [4]pixel) (glyph string, back, front pixel) {
	var seen [gutter + 1]int
	for _, q := range quarters {
		seen[q]++
	}
	shape := 0
	for i, q := range quarters {
		if q != ink && seen[face] > 0 && seen[ink] > 0 && seen[tint] > 0 {
			if q = face; seen[tint] >= seen[face] {
				q = tint
			}
		}
		if i == 0 {
			back, front = q, q
		} else if q != back {
			shape, front = shape|1<<i, q
		}
	}
	return blocks[shape], back, front
}

// picture returns the pixels of a card that is w by h.
func picture(size Size, card engine.Card, w, h int) func(x, y int) pixel {
	if card == engine.NoCard {
		return func(x, y int) pixel {
			if y >= h {
				return gutter
			}
			if x > 0 && x < w-1 && y > 0 && y < h-1 {
				return tint
			}
			return face
		}
	}
	rows, shading := size.sheet[card.Value(engine.Shape)], card.Value(engine.Shading)
	sw, sh := size.sheet.size()
	span := (card.Value(engine.Number)+1)*(sw+size.gap) - size.gap
	left, top := (w-span)/2, (h-sh)/2
	inside := func(x, y int) bool { return x >= 0 && x < sw && y >= 0 && y < sh && rows[y][x] == '#' }
	return func(x, y int) pixel {
		if y >= h {
			return gutter
		}
		if x < left || x >= left+span {
			return face
		}
		x, y = (x-left)%(sw+size.gap), y-top
		const striped, outline = 1, 2
		switch {
		case !inside(x, y):
			return face
		case shading == striped && y%2 == 1:
			return tint
		case shading == outline && inside(x-1, y) && inside(x+1, y) && inside(x, y-1) && inside(x, y+1):
			return face
		}
		return ink
	}
}
